"""A stored corpus's report, and writing it."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from gssl.corpus.labelling.sampling import searches
from gssl.corpus.propagating.memos import Memos
from gssl.corpus.tables.sheet import groups_by
from gssl.errors import InputError
from gssl.sources.tables import check_folder, replacing
from gssl.store.access import Reader
from gssl.trust.html import as_html
from gssl.trust.report import Report
from gssl.trust.workbook import write_workbook

FORMATS = ".html", ".xlsx", ".json", ".txt"


def read_report(reader: Reader, memos: Memos, precision: float | None, by: Sequence[str]) -> Report:
    """Return the report on the predictions that the labels give as they stand, split `by` each of those columns."""
    model = memos.current_model(reader)
    splits = {name: groups_by(reader, name, model.ids) for name in by}
    return replace(model.report(precision, splits), searches=searches(reader))


def check_path(path: Path) -> None:
    """Refuse a path that no report can be written to, before the work that would fill it."""
    if path.suffix.lower() not in FORMATS:
        raise InputError(f"The name {path} does not say which format to write. End it in {', '.join(FORMATS)}.")
    check_folder(path)


def write_report(report: Report, title: str, path: Path) -> None:
    """Write the report in the format of the path's ending."""
    with replacing(path) as file:
        match path.suffix.lower():
            case ".xlsx":
                write_workbook(report, title, file)
            case ".html":
                file.write(as_html(report, title).encode())
            case ".json":
                file.write(json.dumps(report.as_json(), ensure_ascii=False, indent=1).encode() + b"\n")
            case _:
                file.write(f"{report}\n".encode())

import csv
import gzip
import io
import json
from types import SimpleNamespace

import openpyxl
import pyarrow
import pytest
from pyarrow import parquet

from gssl import progress, sources
from gssl.labels.label import listed


def read_labels(*arguments, **options):
    """Each label as a user would write it."""
    return {key: listed(label) for key, label in sources.read_labels(*arguments, **options).items()}


@pytest.fixture(scope="session")
def save(tmp_path_factory):
    """Write text, bytes or rows (the header first) to a new file, in the format of its name and not through gssl."""

    def save(content, name="data.csv"):
        path = tmp_path_factory.mktemp("source") / name
        if isinstance(content, list):
            content = _encode(content, name.removesuffix(".gz").rpartition(".")[2])
        data = content.encode(errors="surrogatepass") if isinstance(content, str) else content
        path.write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
        return path

    return save


def _encode(rows, suffix):
    if suffix in ("csv", "tsv"):
        text = io.StringIO()
        csv.writer(text, delimiter="," if suffix == "csv" else "\t").writerows(rows)
        return text.getvalue()
    data = io.BytesIO()
    if suffix == "xlsx":
        workbook = openpyxl.Workbook()
        for row in rows:
            workbook.active.append(row)
        workbook.save(data)
        return data.getvalue()
    records = [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]
    if suffix == "parquet":
        parquet.write_table(pyarrow.Table.from_pylist(records), data)
        return data.getvalue()
    return json.dumps(records, indent=1) if suffix == "json" else "".join(f"{json.dumps(r)}\n" for r in records)


@pytest.fixture
def notes():
    """Every note for the user."""
    heard = []
    with progress.listening(SimpleNamespace(note=heard.append, update=lambda *_: None, finish=lambda _: None)):
        yield heard

"""A whole corpus as one file, and back. docs/moving.md has the format."""

import io
import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from scipy import sparse

from gssl.corpus.labelling.sampling import check_part
from gssl.corpus.loading import upkeep
from gssl.corpus.moving.migration import migrate
from gssl.corpus.nodes.sink import leave_nodes_to_others
from gssl.corpus.records.own_nodes import for_queries
from gssl.corpus.records.user_labels import LABELS_PART
from gssl.errors import InputError, QuotaError
from gssl.progress import note
from gssl.sources.archives import opened_archive, writing_archive
from gssl.store import backup, groups
from gssl.store.access import Reader, Writer
from gssl.store.documents import read_texts
from gssl.store.ledger import Ledger
from gssl.store.model import read_part, write_part
from gssl.store.neighbours import read_neighbours, write_neighbours
from gssl.store.nodes import all_nodes
from gssl.store.picture import draw_classes
from gssl.store.record import FORMAT_VERSION as GRAPH_FORMAT
from gssl.store.record import CorpusRecord
from gssl.store.schema import check_indexes

KIND = "backup"
NEIGHBOURS = "similar_to.npz"
FORMAT_VERSION = 2
_SETTINGS = (
    "language",
    "lemmatizer",
    "preset",
    "lemmatizer_version",
    "predictions",
    "next_document",
    "checks",
    "own_nodes",
)
_JSON = "columns", "propagation"


def write_backup(reader: Reader, path: Path) -> None:
    """Write all that the corpus holds, and that cannot be counted again from its texts."""
    record = reader.record
    documents = all_nodes(reader, "documents")
    ledger, labels, words, changes = backup.labels_and_history(reader)
    links = groups.read_links(reader, documents.handles)
    settings = {name: getattr(record, name) for name in _SETTINGS}
    settings |= {name: json.loads(getattr(record, name)) for name in _JSON}
    if record.predictions == "current" and (len(documents) != record.documents or read_texts(reader, documents)[1]):
        settings["predictions"] = "outdated"  # documents were edited in Browser
    parts = [part for (part,) in reader.rows("backup.parts")]
    about = {
        "name": record.name,
        "documents": len(documents),
        "settings": settings,
        "ledger": ledger.properties,
        "parts": parts,
        "picture": list(map(list, reader.rows("backup.picture"))),
    }
    rows = (
        row | ({"links": {column: list(values[place]) for column, values in links.items()}} if links else {})
        for place, row in enumerate(backup.document_rows(reader, documents, labels))
    )
    with writing_archive(path, KIND, FORMAT_VERSION, about) as archive:
        for name, each in {"documents": rows, "words": words, "history": changes}.items():
            _write_lines(archive, name, each)
        for part in parts:
            archive.writestr(f"parts/{part}", read_part(reader, part))
        if record.stores_neighbours:
            with archive.open(NEIGHBOURS, "w", force_zip64=True) as file:
                sparse.save_npz(file, read_neighbours(reader, documents))


def name_in(path: Path) -> str:
    """Return the name that a backup's corpus had."""
    with opened_archive(path, KIND, FORMAT_VERSION) as (_, about):
        return about["name"]


def check_backup(path: Path) -> None:
    """Read all of it, so that a damaged one is refused before anything is written."""
    with opened_archive(path, KIND, FORMAT_VERSION) as (archive, about):
        if damaged := archive.testzip():
            raise ValueError(f"the checksum of {damaged} is wrong")
        record = CorpusRecord(name="", **_record_of(about))
        _ = record.settings, Ledger.of(_ledger_of(about)), about["picture"]
        for part in about.get("parts") or _needed_parts(record):
            if f"parts/{part}" not in archive.namelist():
                raise ValueError(f"it lacks the part {part!r}")
        numbers = {row["name"]: row["id"] for row in _lines(archive, "documents")}
        are_all_there = about["documents"] == len(set(numbers.values()))
        if not are_all_there or max(numbers.values(), default=-1) >= record.next_document:
            raise ValueError("its documents are not those that it lists")
        _ = [row["word"] for row in _lines(archive, "words")], [row["keys"] for row in _lines(archive, "history")]


def restore(writer: Writer, path: Path) -> None:
    """Make the corpus from a backup. Its words and edges are counted again from the texts."""
    if writer.exists and not writer.record.must_be_discarded:
        raise InputError(
            f"There is a corpus {writer.record.name!r} already. Name another with --corpus, or drop it first."
        )
    if writer.exists:
        upkeep.drop(writer)
    try:
        _put_all(writer, path)
    except QuotaError as error:
        if writer.exists:
            upkeep.drop(writer, detach=True)
        raise error.saying("The backup does not fit, so none of it was restored. Use a larger server.") from error


def _put_all(writer: Writer, path: Path) -> None:
    with opened_archive(path, KIND, FORMAT_VERSION) as (archive, about):
        check_indexes(writer.connection, "text", (row.get("text", "") for row in _lines(archive, "documents")))
        stored = _record_of(about)
        graph_format = 3 if about["format"] == 1 else GRAPH_FORMAT
        writer.begin(state="restoring", format_version=graph_format, **stored)
        backup.put_documents(writer, _lines(archive, "documents"), about["documents"])
        backup.put_words(writer, list(_lines(archive, "words")))
        upkeep.recount(writer)
        links = {row["name"]: row.get("links", {}) for row in _lines(archive, "documents")}
        documents = all_nodes(writer, "documents")
        for column in sorted({column for each in links.values() for column in each}):
            groups.move(writer, column, documents.handles, [links[name].get(column, ()) for name in documents.keys])
        backup.put_history(writer, _ledger_of(about), _lines(archive, "history"))
        for name in archive.namelist():
            if name.startswith("parts/"):
                write_part(writer, name.removeprefix("parts/"), archive.read(name))
        draw_classes(writer, about["picture"])
        if NEIGHBOURS in archive.namelist():
            write_neighbours(writer, documents, sparse.load_npz(io.BytesIO(archive.read(NEIGHBOURS))))
            writer.mark(stores_neighbours=True)
    migrate(writer)
    writer.mark(**for_queries(writer.record))
    leave_nodes_to_others(writer)
    if writer.record.lemmatizer_version != stored["lemmatizer_version"] and writer.record.predictions == "current":
        note("This release cuts texts into words differently, so the next propagation may change some predictions.")
        writer.mark(predictions="outdated")
    upkeep.finish_change(writer)


def _record_of(about: dict[str, Any]) -> dict[str, Any]:
    settings = {"own_nodes": ""} | about["settings"]  # format 1 has those among the columns
    return {name: settings[name] for name in _SETTINGS} | {name: json.dumps(settings[name]) for name in _JSON}


def _ledger_of(about: dict[str, Any]) -> dict[str, Any]:
    """Return the properties of the ledger's node. A backup of format 1 gives those of graph format 3."""
    ledger = about["ledger"]
    if about["format"] > 1:
        return ledger
    return ledger | {"declared": list(ledger["declared"]), "descriptions": list(ledger["declared"].values())}


def _needed_parts(record: CorpusRecord) -> list[str]:
    """Return the parts that a corpus in this state has. A backup of format 1 does not list its own."""
    of_model = ["predictor", LABELS_PART] if record.predictions in ("current", "outdated") else []
    return of_model + ([check_part(record)] if record.checks else [])


def _write_lines(archive: ZipFile, name: str, rows: Iterable[dict[str, Any]]) -> None:
    with archive.open(f"{name}.jsonl", "w", force_zip64=True) as file:
        file.writelines(json.dumps(row, ensure_ascii=False, default=str).encode() + b"\n" for row in rows)


def _lines(archive: ZipFile, name: str) -> Iterator[dict[str, Any]]:
    with archive.open(f"{name}.jsonl") as file:
        yield from map(json.loads, file)

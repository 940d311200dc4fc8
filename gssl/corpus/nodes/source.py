"""The user's own nodes as a source: each is a row, with some of its properties as the columns."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from gssl.corpus.records.own_nodes import OwnNodes
from gssl.errors import InputError, some
from gssl.labels.frame import CodeFrame
from gssl.progress import note
from gssl.sources import Columns, Documents
from gssl.sources.cells import plain_cell
from gssl.sources.collect import LinkValues, collect, link_value
from gssl.sources.columns import find
from gssl.sources.header import Row, Table
from gssl.sources.values import as_id
from gssl.store import theirs
from gssl.store.access import Reader

ELEMENT_ID = "elementId()"  # the column that stands for an id where the nodes have none
USUAL_PROPERTY = "gssl_label"


def read_nodes(
    reader: Reader, options: Mapping[str, Any], remembered: Columns, frame: CodeFrame
) -> tuple[Documents, OwnNodes]:
    """Read the user's nodes as a table, and return it with what the corpus is to remember of them.

    `options` are those of the ingest. Where they are silent, the `remembered` columns and the reader's record apply.
    """
    known = OwnNodes.of(reader.record)
    label = options.get("nodes") or (known.label if known else "")
    _check_options(reader.record.name, label, options, remembered, known)
    handles = [] if label.startswith("Gssl") else theirs.with_label(reader, label)
    if not handles:
        raise theirs.no_such_nodes(reader, label)

    keys = sorted(theirs.property_names(reader, handles))
    asked = Columns.asked(options)
    relationships, linked_keys = _links(reader, asked.links, keys, None if asked.replaces_links else known)
    embedding = remembered.embedding if asked.embedding is None else asked.embedding
    write = options.get("write") or (known and known.write) or USUAL_PROPERTY
    asked = replace(
        asked,
        texts=tuple(_key(name, keys, "text") for name in asked.texts or remembered.texts or ["text"]),
        id=_id_key(reader, handles, keys, asked.id if asked.id is not None else remembered.id),
        label=_label_key(keys, asked.label, remembered.label, write),
        further_labels=_further_label_keys(keys, asked, remembered),
        parent=_parent_key(keys, asked.parent, remembered.parent),
        links=tuple(
            place.name for name in (*asked.kept_links(remembered), *linked_keys) if (place := find(name, keys))
        ),
        embedding=embedding and _key(embedding, keys, "embedding"),
    )
    names = list(
        dict.fromkeys(filter(None, [asked.id, *asked.texts, *asked.label_names, *asked.links, asked.embedding]))
    )
    if taken := {write, f"{write}_confidence"}.intersection([*names, "gssl"]):
        raise InputError(f"gssl reads the property {some(taken)}, so it cannot write there. Name another with --write.")

    found: list[str] = []  # the handles of the nodes that are still there

    def numbered() -> Iterator[Row]:
        for handle, cells in rows(reader, handles, names):
            found.append(handle)
            yield len(found), cells

    try:
        documents = collect(Table(names, numbered(), "node"), asked, remembered, frame)
    except InputError as error:
        raise InputError(f"The nodes with the label {label!r}: {error}") from error
    links = {**documents.links, **{kind: _groups(reader, found, kind) for kind in relationships}}
    return replace(documents, links=links, is_whole=True), OwnNodes(label, relationships, write)


def rows(reader: Reader, handles: list[str], names: Sequence[str]) -> Iterator[tuple[str, list[Any]]]:
    """Yield each of these nodes that is still there, with its cells under those `names` of properties."""
    for handle, values in theirs.values(reader, handles, names):
        cells = [handle if name == ELEMENT_ID else plain_cell(value) for name, value in zip(names, values, strict=True)]
        yield handle, cells


def _links(
    reader: Reader, asked: Sequence[str], keys: list[str], known: OwnNodes | None
) -> tuple[tuple[str, ...], list[str]]:
    """Part the `asked` links into types of relationship, after any `known` ones, and properties among the `keys`."""
    types = theirs.relationship_types(reader)
    new_types = [name for name in asked if name in types and name not in keys]
    relationships = tuple(dict.fromkeys([*(known.relationships if known else ()), *new_types]))
    properties = [name for name in asked if name not in relationships]
    if unknown := [name for name in properties if not find(name, keys)]:
        raise InputError(
            f"{some(unknown)} is neither a property of these nodes ({some(keys, 20)}) nor a type of relationship "
            f"({some(sorted(types), 20)}). Give --link one of those."
        )
    return relationships, properties


def _check_options(
    corpus: str, label: str, options: Mapping[str, Any], remembered: Columns, known: OwnNodes | None
) -> None:
    if not label:
        raise InputError("Give a source to load, or the label of your own nodes with --nodes.")
    if remembered.texts and not (known and known.label == label):
        origin = f"the nodes {known.label!r}" if known else "a file"
        raise InputError(f"Corpus {corpus!r} holds documents from {origin}. Name another with --corpus.")
    if wrong := [name for name in ("encoding", "format", "sheet", "no_header", "labels", "ids") if options.get(name)]:
        raise InputError(f"Nodes have no {some(wrong)}. Leave that out.")
    write = options.get("write")
    if write is not None and not (write.strip() and write.isprintable()):
        raise InputError(f"{write!r} cannot be the name of a property. Give --write another.")


def _key(name: str, keys: list[str], role: str) -> str:
    if not (place := find(name, keys)) or place.path:
        raise InputError(
            f"These nodes have no property {name!r}; they have: {some(keys, 20)}. Name one with --{role}-column."
        )
    return place.name


def _id_key(reader: Reader, handles: list[str], keys: list[str], named: str | None) -> str:
    if named is not None:
        return _key(named, keys, "id") if named not in ("", ELEMENT_ID) else ELEMENT_ID
    ids = {as_id(value) for _, (value,) in rows(reader, handles, ["id"]) if isinstance(value, str | int)} - {""}
    return "id" if len(ids) == len(handles) else ELEMENT_ID


def _label_key(keys: list[str], asked: str | None, remembered: str | None, write: str) -> str:
    """A property that no node has yet cannot be told from a mistyped one."""
    if asked is not None:
        return asked and (asked if asked == remembered else _key(asked, keys, "label"))
    usual = find("label", keys)
    return remembered or (usual.name if usual and usual.name != write else "")


def _further_label_keys(keys: list[str], asked: Columns, remembered: Columns) -> tuple[str, ...]:
    if asked.label is None:
        return remembered.further_labels
    return tuple(_key(name, keys, "label") for name in asked.further_labels)


def _parent_key(keys: list[str], asked: str | None, remembered: str | None) -> str | None:
    return remembered if asked is None else asked and _key(asked, keys, "parent")


def _groups(reader: Reader, handles: list[str], kind: str) -> list[LinkValues]:
    """Those who share a neighbour are a group. So is a document with those that point to it, as to a cited paper."""
    documents = set(handles)
    groups = defaultdict(list)
    for start, end in theirs.relationships(reader, handles, kind):
        centre = end if start in documents else start
        groups[start].append(centre)
        groups[end].append(centre)
    if not groups:
        note(f"None of these nodes has a relationship of type {kind!r}.")
    return [link_value(groups.get(handle, [])) for handle in handles]

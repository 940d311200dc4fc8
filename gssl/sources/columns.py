"""Which columns hold the ids, texts, labels and links: those that were named, remembered, or are usual."""

import json
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field, fields, replace
from typing import Any, NamedTuple

from gssl.errors import InputError, some
from gssl.sources.header import OPTION, Sought, folded, is_blank
from gssl.sources.tag_layout import TagLayout
from gssl.sources.values import MAX_LABEL, as_text, within

MAX_SEPARATOR = 10
OWN_PARENT_COLUMN = "gssl_parent"  # gssl adds it for the themes, where a table has no column for them


class EarlierColumns(NamedTuple):
    """Where the files of a corpus's earlier documents had their texts, ids and labels."""

    until: int  # the number of the first document that came in other columns
    text: str
    id: str | None
    label: str | None


@dataclass(frozen=True, kw_only=True)
class Columns:
    """What the user says of a table's columns, or what a corpus remembers. None is unsaid, and "" is no column."""

    texts: tuple[str, ...] = ()
    id: str | None = None
    label: str | None = None
    further_labels: tuple[str, ...] = ()  # if the tags take several columns, those after `label`
    parent: str | None = None  # that holds the theme above each label
    links: tuple[str, ...] = ()
    replaces_links: bool = False  # the user has asked that no remembered link stays
    embedding: str | None = None  # that holds each text's vector
    unlabelled: tuple[str, ...] | None = None  # what stands for no label, beside an empty cell
    label_separator: str | None = None  # between the tags in a cell; "" if cells are known to be whole
    tag_layout: TagLayout = TagLayout()
    no_header: bool = False
    survey_header: Mapping[str, tuple[str, str]] = field(default_factory=dict)  # as in a `Table`
    names: tuple[str, ...] = ()  # all of them, in their order
    label_type: str = "s"  # a letter of cells.py
    separator: str | None = None
    format: str | None = None  # of the last file, as its ending
    earlier: tuple[EarlierColumns, ...] = ()  # if a later file had its texts, ids or labels in other columns

    @classmethod
    def asked(cls, options: Mapping[str, Any]) -> "Columns":
        """Return what the user named in `options`, the keywords of `read`. With `no_header`, "2" means "column 2"."""
        no_header = bool(options.get("no_header"))
        marks = options.get("unlabelled")

        def named(name: Any) -> Any:
            return name if name is None else f"column {name}" if no_header and str(name).isdecimal() else str(name)

        def several(names: Any) -> tuple[Any, ...]:
            return tuple(dict.fromkeys(names if isinstance(names, list | tuple) else [] if names is None else [names]))

        links = tuple(within(named(name), MAX_LABEL, "linked column's name") for name in several(options.get("link")))
        label, *further_labels = tuple(map(named, several(options.get("label_column")))) or (None,)
        if further_labels and "" in (label, *further_labels):
            raise InputError("--label-column '' says that no column has labels, so no other can be named beside it.")
        return cls(
            texts=tuple(map(named, several(options.get("text_column")))),
            id=named(options.get("id_column")),
            label=label,
            further_labels=tuple(further_labels),
            parent=named(options.get("parent_column")),
            links=tuple(filter(None, links)),
            replaces_links="" in links,
            embedding=named(options.get("embedding_column")),
            unlabelled=tuple(as_text(mark, "mark").strip() for mark in several(marks)) or None,
            label_separator=_separator(options.get("label_separator")),
            no_header=no_header,
        )

    @classmethod
    def from_json(cls, text: str) -> "Columns":
        """Read the columns back from the JSON text in a corpus's record. Unknown keys are ignored."""
        stored: dict[str, Any] = json.loads(text, object_pairs_hook=_with_tuples)
        stored["earlier"] = tuple(EarlierColumns(*each) for each in stored.get("earlier", ()))
        stored["tag_layout"] = TagLayout(**stored.get("tag_layout", {}))
        return cls(**{each.name: stored[each.name] for each in fields(cls) if each.name in stored})

    @property
    def label_names(self) -> list[str]:
        """The names of all columns that hold labels, with that of the themes last."""
        return [name for name in (self.label, *self.further_labels, self.parent) if name]

    @property
    def others(self) -> dict[int, str]:
        """The names of the columns that are neither the id, the label nor a text, by their places."""
        roles = set(map(folded, ["", self.id or "", *self.label_names, *self.texts, self.embedding or ""]))
        return {place: name for place, name in enumerate(self.names) if folded(name) not in roles}

    def kept_links(self, remembered: "Columns") -> tuple[str, ...]:
        """Return the `remembered` linked columns, unless the user has asked with these columns that they go."""
        return () if self.replaces_links else remembered.links

    def to_json(self) -> str:
        """Return these columns as the JSON text that is stored with a corpus."""
        return json.dumps(asdict(self))

    def sought(self, remembered: "Columns") -> Sought:
        """Return the column names by which a reader finds the header in a table of documents.

        They are those named here, or else the `remembered` or usual ones.
        """
        named = [*filter(None, [self.id, *self.label_names, *self.links, self.embedding])]
        texts = [self.texts] if self.texts else [*filter(None, [remembered.texts]), ("text",)]
        optional = [self.id or "id", self.label or "label", remembered.id or "", remembered.label or ""]
        headerless = self.no_header or (None if remembered.no_header and not self.texts else False)
        return Sought([[*choice, *named] for choice in texts], optional, headerless)


class Place(NamedTuple):
    """A column, and the way into its cells if they are objects, as `data.text` names it."""

    name: str
    at: int
    path: tuple[str, ...] = ()
    is_in_list: bool = False  # the cells are lists of objects, so this place holds a list of their fields

    def cell(self, cells: Sequence[Any]) -> Any:
        """Return this column's value in the row `cells`, or None if the row is too short or lacks the nested field."""
        value = cells[self.at] if self.at < len(cells) else None
        return _field(parsed(value), self.path) if self.path else value

    def filled(self, cell: Any, value: Any) -> Any:
        """Return what the column's `cell` becomes with `value` at this place. All else in its objects stays."""
        return _with_field(parsed(cell), self.path, value, self.is_in_list) if self.path else value


def parsed(cell: Any) -> Any:
    """Return the objects in a cell. In a format that has none, gssl writes them as JSON."""
    if isinstance(cell, str):
        with suppress(ValueError, RecursionError):
            return json.loads(cell)
    return cell


def _field(value: Any, path: Sequence[str]) -> Any:
    if not path:
        return value
    if isinstance(value, list):
        return [_field(item, path) for item in value if isinstance(item, dict)]
    return _field(value.get(path[0]), path[1:]) if isinstance(value, dict) else None


def _with_field(cell: Any, path: Sequence[str], value: Any, is_in_list: bool) -> Any:
    if not path:
        return value
    if isinstance(cell, list) or (is_in_list and len(path) == 1):
        objects = {str(_field(item, path)): item for item in cell or ()}
        names = value if isinstance(value, list) else [value] * (value is not None)
        kept = [item for name, item in objects.items() if name in names]
        return kept + [_with_field(None, path, name, False) for name in names if name not in objects]
    fields = cell if isinstance(cell, dict) else {}
    return {**fields, path[0]: _with_field(fields.get(path[0]), path[1:], value, is_in_list)}


class MissingColumn(InputError):
    """A table lacks a column that is needed. The message lists the columns that it has."""

    def __init__(self, name: str, names: Sequence[str], remedy: str) -> None:
        present = some((name for name in names if not is_blank([name])), 20) or "none"
        super().__init__(f"There is no column {name!r}; the columns are: {present}. {remedy}")


def find_all(name: str, names: Sequence[str]) -> list[Place]:
    """Return the columns among `names` that are called `name`, whatever their case and spaces.

    If some have exactly that name, only those count. A name with a dot, such as `data.text`, may lead into a column of
    objects.
    """
    found = [Place(own, i) for i, own in enumerate(names) if name and folded(own) == folded(name)]
    if not found and "." in name:
        outer, _, inner = name.rpartition(".")
        return [Place(f"{place.name}.{inner}", place.at, (*place.path, inner)) for place in find_all(outer, names)]
    return [place for place in found if place.name == name] or found


def find(name: str | None, names: Sequence[str]) -> Place | None:
    """Return the one column among `names` that is called `name`, or None. Several of that name are refused."""
    found = find_all(name or "", names)
    if len(found) > 1:
        raise InputError(f"Several columns have one name: {some(place.name for place in found)}. Rename one.")
    return found[0] if found else None


def require(name: str, names: Sequence[str], remedy: str) -> Place:
    """Return the one column among `names` that is called `name`, or raise `MissingColumn` with the advice `remedy`."""
    place = find(name, names)
    if not place:
        raise MissingColumn(name, names, remedy)
    return place


def _chosen(
    names: Sequence[str], asked: str | None, remembered: str | None, usual: list[str], known: Sequence[str], what: str
) -> Place | None:
    """Return the column among `names` for one role, which messages call `what`.

    One that was `asked` for must be there. A `remembered` one counts if it is there, and else a `usual` one. A corpus
    that was told of no such column passes over the `known` ones that it has.
    """
    if asked is not None:
        return require(asked, names, f"Name the column of {what}s with --{what}-column.") if asked else None
    ignored = set(map(folded, known)) if remembered == "" else set()
    choices = [remembered, *(name for name in usual if name not in ignored)]
    return next(filter(None, (find(name, names) for name in choices)), None)


@dataclass(frozen=True)
class LabelPlaces:
    """The places at which one table has its labels, and the themes above them."""

    labels: list[Place]
    parent: Place | None = None

    @classmethod
    def of(
        cls, names: Sequence[str], asked: Columns, remembered: Columns, classes: Collection[str] = ()
    ) -> "LabelPlaces":
        """Find them in a table with the header `names`. A new column of ticks is known by one of the `classes`."""
        if asked.label:
            labels = [place for name in (asked.label, *asked.further_labels) for place in _columns_for(name, names)]
        elif asked.label is None and remembered.further_labels and find_all(remembered.label or "", names):
            new_tags = set(map(folded, classes)) - set(map(folded, remembered.names))
            added = [name for name in names if folded(name) in new_tags and remembered.tag_layout.shape == "ticks"]
            wanted = [remembered.label or "", *remembered.further_labels, *added]
            labels = [place for name in wanted for place in find_all(name, names)]
        else:
            only = _chosen(names, asked.label, remembered.label, ["gssl_label", "label"], remembered.names, "label")
            labels = [only] if only else []
        labels = list(dict.fromkeys(labels))
        if not labels:
            if asked.parent:
                raise InputError("--parent-column goes beside a column of sub-themes. Name that with --label-column.")
            return cls([])

        is_label = {folded(place.name) for place in labels}
        earlier_parent = None if folded(remembered.parent or "") in is_label - {""} else remembered.parent
        parent = _chosen(names, asked.parent, earlier_parent, [OWN_PARENT_COLUMN], remembered.names, "parent")
        if parent in labels:
            raise InputError(f"The column {parent.name!r} cannot hold both the labels and their parents.")
        return cls(labels, parent)

    @property
    def first(self) -> Place | None:
        """The first column of labels, by which a file is known again."""
        return self.labels[0] if self.labels else None

    @property
    def all(self) -> list[Place]:
        """The columns of the labels, and then that of the themes."""
        return [*self.labels, self.parent] if self.parent else self.labels

    def changed(self, change: Callable[[Place], Place]) -> "LabelPlaces":
        """Return these places after a `change` to each."""
        return LabelPlaces(list(map(change, self.labels)), self.parent and change(self.parent))


def _columns_for(name: str, names: Sequence[str]) -> list[Place]:
    """Return the label columns that the user means by `name`: those called so, or the options of that question."""
    question = f"{folded(name)}{OPTION}"
    options = [Place(own, place) for place, own in enumerate(names) if folded(own).startswith(question)]
    found = find_all(name, names) or options
    if not found:
        raise MissingColumn(name, names, "Name the column of labels with --label-column.")
    return found


@dataclass(frozen=True)
class ColumnLayout:
    """The places at which one table has its texts, ids, labels and links."""

    texts: list[Place]
    id: Place | None
    labels: LabelPlaces
    links: dict[str, Place]
    embedding: Place | None = None

    @classmethod
    def of(
        cls,
        names: Sequence[str],
        asked: Columns,
        remembered: Columns,
        usual_texts: Sequence[str],
        classes: Collection[str] = (),
    ) -> "ColumnLayout":
        """Find the columns in a table with the header `names`, for a corpus that has these `classes`.

        A column that was `asked` for must be there. A `remembered` one counts if it is there, and else the usual one:
        `usual_texts`, "id" or "label".
        """
        choices = [asked.texts] if asked.texts else [*filter(None, [remembered.texts]), usual_texts]
        texts = next((choice for choice in choices if all(find_all(name, names) for name in choice)), choices[0])
        for name in texts:
            if not find_all(name, names):
                whose = "The corpus's texts came from it. " * (texts == remembered.texts != ("text",))
                raise MissingColumn(name, names, f"{whose}Name the column of texts with --text-column.")
        links = {name: place for name in asked.kept_links(remembered) if (place := find(name, names))}
        links = {name: place for name, place in links.items() if folded(name) not in map(folded, asked.links)}
        return cls(
            [place for name in texts for place in find_all(name, names)],
            _chosen(names, asked.id, remembered.id, ["gssl_id", "id"], remembered.names, "id"),
            LabelPlaces.of(names, asked, remembered, classes),
            links | {name: require(name, names, "Give --link one of these.") for name in asked.links},
            _chosen(names, asked.embedding, remembered.embedding, [], remembered.names, "embedding"),
        )

    def columns(self, asked: Columns, remembered: Columns, tag_layout: TagLayout) -> Columns:
        """Return what the corpus should remember: the columns that were named, and if it is new, those found.

        `tag_layout` is that of this table's labels.
        """
        texts = tuple(dict.fromkeys(place.name for place in self.texts))
        id_name = self.id.name if self.id else None
        embedding_name = self.embedding.name if self.embedding else None
        label_names = [place.name for place in self.labels.labels]
        label_name = label_names[0] if label_names else None
        preferred_label = label_name if asked.label else remembered.label
        fallback_label = remembered.label if asked.label is None else ""
        is_new = not remembered.texts
        columns = replace(
            remembered,
            texts=texts if asked.texts or is_new else remembered.texts,
            id=(id_name or asked.id) if asked.id is not None or remembered.id is None else remembered.id,
            label=preferred_label or label_name or fallback_label,
            links=tuple(dict.fromkeys([*asked.kept_links(remembered), *self.links])),
            embedding=remembered.embedding if asked.embedding is None else embedding_name,
            label_separator=remembered.label_separator if asked.label_separator is None else asked.label_separator,
            no_header=asked.no_header if asked.texts or is_new else remembered.no_header,
        )
        if not label_name or folded(label_name) != folded(columns.label):
            return columns
        kept_parent = remembered.parent if asked.parent is None and asked.label is None else asked.parent
        parent = self.labels.parent.name if self.labels.parent else kept_parent
        return replace(columns, further_labels=tuple(label_names[1:]), parent=parent, tag_layout=tag_layout)


def _separator(typed: Any) -> str | None:
    """Check the label separator that the user gave. A backslash with n or t stands for a line break or a tab."""
    if not isinstance(typed, str | None) or len(typed or "") > MAX_SEPARATOR:
        raise InputError(f"The label separator is a string of up to {MAX_SEPARATOR} characters, not {some([typed])}.")
    return typed and typed.replace("\\n", "\n").replace("\\t", "\t")


def _with_tuples(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    return {key: tuple(value) if isinstance(value, list) else value for key, value in pairs}

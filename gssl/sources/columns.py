"""Which columns hold the ids, texts, labels and links: those that were named, remembered, or are usual."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, fields, replace
from typing import Any, NamedTuple

from gssl.errors import InputError, some
from gssl.sources.header import Sought, folded, is_blank
from gssl.sources.values import MAX_LABEL, as_text, within

MAX_SEPARATOR = 10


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
    links: tuple[str, ...] = ()
    unlabelled: tuple[str, ...] | None = None  # what stands for no label, beside an empty cell
    label_separator: str | None = None  # between the tags in a cell; "" if cells are known to be whole
    no_header: bool = False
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
        return cls(
            texts=tuple(map(named, several(options.get("text_column")))),
            id=named(options.get("id_column")),
            label=named(options.get("label_column")),
            links=links,
            unlabelled=tuple(as_text(mark, "mark").strip() for mark in several(marks)) or None,
            label_separator=_separator(options.get("label_separator")),
            no_header=no_header,
        )

    @classmethod
    def from_json(cls, text: str) -> "Columns":
        """Read the columns back from the JSON text in a corpus's record. Unknown keys are ignored."""
        stored: dict[str, Any] = json.loads(text, object_pairs_hook=_with_tuples)
        stored["earlier"] = tuple(EarlierColumns(*each) for each in stored.get("earlier", ()))
        return cls(**{each.name: stored[each.name] for each in fields(cls) if each.name in stored})

    @property
    def others(self) -> dict[int, str]:
        """The names of the columns that are neither the id, the label nor a text, by their places."""
        roles = set(map(folded, ["", self.id or "", self.label or "", *self.texts]))
        return {place: name for place, name in enumerate(self.names) if folded(name) not in roles}

    def to_json(self) -> str:
        """Return these columns as the JSON text that is stored with a corpus."""
        return json.dumps(asdict(self))

    def sought(self, remembered: "Columns") -> Sought:
        """Return the column names by which a reader finds the header in a table of documents.

        They are those named here, or else the `remembered` or usual ones.
        """
        named = [*filter(None, [self.id, self.label, *self.links])]
        texts = [self.texts] if self.texts else [*filter(None, [remembered.texts]), ("text",)]
        optional = [self.id or "id", self.label or "label", remembered.id or "", remembered.label or ""]
        headerless = self.no_header or (None if remembered.no_header and not self.texts else False)
        return Sought([[*choice, *named] for choice in texts], optional, headerless)


class Place(NamedTuple):
    """A column, and the way into its cells if they are objects, as `data.text` names it."""

    name: str
    at: int
    path: tuple[str, ...] = ()

    def cell(self, cells: Sequence[Any]) -> Any:
        """Return this column's value in the row `cells`, or None if the row is too short or lacks the nested field."""
        value = cells[self.at] if self.at < len(cells) else None
        for key in self.path:
            value = value.get(key) if isinstance(value, dict) else None
        return value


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


@dataclass(frozen=True)
class ColumnLayout:
    """The places at which one table has its texts, ids, labels and links."""

    texts: list[Place]
    id: Place | None
    label: Place | None
    links: dict[str, Place]

    @classmethod
    def of(
        cls, names: Sequence[str], asked: Columns, remembered: Columns, usual_texts: Sequence[str]
    ) -> "ColumnLayout":
        """Find the columns in a table with the header `names`.

        A column that was `asked` for must be there. A `remembered` one counts if it is there, and else the usual one:
        `usual_texts`, "id" or "label".
        """

        def one(named: str | None, remembered_name: str | None, usual: list[str], what: str) -> Place | None:
            if named is not None:
                return require(named, names, f"Name the column of {what}s with --{what}-column.") if named else None
            ignored = set(map(folded, remembered.names)) if remembered_name == "" else set()
            choices = [remembered_name, *(name for name in usual if name not in ignored)]
            return next(filter(None, (find(name, names) for name in choices)), None)

        choices = [asked.texts] if asked.texts else [*filter(None, [remembered.texts]), usual_texts]
        texts = next((choice for choice in choices if all(find_all(name, names) for name in choice)), choices[0])
        for name in texts:
            if not find_all(name, names):
                whose = "The corpus's texts came from it. " * (texts == remembered.texts != ("text",))
                raise MissingColumn(name, names, f"{whose}Name the column of texts with --text-column.")
        links = {name: place for name in remembered.links if (place := find(name, names))}
        links = {name: place for name, place in links.items() if folded(name) not in map(folded, asked.links)}
        return cls(
            [place for name in texts for place in find_all(name, names)],
            one(asked.id, remembered.id, ["gssl_id", "id"], "id"),
            one(asked.label, remembered.label, ["gssl_label", "label"], "label"),
            links | {name: require(name, names, "Give --link one of these.") for name in asked.links},
        )

    def columns(self, asked: Columns, remembered: Columns) -> Columns:
        """Return what the corpus should remember: the columns that were named, and if it is new, those found."""
        texts = tuple(dict.fromkeys(place.name for place in self.texts))
        id_name = self.id.name if self.id else None
        label_name = self.label.name if self.label else None
        preferred_label = label_name if asked.label else remembered.label
        fallback_label = remembered.label if asked.label is None else ""
        is_new = not remembered.texts
        return replace(
            remembered,
            texts=texts if asked.texts or is_new else remembered.texts,
            id=(id_name or asked.id) if asked.id is not None or remembered.id is None else remembered.id,
            label=preferred_label or label_name or fallback_label,
            links=tuple(dict.fromkeys([*remembered.links, *self.links])),
            label_separator=remembered.label_separator if asked.label_separator is None else asked.label_separator,
            no_header=asked.no_header if asked.texts or is_new else remembered.no_header,
        )


def _separator(typed: Any) -> str | None:
    """Check the label separator that the user gave. A backslash with n or t stands for a line break or a tab."""
    if not isinstance(typed, str | None) or len(typed or "") > MAX_SEPARATOR:
        raise InputError(f"The label separator is a string of up to {MAX_SEPARATOR} characters, not {some([typed])}.")
    return typed and typed.replace("\\n", "\n").replace("\\t", "\t")


def _with_tuples(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    return {key: tuple(value) if isinstance(value, list) else value for key, value in pairs}

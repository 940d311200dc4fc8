"""A corpus's classes. Each has an id that outlives its names, and labels refer to those ids.

A rename, a merge or a removal changes only the classes. A document that was given A keeps the id of A, and shows the
name of whatever class A has become. So each of these changes can be undone without touching what was said of any
document, and the other way round.
"""

import json
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any, Literal

from gssl.errors import InputError
from gssl.labels.frame import CodeFrame, Pair, check_two_levels
from gssl.labels.label import Label, label_of
from gssl.labels.spelling import check_class_count, class_key, class_words
from gssl.limits import NONE

ClassIds = tuple[int, ...]  # a label by its classes' ids, in sorted order

NONE_ID = 0


@dataclass(frozen=True)
class Class:
    """One class. It is never deleted, since the history may refer to it."""

    id: int
    name: str
    place: int | None = None  # in the list of classes, which gives it a key and a colour; None if it is not listed
    description: str | None = None  # None unless it was named by itself, and not only by a label
    described_as: str | None = None  # the name whose words lead to its documents, beside the description
    parent: int | None = None  # its theme
    is_apart: bool = False  # it had no label when it was merged with another, so its words go on as a subject
    merged_into: int | None = None
    is_removed: bool = False
    former_names: tuple[str, ...] = ()
    former_merges: tuple[int, ...] = ()  # all that it was ever merged into, with NONE_ID for a removal
    former_parents: tuple[int, ...] = ()

    @classmethod
    def from_stored(cls, stored: Mapping[str, Any]) -> "Class":
        """Read the fields as JSON gives them back, with lists for tuples."""
        fields: dict[str, Any] = {
            name: tuple(value) if isinstance(value, list) else value for name, value in stored.items()
        }
        return cls(**fields)

    @property
    def is_gone(self) -> bool:
        """Whether it was merged into another class or removed."""
        return self.is_removed or self.merged_into is not None


_NONE = Class(NONE_ID, NONE)


@dataclass(frozen=True)
class Naming:
    """How to read the names in a label that may have been written before a class was renamed or merged."""

    ids: Mapping[str, int | None] = field(default_factory=dict)  # as its author saw them; None for a new class
    may_be_old: bool = False  # any other name that no class has now stands for the class that had it


TYPED_NOW = Naming()
FROM_FILE = Naming(may_be_old=True)


class Classes:
    """All the classes that a corpus ever had. The listed ones have names of their own, which users see and type."""

    def __init__(self, classes: Iterable[Class] = ()) -> None:
        self._by_id = {each.id: each for each in classes}
        self._by_key: dict[str, Class] | None = None  # the listed ones, once a name was looked up

    def __iter__(self) -> Iterator[Class]:
        return iter(self._by_id.values())

    def __getitem__(self, id: int) -> Class:
        return _NONE if id == NONE_ID else self._by_id[id]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Classes) and self._by_id == other._by_id

    @classmethod
    def from_json(cls, text: str) -> "Classes":
        """Read what `to_json` wrote."""
        return cls(map(Class.from_stored, json.loads(text)))

    def to_json(self) -> str:
        """Write a list with an object for each class, without its fields that are empty."""
        empty = vars(Class(-1, ""))
        stored = [{name: value for name, value in vars(each).items() if value != empty[name]} for each in self]
        return json.dumps(stored, ensure_ascii=False)

    @property
    def listed(self) -> list[Class]:
        """The classes that users see, in their order."""
        return sorted((each for each in self if each.place is not None), key=lambda each: each.place or 0)

    @property
    def names(self) -> list[str]:
        """The names of the listed classes, in their order."""
        return [each.name for each in self.listed]

    @property
    def order(self) -> list[str | None]:
        """The name at each place, with None where a class was, so that the others keep their keys."""
        names = {each.place: each.name for each in self if each.place is not None}
        return [names.get(place) for place in range(max(names, default=-1) + 1)]

    @property
    def wordings(self) -> dict[str, tuple[str, ...]]:
        """For each class that needs no label, the words that lead to its documents.

        The first string goes with the class's labels, and may be empty. The others are of subjects that stay apart.
        """
        found: dict[str, list[str]] = {}
        for each in self:
            now = self.become(each.id)
            if each.described_as is None or now is None or now.place is None:
                continue
            wordings = found.setdefault(now.name, [""])
            words = class_words(each.described_as, each.description)
            if each.is_apart:
                wordings.append(words)
            else:
                wordings[0] = f"{wordings[0]} {words}".lstrip()
        return {name: tuple(wordings) for name, wordings in found.items()}

    @property
    def parents(self) -> dict[str, str]:
        """The name of each listed sub-theme's theme.

        A merge may put a theme into a sub-theme. That then counts as a theme, so that there are only two levels.
        """
        found = {}
        for each in self.listed:
            theme = None if each.parent is None else self.become(each.parent)
            if theme and theme.place is not None:
                found[each.name] = theme.name
        themes = {theme for name, theme in found.items() if name != theme}
        return {name: theme for name, theme in found.items() if name not in themes or name == theme}

    @property
    def frame(self) -> CodeFrame:
        """The classes as a reader of files needs them, with the names and the themes that they had earlier."""
        former_pairs: dict[tuple[str, str], str] = {}
        new_names: dict[str, str] = {}
        for each in sorted(self, key=lambda each: each.place is not None):  # so that the listed ones have the last word
            now = self.become(each.id)
            names = [*each.former_names, each.name]
            if now and now.place is not None:
                new_names |= dict.fromkeys(map(class_key, names), now.name)
            for theme in self._themes_ever(each):
                former_pairs |= {Pair(theme, name).key: name for name in names}
        new_names |= {class_key(name): name for name in self.names}
        return CodeFrame(self.names, self.parents, former_pairs, new_names)

    def become(self, id: int) -> Class | None:
        """Return the class that this one is now a part of, or itself, or None if it was removed."""
        found = self[id]
        while found.merged_into is not None and not found.is_removed:
            found = self[found.merged_into]
        return None if found.is_removed else found

    def shown(self, ids: ClassIds, *, of_word: bool = False) -> Label:
        """Return the label that these ids stand for now.

        A document whose only tag was removed is still known to lack the other tags, so it shows NONE.
        """
        names = [now.name for id in ids if (now := self.become(id))]
        leaves_none = not of_word and any(self._ends_in_none(id) for id in ids)
        return label_of(names) if names or leaves_none else ()

    def find(self, name: str, naming: Naming = TYPED_NOW) -> Class | None:
        """Return the class that a name stands for, in any of its spellings, or None if it would be a new one."""
        if (id := naming.ids.get(name)) in self._by_id:
            return self[id or NONE_ID]
        if self._by_key is None:
            self._by_key = {class_key(each.name): each for each in reversed([_NONE, *self.listed])}
        key = class_key(name)
        if key in self._by_key or name in naming.ids or not naming.may_be_old:
            return self._by_key.get(key)
        for each in reversed(self._by_id.values()):
            now = self.become(each.id)
            if now and now.place is not None and key in map(class_key, [each.name, *each.former_names]):
                return each
        return None

    def name_now(self, name: str, naming: Naming = FROM_FILE) -> str:
        """Return what the class of that name is called now. An unknown name stays as it is."""
        found = self.find(name, naming)
        now = found and self.become(found.id)
        return now.name if now else name

    def label_now(self, label: Label, naming: Naming = FROM_FILE) -> Label:
        """Return the label with its classes as they are called now."""
        return label and label_of(self.name_now(name, naming) for name in label)

    def may_have_shown(self, ids: ClassIds, label: Label) -> bool:
        """Say whether these ids may ever have been shown as this label, under any rename, merge or removal."""
        keys = set(map(class_key, label))
        ever = [self._keys_ever(id) for id in ids]
        return keys <= set().union(*ever) and all(names & {*keys, NONE} for names in ever)

    def identified(self, label: Label, naming: Naming = TYPED_NOW) -> ClassIds:
        """Return the ids of a label's classes. A new name gets a class, which `enlist` then shows to users."""
        return tuple(sorted({(self.find(name, naming) or self._unlisted(name)).id for name in label}))

    def enlist(self, ids: Iterable[int]) -> None:
        """List the classes that these have become, each at the first free place."""
        for id in ids:
            now = self.become(id)
            if now is None or now is _NONE or now.place is not None:
                continue
            if namesake := self.find(now.name):  # it was listed while this one was not
                self._change(now.id, merged_into=namesake.id)
            else:
                self._change(now.id, place=self._free_place())

    def unlist(self, ids: Iterable[int]) -> None:
        """Take these classes off the list, unless they have words that lead to documents, or sub-themes."""
        described = self.wordings
        for id in sorted(ids, key=lambda id: self[id].parent is None):  # sub-themes first
            if id != NONE_ID and self[id].name not in {*described, *self.parents.values()}:
                self._change(id, place=None)

    def move(self, parents: Mapping[str, str | None], naming: Naming, *, only_new: bool = False) -> None:
        """Put each class under that parent, or under none. With `only_new`, one that ever had a parent stays.

        A class or a parent that is new is listed. A third level is refused.
        """
        wanted = self.parents
        for name, parent in parents.items():
            (id,) = self.identified((name,), naming)
            now = self.become(id)
            if now is None or now is _NONE or (only_new and (self[id].is_gone or self._themes_ever(now))):
                continue
            theme = self.become(self.identified((parent,), naming)[0]) if parent else None
            self.enlist([now.id, theme.id] if theme else [now.id])
            self._set_parent(now.id, theme.id if theme else None)
            wanted[now.name] = theme.name if theme else now.name
        check_two_levels(wanted)
        check_class_count(self.names)

    def describe(self, id: int, name: str | None, description: str | None) -> None:
        """Let the words of `name` and `description` lead to the class's documents. Two Nones take that back."""
        self._change(id, described_as=name, description=description)

    def rename(self, id: int, name: str) -> None:
        """Give the class another name. The words that lead to its documents stay."""
        former = self[id]
        self._change(id, name=name, former_names=_with(former.former_names, former.name))

    def rename_or_merge(
        self, id: int, name: str | None, *, tags: bool, labelled: Collection[str] = ()
    ) -> Literal["rename", "merge", "remove"]:
        """Give the class that name, or merge it into the class that has it, or for None remove it. Say which it was.

        `labelled` names the classes that have a label or a seed word.
        """
        if name is None:
            self.remove(id, tags=tags)
            return "remove"
        other = self.find(name)
        if other and other.id != id:
            for each in (self[id], other):
                if each.described_as is not None and each.name not in labelled:
                    self._change(each.id, is_apart=True)
            self.merge(id, other.id)
            return "merge"
        if name != self[id].name:
            self.rename(id, name)
        return "rename"

    def declare(
        self, described: Mapping[str, str | None], naming: Naming, *, kept: Collection[str] | None
    ) -> list[str]:
        """Name classes by themselves, and return what they are called. A description of None stays as it is.

        Unless `kept` is None, the other classes that were named so lose their words, and go unless they are `kept`.
        """
        ids = {name: self.identified((name,), naming)[0] for name in described}
        for each in list(self) if kept is not None else []:
            if each.description is not None and each.id not in ids.values():
                self.describe(each.id, None, None)
                self.unlist([] if each.name in (kept or ()) else [each.id])
        self.enlist(ids.values())
        for name, description in described.items():
            was = self[ids[name]]
            words = was.name if class_key(name) == class_key(was.name) else name
            self.describe(was.id, words, was.description or "" if description is None else description)
        check_class_count(self.names)
        return [self.name_now(name, naming) for name in described]

    def merge(self, id: int, into: int) -> None:
        """Make the class a part of another, or of NONE."""
        self._change(id, place=None, merged_into=into, former_merges=_with(self[id].former_merges, into))

    def remove(self, id: int, *, tags: bool) -> None:
        """Take the class out of all labels. With `tags`, a document that had no other then shows NONE."""
        self.merge(id, NONE_ID)
        self._change(id, is_removed=True, merged_into=NONE_ID if tags else None)

    def before_changes(self, earlier: "Classes") -> "Classes":
        """Return the classes that differ from the `earlier` ones, as they were then. That is what `restore` takes."""
        was = (earlier._by_id.get(each.id, Class(each.id, each.name)) for each in self)
        return Classes(each for each in was if each != self[each.id])

    def restore(self, before: "Classes") -> None:
        """Put these classes back as they were. Refuse if another class has taken the name of one since."""
        for was in before:
            now = self[was.id]
            namesake = self.find(was.name)
            comes_back = was.place is not None and (now.place is None or now.name != was.name)
            if comes_back and namesake and namesake.id != was.id:
                raise InputError(
                    f"There is another class {namesake.name!r} now. Rename or remove that first, or undo what made it."
                )
            if was.name != now.name:
                self.rename(was.id, was.name)
            self.describe(was.id, was.described_as, was.description)
            self._set_parent(was.id, was.parent)
            self._change(was.id, merged_into=was.merged_into, is_removed=was.is_removed, is_apart=was.is_apart)
            if was.place is not None and now.place is None:
                self._change(was.id, place=self._free_place(was.place))

    def add(self, name: str) -> Class:
        """Make a class that is not listed yet."""
        new = Class(len(self._by_id) + 1, name)
        self._by_id[new.id] = new
        return new

    def _unlisted(self, name: str) -> Class:
        found = (each for each in self if each.name == name and each.place is None and not each.is_gone)
        return next(found, None) or self.add(name)

    def _change(self, id: int, **changes: Any) -> None:
        self._by_id[id] = replace(self[id], **changes)
        self._by_key = None

    def _set_parent(self, id: int, parent: int | None) -> None:
        former = self[id]
        if former.parent not in (None, parent):
            self._change(id, former_parents=_with(former.former_parents, former.parent))
        self._change(id, parent=parent)

    def _themes_ever(self, each: Class) -> set[str]:
        """Return all names under which the class's theme may ever have been shown."""
        ids = [id for id in (*each.former_parents, each.parent) if id is not None]
        related = [*ids, *(merged for id in ids for merged in self[id].former_merges)]
        return {name for id in related for name in (self[id].name, *self[id].former_names)}

    def _free_place(self, wanted: int = 0) -> int:
        taken = {each.place for each in self}
        return wanted if wanted not in taken else next(place for place in count() if place not in taken)

    def _ends_in_none(self, id: int) -> bool:
        found = self[id]
        while found.merged_into is not None:
            found = self[found.merged_into]
        return found is _NONE

    def _keys_ever(self, id: int) -> set[str]:
        """Return the keys of all names under which the class's labels may ever have been shown."""
        related = [id]
        for each in related:
            related += [other for other in self[each].former_merges if other not in related]
        return {class_key(name) for each in related for name in (self[each].name, *self[each].former_names)}


def _with(values: tuple[Any, ...], value: Any) -> tuple[Any, ...]:
    return values if value in values else (*values, value)

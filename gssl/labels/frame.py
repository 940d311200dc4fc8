"""A code frame: the classes that a file's labels are read against, with the theme above each sub-theme.

A theme is a class that is the parent of others, which are its sub-themes. There are two levels at most. Every class has
a name of its own, so a sub-theme whose name is taken gets its theme's in front, as in "Staff > Other". A sheet shows
only the *short name*, since the theme stands beside it.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

from gssl.errors import InputError, some
from gssl.labels.spelling import class_key

UNDER = " > "  # between the names of a theme and of its sub-theme


class Pair(NamedTuple):
    """A theme and a sub-theme's short name, as a row has them."""

    theme: str
    name: str

    @property
    def key(self) -> tuple[str, str]:
        """A value that is equal for all spellings of the pair."""
        return class_key(self.theme), class_key(self.short_name)

    @property
    def long_name(self) -> str:
        """The sub-theme's name with its theme's in front."""
        return self.theme + UNDER + self.short_name

    @property
    def short_name(self) -> str:
        """The sub-theme's name without its theme's in front, however that is spelled there."""
        front, _, rest = self.name.partition(UNDER)
        return (
            rest if rest and class_key(front) == class_key(self.theme) else self.name.removeprefix(self.theme + UNDER)
        )


@dataclass(frozen=True)
class CodeFrame:
    """The classes of a corpus or a model, by name. A new corpus has an empty frame."""

    names: Collection[str] = ()
    parents: Mapping[str, str] = field(default_factory=dict)  # each sub-theme's theme
    # Files may be older than a rename, a merge or a move. So these hold what was true earlier.
    former_pairs: Mapping[tuple[str, str], str] = field(default_factory=dict)  # by `Pair.key`, the name at that time
    new_names: Mapping[str, str] = field(default_factory=dict)  # by `class_key`, what a class has become

    def theme_of(self, name: str) -> str:
        """Return the class's theme. A class without a parent is its own."""
        return self.parents.get(name, name)

    def short_name(self, name: str) -> str:
        """Return the class's name without its theme's in front."""
        return Pair(self.theme_of(name), name).short_name

    def name_now(self, name: str) -> str:
        """Return what the class of that name is called now. An unknown name stays as it is."""
        return self.new_names.get(class_key(name), name)

    def find(self, pair: Pair) -> str | None:
        """Return the name of the class that this pair stands for, or None if it would be a new one."""
        return self._by_pair.get(pair.key)

    def called(self, short_name: str) -> list[str]:
        """Return the sub-themes with this short name, or else the one class that has it as its whole name."""
        key = class_key(short_name)
        return self._by_short_name.get(key) or [name for name in self.names if class_key(name) == key][:1]

    def with_pairs(self, pairs: Iterable[Pair], *, may_move: bool = False) -> "CodeFrame":
        """Return the frame with a sub-theme for each of the `pairs` that it lacks.

        A known name under another theme is a second class of that name. With `may_move`, it is the known class, which
        moves, unless the `pairs` have that name under several themes.
        """
        distinct: dict[tuple[str, str], Pair] = {}
        themes_of_name = defaultdict(set)
        for pair in pairs:
            theme_key, name_key = pair.key
            distinct.setdefault(pair.key, pair)
            themes_of_name[name_key].add(theme_key)
        theme_keys = {theme_key for theme_key, _ in distinct} | set(map(class_key, self.parents.values()))
        stored = {class_key(name): name for name in self.names}

        parents = dict(self.parents)
        for (theme_key, name_key), pair in distinct.items():
            if known := self.find(pair):
                if may_move:
                    parents[self.name_now(known)] = self.name_now(pair.theme)
                continue
            pair = pair._replace(theme=stored.setdefault(theme_key, pair.theme))
            is_under_another = name_key in self._by_short_name and not (may_move and name_key in stored)
            is_taken = len(themes_of_name[name_key]) > 1 or name_key in theme_keys or is_under_another
            name = pair.long_name if is_taken or class_key(pair.long_name) in stored else pair.name
            parents[stored.get(class_key(name), name)] = pair.theme
        check_two_levels(parents)
        return self.with_parents(parents)

    def with_parents(self, parents: Mapping[str, str]) -> "CodeFrame":
        """Return the frame with these classes under these parents."""
        names = dict.fromkeys([*self.names, *parents, *parents.values()])
        return replace(self, names=list(names), parents={**self.parents, **parents})

    @cached_property
    def _by_pair(self) -> dict[tuple[str, str], str]:
        return {**self.former_pairs, **{Pair(theme, name).key: name for name, theme in self.parents.items()}}

    @cached_property
    def _by_short_name(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for name in self.parents:
            found[class_key(self.short_name(name))].append(name)
        return dict(found)


NO_CLASSES = CodeFrame()


def check_two_levels(parents: Mapping[Any, Any]) -> None:
    """Refuse a theme that has a parent itself. A class may be its own parent, as the general sub-theme of its theme."""
    for name, theme in parents.items():
        if parents.get(theme, theme) != theme:
            raise InputError(
                f"{some([theme])} cannot be the theme of {some([name])}, since it is a sub-theme of "
                f"{some([parents[theme]])}, and there are two levels at most. Give one of the two another name."
            )

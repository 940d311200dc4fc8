"""Reading a column of themes beside a column of sub-themes as one column of classes."""

from collections import Counter
from collections.abc import Mapping
from itertools import zip_longest
from typing import NamedTuple

from gssl.errors import InputError, some
from gssl.labels.frame import UNDER, CodeFrame, Pair
from gssl.labels.label import Label, label_of
from gssl.labels.spelling import class_key, label_key
from gssl.limits import NONE
from gssl.progress import note

Code = tuple[str | None, str | None]  # a theme and a sub-theme, of which one may be missing


class CodedRow(NamedTuple):
    """What a row has in its two columns, in their order. Only with tags are there several of each."""

    themes: tuple[str, ...]
    names: tuple[str, ...]
    guess: Label  # the best guess in a sheet that gssl wrote, which shows what the two cells held at first


class TwoLevels:
    """Gives each row its classes. Only all rows together show which names stand under several themes."""

    def __init__(self, frame: CodeFrame, rows: Mapping[CodedRow, int], *, repeats_theme: bool) -> None:
        """`frame` holds the corpus's classes, and `rows` counts the table's distinct rows.

        With `repeats_theme`, a theme alone stands in both columns. Otherwise that is a sub-theme of the theme's name.
        """
        self._frame = _with_guessed_classes(frame, rows)
        self._repeats_theme = repeats_theme
        self._sure_pairs = {Pair(*row.themes, name).key for row in rows if len(row.themes) == 1 for name in row.names}
        self._followed: dict[str, str] = {}  # sub-themes that were corrected without their themes
        commonest_first = sorted(rows, key=lambda row: -rows[row])
        self._codes = {row: self._codes_of(row) for row in commonest_first if not self._is_as_written(row)}
        pairs = (Pair(theme, name) for codes in self._codes.values() for theme, name in codes if theme and name)
        self._frame = self._frame.with_pairs(pairs)
        self.parents = {name: theme for name, theme in self._frame.parents.items() if name not in frame.parents}
        for name, theme in list(self._followed.items())[:5]:
            known = self._frame.theme_of(self._only(name))
            note(
                f"{name!r} is a sub-theme of {known!r}, so that takes the place of {theme!r} beside it. "
                f"For a second class of that name, write {theme + UNDER + name!r}."
            )

    def label(self, row: CodedRow) -> Label:
        """Return the classes of one of the rows."""
        if row not in self._codes:
            return row.guess
        names = []
        for theme, name in self._codes[row]:
            if theme and name:
                names.append(self._frame.find(Pair(theme, name)) or name)
            else:
                names.append(theme or self._only(name or ""))
        return label_of(names) if names else ()

    def _only(self, short_name: str) -> str:
        found = self._frame.called(short_name) or [short_name]
        if len(found) > 1:
            themes = some(map(self._frame.theme_of, found))
            raise InputError(f"{short_name!r} is a sub-theme of each of {themes}. Fill in its theme.")
        return found[0]

    def _codes_of(self, row: CodedRow) -> list[Code]:
        if NONE in row.names:
            return [(None, NONE)] if row.guess or not row.themes else [(theme, None) for theme in row.themes]
        codes = []
        for theme, name in self._aligned(row):
            is_repeat = self._repeats_theme and class_key(theme or "") == class_key(name or "")
            if not (theme and name) or self._frame.find(Pair(theme, name)) and not is_repeat:
                codes.append((theme, name))
            elif is_repeat or theme == NONE and not row.guess:
                codes.append((theme, None) if is_repeat else (None, name))
            elif self._has_written_themes(row) and (theme == NONE or len(self._frame.called(name)) == 1):
                self._followed[name] = theme  # the user corrected the sub-theme, and left gssl's theme
                codes.append((None, name))
            elif self._has_written_names(row):  # the user corrected the theme, and left gssl's sub-theme
                codes.append((theme, None))
            else:
                codes.append((theme, name))
        return codes

    def _aligned(self, row: CodedRow) -> list[Code]:
        """Put each name beside its theme. Among several themes, that is one that it is known under, or by its place."""
        if len(row.themes) == 1 and row.names:
            return [(row.themes[0], name) for name in row.names]
        codes: list[Code] = []
        for name, beside in zip_longest(row.names, row.themes[: len(row.names)]):
            themes = [theme for theme in (beside, *row.themes) if theme]
            known = (theme for theme in themes if self._is_known(Pair(theme, name)))
            codes.append((next(known, beside), name))
        used = {theme for theme, _ in codes}
        return codes + [(theme, None) for theme in row.themes[len(row.names) :] if theme not in used]

    def _is_known(self, pair: Pair) -> bool:
        return pair.key in self._sure_pairs or bool(self._frame.find(pair))

    def _is_as_written(self, row: CodedRow) -> bool:
        return self._has_written_names(row) and (self._has_written_themes(row) or bool(row.names and not row.themes))

    def _has_written_themes(self, row: CodedRow) -> bool:
        return bool(row.guess) and label_key(row.themes) == label_key(tuple(map(self._frame.theme_of, row.guess)))

    def _has_written_names(self, row: CodedRow) -> bool:
        short_names = tuple(self._frame.short_name(name) for name in row.guess if name in self._frame.parents)
        return bool(row.guess) and label_key(row.names) in (label_key(short_names), label_key(row.guess))


def _with_guessed_classes(frame: CodeFrame, rows: Mapping[CodedRow, int]) -> CodeFrame:
    """Add the sub-themes of a sheet that another corpus wrote, each under the theme that most of its rows have."""
    known = set(map(class_key, frame.names))
    parents: dict[str, str] = {}
    for row, _ in Counter(rows).most_common():
        for theme, name in zip(row.themes, row.names, strict=False):
            written = {name, theme + UNDER + name}.intersection(row.guess) - {theme}
            for guess in written:
                if class_key(guess) not in known and class_key(guess) not in frame.new_names:
                    parents.setdefault(guess, theme)
    return frame.with_parents(parents)

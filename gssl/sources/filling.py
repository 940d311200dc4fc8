"""Putting labels into a row of the user's table, in the layout that the table had."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import Any

from gssl.labels.frame import CodeFrame
from gssl.labels.label import Label, label_of
from gssl.labels.spelling import class_key
from gssl.limits import NONE
from gssl.sources.cells import typed
from gssl.sources.columns import OWN_PARENT_COLUMN, LabelPlaces, Place
from gssl.sources.header import folded
from gssl.sources.own_output import free_name
from gssl.sources.tag_cells import TagStyle
from gssl.sources.tag_layout import TagLayout


class Filling:
    """Writes labels under the columns `names`, to which it adds those that the labels need.

    `places`, `layout` and `label_type` say where and how the table had its labels. `used` holds every class that will
    be written. `tags` is None unless the corpus has tags, and `holds_lists` says whether a cell can be a list.
    """

    def __init__(
        self,
        names: Sequence[str],
        places: LabelPlaces,
        layout: TagLayout,
        label_type: str,
        *,
        used: Collection[str],
        frame: CodeFrame,
        tags: TagStyle | None,
        holds_lists: bool,
    ) -> None:
        self.names = list(names)
        self._frame = frame
        self._has_tags = tags is not None
        self._label_type = label_type
        self._holds_lists = holds_lists
        self._as_lists = holds_lists and (label_type == "j" or bool(tags and not places.labels))
        self._places = list(places.labels) or [self._added(free_name("label", names))]
        self._parent = places.parent or (self._added(OWN_PARENT_COLUMN) if frame.parents else None)

        # For ticks and flags: the name under which the table has each class, which may have been renamed since.
        self._column_tags = [layout.tags.get(place.name, place.name) for place in self._places]
        if layout.shape == "flags":
            self._column_tags = list(map(str, range(layout.width)))
        self._tag_in_table = {class_key(frame.name_now(tag)): tag for tag in reversed(self._column_tags)}
        lacking = sorted(name for name in used if name != NONE and class_key(name) not in self._tag_in_table)
        if layout.shape == "ticks":
            self._places += map(self._added, lacking)
            self._column_tags += lacking
        elif layout.shape == "flags" and lacking:  # a new tag has no place, so the lists hold names
            layout = TagLayout()
        self._layout = layout
        self._style = replace(tags or TagStyle(), layout=layout if layout.shape == "cell" else TagLayout())

    def rows(self, cells: Sequence[Any], label: Label) -> Iterator[list[Any]]:
        """Yield the row of these `cells` with the label filled in, or in that layout, a row for each tag."""
        is_split = self._layout.shape == "rows" and label
        for part in [(name,) for name in label] if is_split else [label]:
            row = [*cells, *[None] * (len(self.names) - len(cells))]
            names = self._in_order_of(row, part)
            if self._parent:
                names = self._fill_themes(row, self._parent, names)
            for place, cell in zip(self._places, self._cells(names), strict=True):
                row[place.at] = place.filled(row[place.at], cell)
            yield row

    def guess_cell(self, label: Label) -> Any:
        """Return the cell for a best guess. It names the tags as the label columns do, so that an edit shows."""
        if self._layout.shape in ("ticks", "flags") and label:
            label = label_of(map(self._as_in_table, label))
        return self._cell(label, self._as_lists and self._has_tags)

    def _added(self, name: str) -> Place:
        self.names.append(name)
        return Place(name, len(self.names) - 1)

    def _as_in_table(self, name: str) -> str:
        return self._tag_in_table.get(class_key(name), name)

    def _in_order_of(self, row: Sequence[Any], label: Label) -> list[str]:
        """Order the tags as the row's columns of names had them, since a coder puts the main one first."""
        if self._layout.shape != "names":
            return list(label)
        before = [class_key(str(place.cell(row))) for place in self._places]
        keys = {name: class_key(self._frame.short_name(name)) for name in label}
        return sorted(label, key=lambda name: before.index(keys[name]) if keys[name] in before else len(before))

    def _fill_themes(self, row: list[Any], place: Place, names: list[str]) -> list[str]:
        """Put the classes' themes into the row, and return what goes into the label columns beside them."""
        frame = self._frame
        subthemes = [name for name in names if name in frame.parents]
        alone = [name for name in names if name not in frame.parents]
        themes = list(map(frame.theme_of, subthemes + alone))
        themes = themes[:1] if len(set(themes)) == 1 else themes
        row[place.at] = place.filled(row[place.at], self._cell(themes, self._as_lists))
        if folded(place.name) == OWN_PARENT_COLUMN or self._layout.shape in ("ticks", "flags"):
            return subthemes + alone
        return list(map(frame.short_name, subthemes))

    def _cells(self, names: list[str]) -> list[Any]:
        """Return a cell for each label column."""
        layout = self._layout
        if layout.shape == "names":  # the last column takes all the tags that are left
            last = len(self._places) - 1
            parts = [*(names[place : place + 1] for place in range(last)), names[last:]]
            return [self._cell(part, as_list=False) for part in parts]
        if layout.shape not in ("ticks", "flags"):
            return [self._cell(names, self._as_lists or self._places[0].is_in_list)]
        if not names:
            return [None] * len(self._places)

        ticked = set(map(self._as_in_table, names))
        ticks = [(layout.yes or tag) if tag in ticked else layout.no for tag in self._column_tags]
        if layout.shape == "flags":
            spelled = (layout.opening or "[") + (layout.joiner or ", ").join(map(str, ticks)) + (layout.closing or "]")
            return [ticks if self._holds_lists else spelled]
        if names == [NONE] and layout.no is None:  # empty cells alone would say that nobody has read it
            ticks[0] = NONE
        return ticks

    def _cell(self, names: Sequence[str], as_list: bool) -> Any:
        if as_list:
            return list(names)
        if not names:
            return None
        is_joined = len(names) > 1 or self._style.layout.opening
        if is_joined or (self._has_tags and self._layout.shape == "cell"):
            return self._style.cell(names)
        return names[0] if self._label_type == "j" else typed(self._label_type, names[0])

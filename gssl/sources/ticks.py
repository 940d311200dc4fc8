"""Tags as ticks: a column for each tag, or a list of 0 and 1 in one cell."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from os.path import commonprefix
from typing import Any

from gssl.errors import InputError, some
from gssl.labels.spelling import class_key
from gssl.limits import NONE
from gssl.sources.header import OPTION, folded
from gssl.sources.tag_layout import TagLayout, Tick
from gssl.sources.values import as_text

# Each way to tick a cell, with its opposite.
_OPPOSITES: dict[str, Tick] = {
    **{"1": "0", "1.0": "0.0", "true": "false", "t": "f", "yes": "no", "y": "n"},
    **{"checked": "unchecked", "selected": "not selected", "ja": "nein", "oui": "non", "sí": "no", "wahr": "falsch"},
    **dict.fromkeys(["x", "×", "✓", "✔", "✔️", "✅", "☑"]),
}
_NO = {*filter(None, _OPPOSITES.values()), "-", "☐"}
_FLAGS = re.compile(
    r"[\[({]\s*([01](?:\.0?)?|true|false)(?:[\s,]+(?:[01](?:\.0?)?|true|false))+\s*[\])}]", re.IGNORECASE
)
_MOSTLY = 0.8

Rows = Mapping[tuple[Any, ...], int]  # the distinct rows of the label columns, counted; None is an empty cell


def is_yes(cell: Any, tag: str) -> bool:
    """Say whether a cell in the column of `tag` is ticked. A survey repeats the tag's name there."""
    return cell is not None and (folded(cell) in _OPPOSITES or class_key(as_text(cell, "label")) == class_key(tag))


def is_no(cell: Any) -> bool:
    """Say whether a cell says outright that its tag does not apply."""
    return cell is not None and folded(cell) in _NO


def is_tick(cell: Any, tag: str) -> bool:
    """Say whether a cell suits a column of ticks. An empty one does, and so does the mark for no tag at all."""
    return cell is None or is_no(cell) or is_yes(cell, tag) or folded(cell) == NONE


def options_of(names: Sequence[str]) -> list[str] | None:
    """Return the options that columns such as "Topics - Price" stand for, or None if they are not of one question."""
    question, joint, _ = commonprefix(list(names)).rpartition(OPTION)  # noqa: PTH207
    return [name.removeprefix(question + joint) for name in names] if joint else None


def tick_layout(names: Sequence[str], rows: Rows, remembered: TagLayout, classes: Collection[str]) -> TagLayout | None:
    """Return the layout of the label columns `names` if they hold ticks, and None if they hold names of tags.

    Columns that hold neither, as with one stray value among ticks, are refused.
    """
    tags = _tags_of_columns(names, rows, remembered)
    cells: Counter[tuple[str, Any]] = Counter()
    for row, count in rows.items():
        for name, cell in zip(names, row, strict=True):
            cells[name, cell] += count * (cell is not None and folded(cell) != NONE)
    cells = +cells
    if not cells:
        are_ticks = remembered.shape == "ticks" or set(map(class_key, tags.values())) <= set(map(class_key, classes))
        return TagLayout(shape="ticks", tags=tags, yes=remembered.yes, no=remembered.no) if are_ticks else None

    strays = [(name, cell) for name, cell in cells if not is_tick(cell, tags[name])]
    if not strays:
        commonest_first = [each for each, _ in cells.most_common()]
        ticked = (cell for name, cell in commonest_first if is_yes(cell, tags[name]))
        yes = next(ticked, remembered.yes)
        no = next((cell for _, cell in commonest_first if is_no(cell)), None)
        return TagLayout(shape="ticks", tags=tags, yes=yes if folded(yes) in _OPPOSITES else None, no=no)

    are_numbered = all(folded(cell).isdecimal() for _, cell in cells)  # a code may be called 1
    is_mostly_ticks = sum(cells[stray] for stray in strays) <= (1 - _MOSTLY) * cells.total() and not are_numbered
    if remembered.shape == "ticks" or is_mostly_ticks or _repeat_values(rows):
        name, cell = strays[0]
        raise InputError(
            f"The label columns look like ticks, but {name!r} holds {some([cell])}. Write 1, x or yes for a tick, and "
            "0, no or nothing for none. If that value means an empty cell, name it with --unlabelled."
        )
    return None


def flags_in(cell: Any) -> list[Any] | None:
    """Return the cell as a list of two or more zeros and ones, or None if it is no such list."""
    if isinstance(cell, str) and _FLAGS.fullmatch(cell.strip()):
        return [int(folded(item)[0] in "1t") for item in re.findall(r"[\w.]+", cell)]
    if not (isinstance(cell, list | tuple) and len(cell) > 1 and all(item in (0, 1, "0", "1") for item in cell)):
        return None
    return [int(item) if isinstance(item, str) else item for item in cell]


def flag_layout(cells: Collection[Any]) -> TagLayout | None:
    """Return the layout of a column whose filled `cells` are all lists of 0 and 1 of one length, or else None."""
    lists = [flags_in(cell) or [] for cell in cells]
    widths = set(map(len, lists))
    if not any(lists):
        return None
    if 0 in widths:
        strays = [cell for cell, flags in zip(cells, lists, strict=True) if not flags]
        if any(len(flags) > 2 for flags in lists) and len(strays) <= len(lists) / 2:  # no list of tags repeats one
            raise InputError(f"The labels are lists of 0 and 1, but for {some(strays, 3)}. Mend or empty those.")
        return None
    if len(widths) > 1:
        raise InputError(f"The labels are lists of 0 and 1, but of the lengths {some(sorted(widths))}. Give them one.")
    kind: Callable[[int], Tick] = bool if isinstance(lists[0][0], bool) else int
    return TagLayout(shape="flags", width=widths.pop(), yes=kind(1), no=kind(0))


def zeros_mean_none(rows: Rows, marks: Collection[str] | None) -> bool:
    """Say whether a row of zeros was read and has no tag, or else is not labelled yet. If unclear, it is refused.

    `marks` are the values that the user named for an unlabelled row.
    """
    if marks is not None:
        return not any(map(is_no, marks))
    zeros = sum(count for row, count in rows.items() if all(map(is_no, row)))
    has_empty_row = any(all(cell is None for cell in row) for row in rows)
    if not has_empty_row and zeros > sum(rows.values()) / 2:
        raise InputError(
            "Most rows have no tick, and none is left empty. If those rows are not labelled yet, add --unlabelled 0. "
            "If they were read and no tag fits, add --unlabelled ''."
        )
    return True


def _tags_of_columns(names: Sequence[str], rows: Rows, remembered: TagLayout) -> dict[str, str]:
    """Return the tag that each column would stand for. That is its name, or the one option that its cells repeat."""
    tags = dict(zip(names, options_of(names) or names, strict=True))
    values = [{cell for cell in column if not is_tick(cell, "")} for column in zip(*rows, strict=True)]
    has_gap = any(None in row[: len(row) - row.count(None)] for row in rows)  # "Code 1" would be filled first
    are_options = all(len(each) <= 1 for each in values) and len(set().union(*values)) == sum(map(len, values))
    has_other_ticks = any(folded(cell) in _OPPOSITES for row in rows for cell in row)
    if has_gap and are_options and not has_other_ticks:
        tags |= {name: as_text(cell, "label") for name, each in zip(names, values, strict=True) for cell in each}
    return {name: remembered.tags.get(name, tag.strip()) for name, tag in tags.items()}


def _repeat_values(rows: Rows) -> bool:
    """Say whether many rows have one value in two columns. Names of tags would not repeat like that."""
    filled = {row: [cell for cell in row if cell is not None] for row in rows}
    repeating = sum(rows[row] for row, cells in filled.items() if len(set(cells)) < len(cells))
    return repeating > max(1, (1 - _MOSTLY) * sum(rows[row] for row, cells in filled.items() if cells))

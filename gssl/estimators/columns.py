"""Lists, arrays and pandas objects to the plain columns that the learner takes."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence, Set
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from gssl.errors import InputError, some
from gssl.graph.blocks import memberships
from gssl.labels.frame import check_two_levels
from gssl.labels.spelling import class_words, spellings
from gssl.limits import NONE, with_none_spelled
from gssl.sources.tag_layout import TagLayout
from gssl.sources.ticks import flag_layout

_CAST_GAPS = {"nan", "None", "<NA>"}


def column(values: Any, what: str, *, lists: bool = False) -> list[Any]:
    """Return one column's `values` by position, as Python objects, with None for NaN, NA, NaT and blank strings.

    `what` names them in a refusal, as "labels" does. With `lists`, a value may be a list of tags.
    """
    if hasattr(values, "__array__") and not isinstance(values, Iterable):
        values = np.asarray(values)
    if isinstance(values, str | bytes | Mapping | Set) or sparse.issparse(values) or not isinstance(values, Iterable):
        raise InputError(f"The {what} must be a list, an array or a column, not a {type(values).__name__}.")
    shape = getattr(values, "shape", (0,))
    if len(shape) != 1:
        if shape[1:] != (1,):
            raise InputError(f"The {what} must be one column, not a table of shape {shape}.")
        values = np.asarray(values, object)[:, 0]
    return [_tags(value) if lists and _is_list(value) else _plain(value, what) for value in values]


def _is_list(value: Any) -> bool:
    return isinstance(value, list | set) or (isinstance(value, np.ndarray) and value.ndim == 1)


def _tags(values: Iterable[Any]) -> list[Any]:
    tags = (with_none_spelled(_plain(value, "tags")) for value in values)
    return [tag for tag in dict.fromkeys(tags) if tag not in (None, NONE)]


def has_tags(labels: Iterable[Any]) -> bool:
    """Say whether any of the `labels` is a list, which makes them all tags."""
    return any(isinstance(label, list) for label in labels)


def as_tags(labels: Iterable[Any]) -> list[list[Any] | None]:
    """Return each of the `labels` as a list of distinct tags. A single value becomes a list of one, and None stays."""
    return [
        each if each is None else _tags(each if isinstance(each, list | tuple | frozenset) else [each])
        for each in labels
    ]


def _plain(value: Any, what: str) -> Any:
    if isinstance(value, np.number | np.bool_ | np.str_):
        value = value.item()
    if isinstance(value, str):
        return None if not value or value.isspace() else value
    if isinstance(value, float) and np.isinf(value):
        raise InputError(f"One of the {what} is infinity. Give None where there is none.")
    if not isinstance(value, Hashable):
        raise InputError(f"Each of the {what} must be a single value, not {some([value])}.")
    return value if (value == value) is True or (value == value) is np.True_ else None  # NA == NA is NA


def label_column(values: Any) -> list[Any]:
    """Return the labels in `values` by position, with None for no label. If any is a list, all become lists.

    NaN becomes "nan" in an array of strings, so there "nan" is no label. Elsewhere it is a class, unless `astype(str)`
    left it in most rows.
    """
    if flags_of(values):
        return _flagged_places(values)
    labels = column(values, "labels", lists=True)
    if has_tags(labels):
        return as_tags(labels)
    is_cast = getattr(getattr(values, "dtype", None), "kind", "") in ("U", "T")
    fills_most = None not in labels and sum(label in _CAST_GAPS for label in labels) > len(labels) / 2
    gaps = {"nan"} if is_cast else set()
    if fills_most:
        gaps = _CAST_GAPS
    return [None if label in gaps else label for label in labels]


def flags_of(values: Any) -> TagLayout | None:
    """Return the layout of labels that are lists of 0 and 1, or the rows of such a matrix; or else None."""
    return flag_layout([row for row in _rows(values) if row is not None])


def _rows(values: Any) -> list[Any]:
    """Return the rows of a matrix or a column of lists, with None for an unlabelled one; or else no rows."""
    if sparse.issparse(values):
        values = values.toarray()
    if len(getattr(values, "shape", ())) == 2:
        values = np.asarray(values)
    if isinstance(values, str | Mapping) or not isinstance(values, Collection) or getattr(values, "shape", 1) == ():
        return []

    def row(value: Any) -> list[Any] | None:
        items = list(value) if isinstance(value, list | tuple | np.ndarray) else [value]
        is_gap = bool(items) and all(
            isinstance(item, Hashable) and _plain(item, "labels") in (None, -1) for item in items
        )
        return None if is_gap else [item.item() if isinstance(item, np.generic) else item for item in items]

    return list(map(row, values)) if any(isinstance(value, list | np.ndarray) for value in values) else []


def _flagged_places(values: Any) -> list[list[int] | None]:
    return [row and np.flatnonzero(row).tolist() for row in _rows(values)]


def in_layout(labels: Sequence[Any], flags: TagLayout | None) -> NDArray[Any]:
    """Return the `labels` as an array. With `flags`, each list of tags becomes a list of 0 and 1."""
    if flags is None:
        return label_array(labels)
    places = range(flags.width)
    return label_array(
        [None if tags is None else [flags.yes if i in tags else flags.no for i in places] for tags in labels]
    )


def parents_of(parents: Any, classes: Iterable[Any]) -> dict[Any, Any]:
    """Check a mapping from classes to their parents, and return it in the spellings of the `classes`."""
    if not isinstance(parents, Mapping | None):
        raise InputError(f"Give `parents` as {{class: parent}}, not as a {type(parents).__name__}.")
    names = column(list(parents or ()), "classes")
    themes = column(list((parents or {}).values()), "parents")
    spelled = common_spellings([*names, *themes], classes)
    pairs = zip(names, themes, strict=True)
    found = {in_spelling(name, spelled): in_spelling(theme, spelled) for name, theme in pairs if theme is not None}
    check_two_levels(found)
    return found


def common_spellings(labels: Iterable[Any], stored: Iterable[Any] = ()) -> dict[str, str]:
    """Choose one spelling for each class among the strings in `labels`, as a corpus does for "Top up" and "top-up".

    It is that of a `stored` class, or else the commonest. A label may be a list of tags.
    """
    names = chain.from_iterable(label if isinstance(label, list) else [label] for label in labels)
    counts = Counter(name for name in names if isinstance(name, str))
    return spellings(counts, [name for name in stored if isinstance(name, str)])


def in_spelling(label: Any, spelled: Mapping[str, str]) -> Any:
    """Return a label, or a list of tags, with the spellings that `common_spellings` chose."""
    if isinstance(label, list):
        return list(dict.fromkeys(spelled.get(tag, tag) for tag in label))
    return spelled.get(label, label)


def as_classes(labels: Sequence[Any], classes: Iterable[Any]) -> list[Any]:
    """Return true labels in the spellings of the fitted `classes`, so that they compare with predictions."""
    spelled = common_spellings(labels, classes)
    return [in_spelling(label, spelled) for label in labels]


def text_column(data: Any) -> list[str]:
    """Return the texts in `data` as strings, with "" for a missing one. Of several columns, `text` is taken."""
    names = list(getattr(data, "columns", ()))
    if len(names) > 1:
        data = _named(data, "text", names)
    values = column(data, "texts")
    if not any(isinstance(value, str) for value in values) or any(isinstance(value, bytes) for value in values):
        wrong = [value for value in values if value is not None and not isinstance(value, str)]
        if wrong:
            raise InputError(f"The texts must be strings, not {some(wrong)}. gssl counts their words itself.")
    return ["" if value is None else str(value) for value in values]


def link_groups(links: Any, data: Any, n_texts: int) -> dict[str, sparse.csr_array]:
    """Return each link's sparse matrix (texts, groups), by its name.

    `links` is a mapping from a name to a value for each of the `n_texts`, or the names of columns in `data`.
    """
    if not isinstance(links, Mapping):
        names = [links] if isinstance(links, str) else list(() if links is None else links)
        links = {name: _named(data, name, list(getattr(data, "columns", ()))) for name in names}
    groups = {}
    for name, given in links.items():
        values = column(given, f"values of the link {name!r}", lists=True)
        if len(values) != n_texts:
            raise InputError(f"There are {n_texts} texts but {len(values)} values of the link {name!r}.")
        groups[str(name)] = memberships(values)[1]
    return groups


def described_classes(classes: Any) -> dict[Any, str]:
    """Return the words that stand for each class. `classes` is None, names, or a mapping to descriptions."""
    return {name: class_words(str(name), text) for name, text in descriptions_of(classes).items()}


def descriptions_of(classes: Any) -> dict[Any, str]:
    """Return each class's description, or "". `classes` is None, names, or a mapping to descriptions."""
    if classes is None:
        return {}
    names = column(list(classes) if isinstance(classes, Mapping | Set) else classes, "classes")
    descriptions = (
        column(list(classes.values()), "descriptions") if isinstance(classes, Mapping) else [None] * len(names)
    )
    if not all(isinstance(text, str | None) for text in descriptions):
        raise InputError("Give `classes` as names, or as a mapping from each name to a description in one string.")
    if None in names or NONE in map(with_none_spelled, names):
        raise InputError(f"Each of `classes` needs a name, other than {NONE}.")
    return {name: text or "" for name, text in zip(names, descriptions, strict=True)}


def _named(table: Any, name: str, names: list[Any]) -> Any:
    if name not in names:
        found = f"It has: {some(names, 20)}." if names else "Give the texts as a DataFrame that has it."
        raise InputError(f"The input has no column {name!r}. {found}")
    return table[name]


def label_array(labels: Sequence[Any]) -> NDArray[Any]:
    """Return `labels` as an array of objects, or in numpy's own type if they are numbers of one type. scikit-learn's
    metrics need that.
    """
    kinds = set(map(type, labels))
    if kinds in ({float}, {bool}) or (kinds == {int} and max(map(abs, labels)) < 2**63):
        return np.array(labels)
    return np.fromiter(labels, object, len(labels))

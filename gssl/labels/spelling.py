"""The spellings of a class's name: those that mean one class, and those that may be slips."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache
from itertools import chain
from unicodedata import normalize

import regex

from gssl.errors import InputError, some
from gssl.labels.label import Label, label_of
from gssl.limits import MAX_CLASSES, NONE
from gssl.progress import note

LEAST_LETTERS = 4  # in a shorter name, one letter more or less is another name
RARE = 2  # labels; a class with more was hardly mistyped each time

_JOINS = regex.compile(r"(?<=[\p{L}\p{M}])[ _\p{Pd}]+(?=\p{L})")
_FULL_STOP = regex.compile(r"(?<=[\p{L}\p{M}])[.。]$")
_OTHER_WIDTHS = re.compile("[\uff01-\uffee]+")  # full-width Latin letters, and half-width kana
_HUMPS = regex.compile(r"_|(?<=\p{Ll}{2})(?:[./]|(?=\p{Lu}))(?=\p{L})")
_WHOLE_NUMBER = re.compile(r"^([+-]?[0-9]+)\.0$")  # as pandas writes a column of integers with gaps


@lru_cache(maxsize=10_000)
def class_key(name: str) -> str:
    """Return a string that is equal for all spellings of one class.

    Those differ only in letter case and width, in spaces, hyphens and underscores between letters, in a full stop
    after the last letter, or in a final .0.
    """
    usual_width = _OTHER_WIDTHS.sub(lambda letters: normalize("NFKC", letters[0]), name)
    plain = " ".join(normalize("NFC", usual_width).casefold().split())
    plain = _JOINS.sub("", _FULL_STOP.sub("", plain))
    return _WHOLE_NUMBER.sub(r"\1", plain)


def label_key(label: Label) -> frozenset[str]:
    """Return a value that is equal for all spellings of one label."""
    return frozenset(map(class_key, label))


def class_words(name: str, description: str | None) -> str:
    """Return what is known of a class without labels. card_arrival and cardArrival become two words."""
    return ": ".join(filter(None, [_HUMPS.sub(" ", name), description]))


def class_counts(labels: Iterable[Label]) -> Counter[str]:
    """Count the labels that have each class."""
    return Counter(chain.from_iterable(labels))


def spellings(counts: Mapping[str, int], stored: Iterable[str] = ()) -> dict[str, str]:
    """Choose a spelling for each name in `counts`: the first `stored` one of its class, or else the commonest."""
    commonest_first = sorted(counts, key=lambda name: (-counts[name], name))
    chosen: dict[str, str] = {}
    for name in [NONE, *stored, *commonest_first]:
        chosen.setdefault(class_key(name), name)
    return {name: chosen[class_key(name)] for name in counts}


def respelled(label: Label, spelled: Mapping[str, str]) -> Label:
    """Return the label with the spellings that `spellings` chose."""
    return label and label_of(spelled[name] for name in label)


def note_spellings(spelled: Mapping[str, str]) -> None:
    """Tell the user which of the names that they typed were stored otherwise."""
    if other := {typed: stored for typed, stored in spelled.items() if typed != stored}:
        note(f"Read the label{'s' * (len(other) > 1)} {some(other)} as {some(other.values())}.")


def check_class_count(names: Collection[str]) -> None:
    """Refuse more classes than gssl can learn. So many are most often a column of ids or of texts."""
    if len(names) - (NONE in names) > MAX_CLASSES:
        raise InputError(
            f"There are more than {MAX_CLASSES:,} different labels, such as {some(sorted(names), 3)}; the limit is "
            f"{MAX_CLASSES:,} classes. Check that the label column holds classes, or merge some."
        )


def near_misses(new: Counter[str], stored: Counter[str]) -> dict[str, str]:
    """Map each new class that is one typing error away from a stored or a commoner class to that class."""
    counts = stored + new
    by_remnant = defaultdict(list)
    for name in {*stored, *new}:
        for remnant in _remnants(name):
            by_remnant[remnant].append(name)
    found = {}
    for name in sorted(new.keys() - stored.keys()):
        alike = {other for remnant in _remnants(name) for other in by_remnant[remnant]} - {name}
        likelier = [
            other
            for other in sorted(alike)
            if (other in stored or counts[other] > max(new[name], RARE) * (1 if new[name] <= RARE else 4))
            and re.findall(r"\d+", other) == re.findall(r"\d+", name)
        ]
        if likelier:
            found[name] = max(likelier, key=counts.__getitem__)
    return found


def _remnants(name: str) -> set[str]:
    """Two names share one if a letter was left out, added, replaced, or swapped with its neighbour."""
    key = class_key(name)
    return {key, *(key[:i] + key[i + 1 :] for i in range(len(key)))} if len(key) >= LEAST_LETTERS else set()

"""The spellings of a class's name: those that mean one class, and those that may be slips."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from itertools import chain
from unicodedata import normalize

import regex

from gssl.checks import MAX_CLASSES, NONE
from gssl.errors import InputError, some
from gssl.progress import note
from gssl.text.tags import JOINT, joined, parts

LEAST_LETTERS = 4  # in a shorter name, one letter more or less is another name
RARE = 2  # labels; a class with more was hardly mistyped each time

_JOINS = regex.compile(r"(?<=[\p{L}\p{M}])[ _\p{Pd}]+(?=\p{L})")
_HUMPS = regex.compile(r"_|(?<=\p{Ll}{2})(?:[./]|(?=\p{Lu}))(?=\p{L})")
_WHOLE_NUMBER = re.compile(r"^([+-]?[0-9]+)\.0$")  # as pandas writes a column of integers with gaps


def class_key(name: str) -> str:
    """Equal for names that differ only in case, in spaces, hyphens and underscores between letters, or a final .0."""
    if JOINT in name:
        return joined(map(class_key, parts(name)))
    plain = " ".join(normalize("NFC", name).casefold().split())
    return _WHOLE_NUMBER.sub(r"\1", _JOINS.sub("", plain))


def class_words(name: str, description: str | None) -> str:
    """What is known of a class without labels. card_arrival and cardArrival become two words."""
    return ": ".join(filter(None, [_HUMPS.sub(" ", name), description]))


def class_counts(labels: Mapping[str, int]) -> Counter[str]:
    """A label of several tags counts for each."""
    counts: Counter[str] = Counter()
    for label, count in labels.items():
        counts.update(dict.fromkeys(parts(label), count))
    return counts


def spellings(labels: Mapping[str, int], stored: Iterable[str] = ()) -> dict[str, str]:
    """Each label, with its classes as the first `stored` one of their key, or else in their commonest spellings."""
    chosen: dict[str, str] = {}
    counts = class_counts(labels)
    for name in [
        NONE,
        *chain.from_iterable(map(parts, stored)),
        *sorted(counts, key=lambda name: (-counts[name], name)),
    ]:
        chosen.setdefault(class_key(name), name)
    return {label: joined(chosen[class_key(name)] for name in parts(label)) for label in labels}


def note_spellings(spelled: Mapping[str, str | None]) -> None:
    other: dict[str, str] = {}
    for typed, label in spelled.items():
        by_key = {class_key(name): name for name in parts(label)}
        other |= {name: stored for name in parts(typed) if (stored := by_key.get(class_key(name), name)) != name}
    if other:
        note(f"Read the label{'s' * (len(other) > 1)} {some(other)} as {some(other.values())}.")


def check_class_count(names: Collection[str]) -> None:
    if len(names) - (NONE in names) > MAX_CLASSES:
        raise InputError(
            f"There are more than {MAX_CLASSES:,} different labels, such as {some(sorted(names), 3)}; the limit is "
            f"{MAX_CLASSES:,} classes. Check that the label column holds classes, or merge some."
        )


def near_misses(new: Counter[str], stored: Counter[str]) -> dict[str, str]:
    """The new classes that are one slip of the finger from a stored or a commoner one, with that one."""
    counts, by_remnant = stored + new, defaultdict(list)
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

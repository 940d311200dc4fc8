"""The words that are most typical of each class. cypher/queries/typical-words.cypher ranks alike."""

from collections.abc import Collection, Iterable

import numpy as np

from gssl.arrays import Floats, Places
from gssl.model.results import Label, Word


def typical_places(classes: Places, confidence: Floats, counts: Places, top: int) -> dict[int, dict[int, float]]:
    """By class number, its heaviest words' places with their weights. A word with a negative number is left out.

    A word weighs its confidence above chance, times the logarithm of its count: confidence alone would put first the
    words that were seen once.
    """
    present = np.unique(classes[classes >= 0])
    weights = np.maximum(confidence - 1 / max(len(present), 2), 1e-6) * np.log(2 + counts)
    order = np.lexsort((-weights, classes))
    members = np.split(order, np.searchsorted(classes[order], present))[1:]
    return {
        number: {place: float(weights[place]) for place in places[:top].tolist()}
        for number, places in zip(present.tolist(), members, strict=True)
    }


def typical_words(words: Iterable[Word], left_out: Collection[str], top: int) -> dict[Label, dict[Word, float]]:
    """The same by label, for words that were read back."""
    kept = [word for word in words if word.label is not None and word.word not in left_out]
    labels = list(dict.fromkeys(word.label for word in kept))
    numbers = {label: number for number, label in enumerate(labels)}
    columns = ([numbers[word.label] for word in kept], [word.confidence or 1 for word in kept], [w.count for w in kept])
    classes, confidence, counts = map(np.array, columns)
    return {
        labels[number]: {kept[place]: weight for place, weight in weights.items()}
        for number, weights in typical_places(classes, confidence, counts, top).items()
    }

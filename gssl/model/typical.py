"""The words that say what a class or a group of documents is about."""

import re
from collections.abc import Collection, Iterable, Sequence
from itertools import compress

import numpy as np
from scipy import sparse

from gssl.arrays import TINY, Floats, Places, holders, presence
from gssl.features import Features
from gssl.features.terms import Terms, word_pairs
from gssl.model.results import Label, Word

EXAMPLES = 2
EXCERPT = 180  # characters

# A number, a single letter, or one letter again and again, like the "xxxx" that stands in for a name.
_MEANINGLESS = re.compile(r"[0-9].*|[a-z]|xx|([a-z])\1\1+")


def can_name_a_subject(word: str, stop_words: Collection[str]) -> bool:
    """Say whether a word may be listed as typical: it is no stop word, number, single letter or mask."""
    return word not in stop_words and not _MEANINGLESS.fullmatch(word)


def typical_places(classes: Places, confidence: Floats, counts: Places, top: int) -> dict[int, dict[int, float]]:
    """Return, by class number, the places and weights of its `top` most typical words.

    `classes` has each word's class number; a word with a negative one is left out. A word weighs its confidence above
    chance to the power 1.5, times the root of its uses after the first. Confidence alone would put first the rare
    words, such as people's names. cypher/queries/typical-words.cypher ranks alike.
    """
    present = np.unique(classes[classes >= 0])
    weights = np.maximum(confidence - 1 / max(len(present), 2), 1e-6) ** 1.5 * np.sqrt((counts - 1).clip(1e-6))
    order = np.lexsort((-weights, classes))
    members = np.split(order, np.searchsorted(classes[order], present))[1:]
    return {
        number: {place: float(weights[place]) for place in places[:top].tolist()}
        for number, places in zip(present.tolist(), members, strict=True)
    }


def typical_words(words: Iterable[Word], left_out: Collection[str], top: int) -> dict[Label, dict[Word, float]]:
    """Return, by label, the `top` most typical of the stored `words` with the weights of `typical_places`."""
    kept = [word for word in words if word.label is not None and can_name_a_subject(word.word, left_out)]
    labels = list(dict.fromkeys(word.label for word in kept))
    numbers = {label: number for number, label in enumerate(labels)}
    classes = np.array([numbers[word.label] for word in kept])
    confidence = np.array([word.confidence or 1 for word in kept])
    counts = np.array([word.count for word in kept])
    return {
        labels[number]: {kept[place]: weight for place, weight in weights.items()}
        for number, weights in typical_places(classes, confidence, counts, top).items()
    }


def subject_words(features: Features, least_pair_documents: int | None = None) -> Terms:
    """Return the shared words that can name a subject.

    With `least_pair_documents`, the pairs of such words that so many documents have are added.
    """
    words = features.blocks.words
    counts = features.counts

    kept = holders(counts) > 1
    kept[kept] = [can_name_a_subject(word, features.stop_words) for word in compress(words, kept.tolist())]
    found = Terms(list(compress(words, kept.tolist())), presence(counts[:, kept]))
    if least_pair_documents is None:
        return found
    pairs = word_pairs(features.tokens, least_pair_documents, kept)
    return Terms(found.names + pairs.names, sparse.hstack([found.rows, pairs.rows], "csr"))


def telling_terms(terms: Terms, mass: Floats, groups: Sequence[Places], top: int) -> list[list[str]]:
    """Return the terms that best tell each group of documents from the corpus. No word is listed twice for one.

    A term weighs the share of the group that has it, times the logarithm of its lift. `mass` weighs the documents.
    """
    everywhere = mass @ terms.rows / (mass.sum() + 1)
    is_pair = np.array([" " in name for name in terms.names], bool)
    found = []
    for places in groups:
        inside = mass[places] @ terms.rows[places] / (mass[places].sum() + TINY)
        # A pair is never more frequent than its words, so it needs a start to stand for them.
        scores = inside * np.log(inside / everywhere + TINY) * (1 + 0.5 * is_pair)
        words: list[str] = []
        for i in np.argsort(-scores, kind="stable")[: 5 * top].tolist():
            if scores[i] > 0 and set(terms.names[i].split()).isdisjoint(" ".join(words).split()):
                words.append(terms.names[i])
        found.append(words[:top])
    return found


def typical_texts(features: Features, probabilities: Floats) -> list[str]:
    """Return the starts of a few different texts that are surely of a class, by its (documents,) `probabilities`."""
    typical = probabilities * (features.graph @ probabilities)
    best = [i for i in np.argsort(-typical, kind="stable")[: 10 * EXAMPLES].tolist() if probabilities[i] > 0.5]
    lines = dict.fromkeys(" ".join(features.texts[i][: 4 * EXCERPT].split()) for i in best)
    return [line if len(line) <= EXCERPT else f"{line[: EXCERPT - 1]}…" for line in filter(None, lines)][:EXAMPLES]

"""Why a document has its label: the words and the labelled documents that weighed most. It works for any method."""

from collections import Counter
from collections.abc import Sequence
from typing import TypeVar

import numpy as np

from gssl.arrays import Floats, row_sums, shares, spread
from gssl.features import Features, terms
from gssl.methods.base import Labels
from gssl.model.imitation import imitate_classes, imitate_tags
from gssl.model.predictor import Predictor
from gssl.model.telling import TellingStopWords
from gssl.text import Analyzer

T = TypeVar("T")


def word_odds(
    features: Features, labels: Labels, probabilities: Floats, document: int, rivals: list[int]
) -> tuple[list[str], Floats]:
    """Return the document's words that mean something, and their log odds for one class over another.

    `rivals` has the numbers of the two classes. A stop word must be evidence in this corpus. Unless no other word
    speaks for the first class, it must also be typical of one of the two.
    """
    pair = probabilities[:, rivals]
    # Only the documents of these two classes say what tells them apart.
    pair = shares(pair) * (row_sums(pair) >= probabilities.max(axis=1, keepdims=True))
    predictor = imitate_classes(features, labels.observed, pair, for_reasons=True)
    odds = _odds_by_word(predictor, features.body(document), [1, -1])
    stops = features.stop_words
    telling = TellingStopWords.find(features, labels.observed, probabilities)
    has_reason = any(weight > 0 for word, weight in odds.items() if word not in stops)
    listed = {features.words.names[i] for i in (telling.typical_of(rivals) if has_reason else telling.places)}
    words = [word for word in odds if word not in stops or word in listed]
    return words, np.array([odds[word] for word in words])


def tag_odds(
    features: Features, labels: Labels, probabilities: Floats, document: int, tags: list[int]
) -> list[dict[str, float]]:
    """Return, for each of the `tags`, the log odds of the document's words. Only a heavy stop word counts."""
    reached = np.column_stack([probabilities[:, tags], probabilities[:, -1]])
    predictor = imitate_tags(features, labels.observed, reached, np.zeros(len(tags) + 1), for_reasons=True)
    stops = features.stop_words
    found = []
    for direction in np.eye(len(tags) + 1)[:-1].tolist():
        odds = _odds_by_word(predictor, features.body(document), direction)
        most = max((weight for word, weight in odds.items() if word not in stops), default=0)
        found.append({word: weight for word, weight in odds.items() if word not in stops or weight > max(most, 0) / 2})
    return found


def _odds_by_word(predictor: Predictor, text: str, direction: Sequence[float]) -> dict[str, float]:
    """Each word has the odds of its terms. Words that have a term in common share its odds."""
    row = predictor.read(predictor.reading.tokens([text]))
    odds = row.data * (predictor.words[row.indices] @ direction)
    by_term = dict(zip((predictor.names[i] for i in row.indices), odds.tolist(), strict=True))
    spelled = {word: terms.of_word(word) for word in sorted(set(Analyzer(predictor.reading.settings).lemmas(text)))}
    owners = Counter(term for parts in spelled.values() for term in parts)
    return {word: sum(by_term.get(term, 0) / owners[term] for term in parts) for word, parts in spelled.items()}


def influence(features: Features, labels: Labels, document: int) -> Floats:
    """(documents,) each labelled one's share of all that reaches `document`, along neighbours and through words."""
    start = np.zeros(len(features), np.float32)
    start[document] = 1
    walked = spread(features.graph, start, features.recipe.walk_share, features.recipe.walk_steps)
    shared = features.topical @ (start @ features.topical)
    ways = np.stack([walked, shared])
    ways[:, document] = 0
    return shares(shares(ways).sum(axis=0) * labels.observed)


def heaviest(items: Sequence[T], weights: Floats, top: int) -> list[tuple[T, float]]:
    """Return the `top` items that have the highest positive weights, each with its weight."""
    return [(items[i], float(weights[i])) for i in np.argsort(-weights, kind="stable")[:top] if weights[i] > 0]

"""From a class's name and description to documents that stand for it, until it has labels."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from os.path import commonprefix
from typing import Any

import numpy as np
from scipy import sparse

from gssl.arrays import TINY, Floats, Mask, holders, row_sums, spread, total, unit
from gssl.errors import some
from gssl.features import Features, terms
from gssl.features.embedding import vectors_of_new
from gssl.methods.base import Labels
from gssl.methods.naive_bayes import log_shares
from gssl.model.settings import LearningSettings
from gssl.text import Analyzer

CELLS = 20_000_000  # documents times names; a larger corpus is sampled
LEAST_DOCUMENTS = 20


def with_hints(labels: Labels, features: Features, settings: LearningSettings) -> Labels:
    """Return the labels with hints: for each class that was named by itself, the documents that stand for its words.

    Hints depend on no label, so that a held-out one stays hidden.
    """
    if not (labels.declared and settings.abilities.learns_names):
        return labels
    analyzer = Analyzer(features.settings)
    stops = features.stop_words
    owners = [label for label, wordings in labels.declared.items() for _ in wordings]
    texts = [text for wordings in labels.declared.values() for text in wordings]
    words = list(map(analyzer.lemmas, texts))
    # A name such as "other" or "2" says nothing of its documents.
    telling = [
        name for name, some in enumerate(words) if any(word not in stops and not word.isdigit() for word in some)
    ]
    if not telling:
        return labels
    chosen = np.arange(len(features))
    if len(features) * len(telling) > CELLS:
        chosen = np.sort(features.sample[: CELLS // len(telling)])
        features = features.only(chosen)
    direct = _direct(features, [words[name] for name in telling])
    embedding = settings.embedding if callable(settings.embedding) else features.model_name
    vectors = vectors_of_new(embedding, [texts[name] for name in telling])
    scores, says = _scores(features, direct, vectors)
    # Only names that stand for all classes divide the whole corpus among them.
    subjects = len(texts) + len(set(labels.named) - set(owners))
    rivals = not (labels.tags or settings.partial) and 1 < says.sum() == subjects
    recipe = features.recipe
    by_words_alone = vectors is None and not rivals
    winners = np.where(says, scores, -np.inf).argmax(axis=1)
    hints = sparse.dok_array(labels.documents.shape)
    for number in np.flatnonzero(says).tolist():
        column = scores[:, number] - rivals * row_sums(scores).ravel() / says.sum()
        is_candidate = (winners == number) | labels.tags
        if by_words_alone:
            is_candidate &= direct[:, number] > 0
        candidates = np.flatnonzero(is_candidate) if is_candidate.any() else column.argmax()[None]
        ranked = candidates[np.argsort(-column[candidates], kind="stable")]
        # A name that need not win its documents takes those that stand out, and of the others the best few.
        count = max(np.count_nonzero(column[ranked] > recipe.name_deviations), min(LEAST_DOCUMENTS, len(ranked) // 2))
        best = ranked[: max(3, round(recipe.name_share * len(ranked)) if rivals else count)]
        # The very best alone would show too little of a class.
        found = best[np.linspace(0, len(best), min(recipe.name_documents, len(best)), endpoint=False, dtype=int)]
        hints[chosen[found], labels.classes.index(owners[telling[number]])] = recipe.name_worth / len(found)
    return replace(labels, hints=hints.tocsr())


def idle_advice(classes: Sequence[Any]) -> str:
    """Return the note for classes that nothing leads to."""
    return (
        f"Nothing leads to {some(classes)} yet, so no document gets that. Describe it in words that the texts use, or "
        "label a few of its documents. If it means all the rest, leave it out and use --partial."
    )


def _direct(features: Features, names: Sequence[list[str]]) -> Floats:
    """(documents, names) how much of each name a document holds, with its words in any form."""
    vocabulary, rows = features.words
    letters = features.recipe.stem_letters
    by_term = rows.tocsc()
    found = np.zeros((len(features), len(names)), np.float32)
    by_start = defaultdict(list)
    for place, word in enumerate(vocabulary):
        by_start[word[:letters]].append(place)
    counts = holders(rows)
    for number, words in enumerate(names):
        squares = TINY
        for term in dict.fromkeys(term for word in words for term in terms.of_word(word)):
            kinship = np.array([_kinship(term, vocabulary[place]) for place in by_start[term[:letters]]])
            if not (forms := np.compress(kinship > 0, by_start[term[:letters]]).astype(np.intp)).size:
                continue
            kinship = kinship[kinship > 0]
            uses = (by_term[:, forms] @ sparse.diags_array(kinship)).max(axis=1).toarray()
            weight = np.average(features.word_weights[forms], weights=counts[forms] * kinship + TINY) + 0.01
            square = weight**2 * np.log((len(features) + 2) / (np.count_nonzero(uses) + 1))
            found[:, number] += square * uses
            squares += square
        found[:, number] /= np.sqrt(squares)
    return found / np.sqrt(np.diff(rows.indptr) + 5, dtype=np.float32)[:, None]


def _kinship(word: str, other: str) -> float:
    """The share of the longer one with which both begin, if that is most of them: "atheist" is a form of "atheism"."""
    shared = len(commonprefix([word, other]))  # noqa: PTH207
    shorter, longer = sorted([len(word), len(other)])
    return shared / longer if shared >= max(0.6 * shorter, 0.5 * longer) else 0


def _scores(features: Features, direct: Floats, vectors: Floats | None) -> tuple[Floats, Mask]:
    """(documents, names) in deviations, and which names say anything."""
    recipe = features.recipe
    is_held = direct.sum(axis=0) > 0

    def by_name(scores: Floats) -> Floats:
        return (scores - scores.mean(axis=0)) / (scores.std(axis=0) + 1e-6)

    def by_all(scores: Floats) -> Floats:
        return (scores - scores.mean()) / (scores.std() + 1e-6)

    counts = features.topical.T @ np.column_stack([np.square(direct), features.mass])
    lifts = log_shares(counts)
    lifts = lifts[:, :-1] - (lifts[:, :-1].mean(axis=1, keepdims=True) if len(is_held) > 1 else lifts[:, -1:])
    views = [
        by_all(direct),
        by_name(spread(features.graph, direct, *recipe.name_walk)),
        by_all(features.topics @ unit((direct - direct.mean(axis=0)).T @ features.topics).T),
        by_name(features.topical @ lifts),
    ]
    scores = total(weight * view for weight, view in zip(recipe.name_views, views, strict=True)) * is_held
    if vectors is None or features.meanings is None:
        return by_all(scores), is_held
    vectors = unit(vectors - vectors.mean(axis=0)) if len(vectors) > 2 else vectors
    by_meaning = spread(features.graph, features.meanings @ vectors.T, share=0.5, steps=1)
    return by_all(scores + recipe.name_embedding * by_all(by_meaning)), np.ones_like(is_held)

"""Ways from some documents' classes to others': through seed words and names, shared words and linked columns."""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from gssl.arrays import TINY, Floats, Mask, holders, presence, row_sums, scaled, shares
from gssl.features import Features
from gssl.methods.base import Labels


def examples(features: Features, labels: Labels) -> sparse.coo_array:
    """(documents, classes) 1 for a label, and less for each document that stands for a seed word or a class's name."""
    given, seeds, counts = labels.documents.tocoo(), labels.words.tocoo(), features.weighted.DF
    entries, lengths = [(given.row, given.col, given.data)], np.diff(counts.indptr)
    word_counts = counts[:, seeds.row]
    if features.shortened:  # the user asked for the word, so it counts in signatures if no body has it
        word_counts = word_counts + scaled(features.blocks.DF[:, seeds.row], holders(word_counts) == 0)
    seed_counts = sparse.hstack([word_counts, features.phrase_counts(list(labels.phrases))])
    for label, uses in zip([*seeds.col, *labels.phrases.values()], seed_counts.T.tocsr(), strict=True):
        documents = uses.indices[np.argsort(-uses.data / lengths[uses.indices].clip(1), kind="stable")]
        documents = documents[~labels.observed[documents]][: features.recipe.seed_documents]
        weight = min(1, features.recipe.seed_worth / max(len(documents), 1))
        entries.append((documents, np.full(len(documents), label), np.full(len(documents), weight)))
    if labels.hints is not None:
        hints, worth = labels.hints.tocoo(), features.recipe.name_worth
        fading = (worth / (worth + labels.documents.sum(axis=0))) ** features.recipe.name_fading
        # The labels of a merged class may all be of one of its parts, and then say nothing of the others.
        fading[[len(labels.declared.get(label, ())) > 1 for label in labels.classes]] = 1
        is_open = ~labels.observed[hints.row]
        entries.append((hints.row[is_open], hints.col[is_open], (hints.data * fading[hints.col])[is_open]))
    rows, classes, weights = map(np.concatenate, zip(*entries, strict=True))
    found = sparse.coo_array((weights.astype(np.float32), (rows, classes)), shape=given.shape)
    found.sum_duplicates()
    return found


def log_shares(counts: Floats) -> Floats:
    """(terms, classes) naive Bayes weights: the log of a term's share in each class, smoothed toward its mean share."""
    return _logs(_smoothed(counts, np.ones(len(counts), np.float32) @ counts))


def by_shared_words(rows: sparse.csr_array) -> Callable[[Floats], Floats]:
    """From masses to rows @ log_shares(rows.T @ masses). The smoothing is linear, and the masses are fewer."""
    lengths = rows.sum(axis=1)
    return lambda masses: rows @ _logs(rows.T @ _smoothed(masses, lengths @ masses))


def _smoothed(values: Floats, totals: Floats) -> Floats:
    values = values / (totals + TINY)
    values += row_sums(values) * (0.5 / len(totals))
    return values


def _logs(term_shares: Floats) -> Floats:
    term_shares += 0.1 / max(len(term_shares), 1)
    return np.log(term_shares, out=term_shares)


def through_groups(members: sparse.csr_array, probabilities: Floats) -> tuple[Floats, Mask]:
    """What the other documents of an author, thread or journal are about: log(r N / p + 1 - r), and where N > 0.

    `members` is (documents, groups). N (documents, classes) sums the probabilities of a document's fellow members, and
    p is the classes' sizes. r is how much more often members agree than strangers, so a useless column scores near 0.
    """
    members = members.astype(np.float32)
    others = members @ (members.T @ probabilities) - members.sum(axis=1)[:, None] * probabilities
    others[others < 1e-4] = 0  # rounding
    sizes = shares(probabilities.sum(axis=0, keepdims=True) + 1)[0]
    paired = (row_sums(others) * row_sums(probabilities)).ravel() > 0
    own, chance = probabilities[paired], paired.sum() * (sizes @ sizes)
    with_others, with_itself = np.vdot(own, shares(others[paired])) - chance, np.vdot(own, own) - chance
    # Until there are pairs to count, the column is trusted halfway.
    trust = float(np.clip((with_others + 0.5) / (max(with_itself, 0) + 1 + TINY), 0.02, 0.9))
    scores = np.log(trust * others / sizes + (1 - trust))
    return scores - row_sums(scores) / len(sizes), others > 0


def relevance(rows: sparse.csr_array, members: Floats, weights: Floats, least: float) -> Floats:
    """(terms, tags) `least` plus the correlation between having the term and having the tag, where that is positive.

    Under these scales, a row has length 1 on average.
    """
    held, size = presence(rows), weights.sum()
    both, terms, tags = held.T @ (weights[:, None] * members), (weights @ held)[:, None], weights @ members
    scales = (both * size - terms * tags) / np.sqrt(terms * (size - terms + 1) * tags * (size - tags).clip(0) + 1e-6)
    scales = scales.clip(0) + least
    return (scales / np.sqrt((weights @ rows.power(2)) @ np.square(scales) / (size + TINY) + TINY)).astype(np.float32)

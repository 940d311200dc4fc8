"""The documents that a class is learned from: its labelled or answered ones, and those that stand for its words."""

import numpy as np
from scipy import sparse

from gssl.arrays import Floats, Places, holders, scaled
from gssl.features import Features
from gssl.methods.base import Labels

Entries = tuple[Places, Places, Floats]  # documents, their classes, and their weights


def examples(features: Features, labels: Labels) -> sparse.coo_array:
    """Return (documents, classes) weights: 1 for a person's label, and less for any other kind of example."""
    given = labels.documents.tocoo()
    worth = given.data if labels.worth is None else labels.worth[given.row]
    entries = [(given.row, given.col, worth), *_of_seeds(features, labels)]
    if labels.answers is not None:
        answers = labels.answers.tocoo()
        stands = labels.is_answered[answers.row]
        entries.append((answers.row[stands], answers.col[stands], np.full(stands.sum(), features.recipe.answer_worth)))
    if labels.hints is not None:
        entries.append(_of_names(features, labels, labels.hints.tocoo()))
    rows, classes, weights = map(np.concatenate, zip(*entries, strict=True))
    found = sparse.coo_array((weights.astype(np.float32), (rows, classes)), shape=given.shape)
    found.sum_duplicates()
    return found


def _of_seeds(features: Features, labels: Labels) -> list[Entries]:
    """Each seed word or phrase is represented by the unlabelled documents in which it is most prominent."""
    recipe = features.recipe
    seeds = labels.words.tocoo()
    counts = features.weighted.DF
    lengths = np.diff(counts.indptr)
    word_counts = counts[:, seeds.row]
    if (is_absent := holders(word_counts) == 0).any():  # the user asked for it, so it counts even in signatures
        word_counts = word_counts + scaled(features.blocks.DF[:, seeds.row], is_absent)
    seed_counts = sparse.hstack([word_counts, features.phrase_counts(list(labels.phrases))])

    entries = []
    for label, uses in zip([*seeds.col, *labels.phrases.values()], seed_counts.T.tocsr(), strict=True):
        prominence = uses.data / lengths[uses.indices].clip(1)
        documents = uses.indices[np.argsort(-prominence, kind="stable")]
        documents = documents[~labels.observed[documents]][: recipe.seed_documents]
        weight = min(1, recipe.seed_worth / max(len(documents), 1))
        entries.append((documents, np.full(len(documents), label), np.full(len(documents), weight)))
    return entries


def _of_names(features: Features, labels: Labels, hints: sparse.coo_array) -> Entries:
    """A name's documents fade as its class gets labels."""
    recipe = features.recipe
    fading = (recipe.name_worth / (recipe.name_worth + labels.documents.sum(axis=0))) ** recipe.name_fading
    # The labels of a merged class may all be of one of its parts, and then say nothing of the others.
    fading[[len(labels.declared.get(label, ())) > 1 for label in labels.classes]] = 1
    is_open = ~labels.observed[hints.row]
    return hints.row[is_open], hints.col[is_open], (hints.data * fading[hints.col])[is_open]

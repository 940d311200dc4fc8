"""The words' classes, from those of their documents, where a method gives none of its own."""

import numpy as np

from gssl.arrays import TINY, Floats, presence, row_sums, shares
from gssl.features import Features
from gssl.methods.base import Labels, with_given
from gssl.model.decision import telling_columns
from gssl.model.imitation import WINNER_POWER
from gssl.model.scoring import columns_in_use, widened

AVERAGE_DOCUMENTS = 10
LEAST_BODY_SHARE = 0.25  # of a word's uses; with fewer it is a word of signatures and quotes, and gets no class


def word_scores(features: Features, labels: Labels, documents: Floats) -> Floats:
    """Return (words, outcomes) probabilities from the (documents, outcomes) ones. A seed word is certain."""
    if not documents.any():
        return np.zeros((labels.words.shape[0], documents.shape[1]), np.float32)
    columns = columns_in_use(labels)
    outcomes = documents.shape[1]
    used = documents if len(columns) == outcomes else documents[:, columns]
    words = (_closest_tags if labels.tags else _classes)(features, used)
    if features.shortened:
        words[features.counts.sum(axis=0) < LEAST_BODY_SHARE * features.blocks.DF.sum(axis=0)] = 0
    return with_given(widened(words, columns, outcomes), labels.words)


def _classes(features: Features, documents: Floats) -> Floats:
    """Return the classes of each word's documents, as if all classes were of one size.

    Each class gets some average documents, so that a tiny one does not take common words by chance. Each word gets
    one undecided document, so that a rare one stays unsure.
    """
    columns = documents.shape[1]
    documents = shares(telling_columns(documents) ** WINNER_POWER)
    counts = presence(features.weighted.DF).T @ documents
    seen = row_sums(counts)
    sizes = documents.sum(axis=0)
    counts += AVERAGE_DOCUMENTS * seen / (sizes.sum() + TINY)
    counts /= sizes + AVERAGE_DOCUMENTS
    counts = shares(counts)
    counts *= seen / (seen + 1)
    counts += (seen > 0) / (seen + 1) / documents.shape[1]
    return np.pad(counts, ((0, 0), (0, columns - counts.shape[1])))


def _closest_tags(features: Features, documents: Floats) -> Floats:
    """Give each word only its closest tag, scored by how far the word raises that tag's chance toward certainty."""
    held = presence(features.weighted.DF)
    reached = documents.any(axis=1).astype(np.float32)
    seen = (reached @ held)[:, None]
    usual = documents.sum(axis=0) / (reached.sum() + TINY)
    excess = (held.T @ documents - seen * usual).clip(0)
    closest = excess / np.sqrt(usual * (1 - usual) + TINY)
    is_closest = np.arange(documents.shape[1]) == closest.argmax(axis=1)[:, None]
    return (is_closest * excess / (seen + 1) / (1 - usual + TINY)).clip(max=1).astype(np.float32)

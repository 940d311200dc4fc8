"""What the learner derives from a corpus before it sees a label. Each function is kept by `Evidence.derived`."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from gssl.learn.default import terms
from gssl.learn.default.algebra import TINY, Floats, holders, presence, scaled, unit
from gssl.learn.evidence import Evidence
from gssl.learn.neighbours import nearest
from gssl.progress import stage

NEIGHBOURS = 15
COARSE_TOPICS = 16
TOPICS = 96
SHORTEST_TEXTS = 12  # distinct words; in texts this short, stop words weigh as much as any other
LEAST_STOP_WEIGHT = 0.2
PHRASE_WEIGHT = 0.7


@dataclass(frozen=True)
class Topical:
    rows: sparse.csr_array  # documents by shared words and pieces, unit rows
    word_weights: Floats  # for all of `terms.words`; zero where a word is left out


def document_mass(evidence: Evidence) -> Floats:
    """1 / copies, so that a text counts once however often it is repeated."""
    rows, rng = evidence.derived(terms.words).rows, np.random.default_rng(0)
    prints = rows @ rng.random(rows.shape[1])
    if evidence.vectors is not None:
        prints += evidence.vectors[:, :8] @ rng.random(min(8, evidence.vectors.shape[1]))
    _, places, copies = np.unique(prints, return_inverse=True, return_counts=True)
    return (1 / copies[places]).astype(np.float32)


def idf(evidence: Evidence, rows: sparse.csr_array) -> Floats:
    mass = evidence.derived(document_mass)
    return np.log((1 + mass.sum()) / (1 + mass @ presence(rows))) + 1


def topical(evidence: Evidence) -> Topical:
    """X: each term weighs sqrt(idf) coherence^0.7, so that words which keep to one subject count most."""
    words, mass = evidence.derived(terms.words).rows, evidence.derived(document_mass)
    stop_weight = min(1, SHORTEST_TEXTS / max(1, terms.mean_length(evidence)))
    rows = sparse.hstack([words, terms.pieces(evidence)], "csr")
    prior = np.ones(rows.shape[1], np.float32)
    prior[np.flatnonzero(evidence.derived(terms.is_stop_word))] = stop_weight * (stop_weight >= LEAST_STOP_WEIGHT)
    kept = (holders(rows) > 1) & (prior > 0)
    rows, prior = rows[:, kept], prior[kept]
    rarity = idf(evidence, rows) ** terms.has_counts(evidence)
    coarse = _topics(scaled(rows, prior * rarity, to_unit=True), mass, COARSE_TOPICS)
    weights = np.zeros(len(kept), np.float32)
    weights[kept] = prior**0.75 * np.sqrt(rarity) * (_coherence(rows, coarse, mass) + 0.02) ** 0.7
    return Topical(scaled(rows, weights[kept], to_unit=True), weights[: words.shape[1]])


def wording(evidence: Evidence) -> sparse.csr_array:
    """A: which words and phrases a text has, stop words too. It tells kinds of text apart, where X tells subjects."""
    words, phrases = evidence.derived(terms.words).rows, evidence.derived(terms.phrases).rows
    words = presence(words[:, holders(words) > 1])
    weights = np.concatenate([np.sqrt(idf(evidence, words)), PHRASE_WEIGHT * np.sqrt(idf(evidence, phrases))])
    return scaled(sparse.hstack([words, phrases], "csr"), weights, to_unit=True)


def meanings(evidence: Evidence) -> Floats | None:
    """V: the sentence embeddings, centred."""
    return None if evidence.vectors is None else _centred(evidence.vectors, evidence.derived(document_mass))


def topic_vectors(evidence: Evidence) -> Floats:
    """Documents by topics, with unit rows; zero rows for documents that share nothing."""
    return evidence.derived(_topic_vectors)


def graph(evidence: Evidence) -> sparse.csr_array:
    """S: documents joined to their nearest neighbours, symmetric and normalised by degree."""
    return evidence.derived(_graph)


def smooth_topics(evidence: Evidence) -> Floats:
    """T: the topic vectors, averaged four times over each document's neighbours."""
    vectors = _topic_vectors(evidence)  # not kept, to save memory
    for _ in range(4):
        vectors = _centred(graph(evidence) @ vectors, evidence.derived(document_mass))
    return vectors


def components(evidence: Evidence) -> NDArray[np.int32]:
    """A number for each document, the same for all that a chain of shared words joins. Stop words join nothing."""
    links = presence(evidence.derived(terms.words).rows[:, ~evidence.derived(terms.is_stop_word)])
    if evidence.vectors is not None:
        links = sparse.hstack([links, sparse.csr_array(evidence.vectors.any(axis=1, keepdims=True))], "csr")
    documents, size = links.shape[0], sum(links.shape)
    offsets = np.pad(links.indptr, (0, links.shape[1]), "edge")
    both = sparse.csr_array((links.data, links.indices + documents, offsets), shape=(size, size))
    return connected_components(both, directed=False)[1][:documents]


def _topic_vectors(evidence: Evidence) -> Floats:
    if (vectors := evidence.derived(meanings)) is not None:
        return vectors
    mass = evidence.derived(document_mass)
    vectors = _topics(evidence.derived(topical).rows, mass, TOPICS)
    vectors /= (np.einsum("i,ij,ij->j", mass, vectors, vectors) + TINY) ** 0.25  # or large topics drown small ones
    return unit(vectors, in_place=True)


def _graph(evidence: Evidence) -> sparse.csr_array:
    def normalized(near: sparse.csr_array) -> sparse.csr_array:
        near = near + near.T
        scale = sparse.diags_array((near.sum(axis=1) + TINY) ** -0.5)
        return sparse.csr_array(scale @ near @ scale, dtype=np.float32)

    by_words = normalized(nearest(evidence.derived(topical).rows, NEIGHBOURS))
    if (vectors := evidence.derived(meanings)) is None:
        return by_words
    return 0.5 * (by_words + normalized(nearest(vectors, NEIGHBOURS)))


def _topics(rows: sparse.csr_array, mass: Floats, dimensions: int) -> Floats:
    """The leading eigenvectors of XX', each times its eigenvalue, by subspace iteration.

    Frequent terms are damped, and the diagonal is left out: a document's likeness to itself says nothing of topics.
    """
    rows = scaled(rows, (mass @ rows + TINY) ** -0.25)
    own, root = (rows.power(2) @ np.ones(rows.shape[1], np.float32))[:, None], np.sqrt(mass)[:, None]
    image = rows @ np.random.default_rng(0).standard_normal((rows.shape[1], dimensions + 16), np.float32)
    with stage("Finding topics", 3) as advance:
        for _ in range(3):
            image *= root
            lengths, axes = np.linalg.eigh((image.T @ image).astype(np.float64))
            basis = image @ (axes / np.sqrt(np.maximum(lengths, 1e-5 * lengths[-1] + TINY))).astype(np.float32)
            np.multiply(basis, root, out=image)
            image = rows @ (rows.T @ image)
            image -= own / root * basis
            advance(1)
    basis *= root
    values, axes = np.linalg.eigh(basis.T @ image)
    del basis
    image = image @ (axes * (values > 0))[:, -dimensions:]
    return _centred(image, mass)


def _centred(vectors: Floats, mass: Floats) -> Floats:
    filled = vectors.any(axis=1)
    vectors = unit(vectors)
    vectors -= (mass @ vectors) / (mass @ filled + 1)  # the 1 keeps a direction for texts that are all alike
    vectors[~filled] = 0
    return unit(vectors, in_place=True)


def _coherence(rows: sparse.csr_array, topics: Floats, mass: Floats) -> Floats:
    """For each term, the root of the mean cosine between the topics of two documents that have it."""
    has = presence(rows)
    sums, selves = has.T @ (mass[:, None] * topics), mass**2 @ has
    cosines = (np.einsum("ij,ij->i", sums, sums) - selves) / np.maximum((mass @ has) ** 2 - selves, 1e-3)
    return np.sqrt(cosines.clip(0, 1))

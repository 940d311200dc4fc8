"""The FF block: how words relate to words."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from gssl.features import Features
from gssl.graph import Tokens
from gssl.graph.blocks import one_hot
from gssl.graph.tokens import tally
from gssl.graph.transitions import MARKERS, transitions
from gssl.methods.thesis.options import ThesisOptions
from gssl.methods.thesis.pruning import largest_per_row, row_blocks

CONTEXT_THRESHOLD = 0.1
RELATIONS_PER_WORD = 64  # what the sparse form keeps of a relation that can be dense
_DENSE_FROM = 0.05  # the share of non-zeros past which dense products are faster

Rows = Callable[[slice], sparse.csr_array]


def word_relations(features: Features, options: ThesisOptions, *, exact: bool) -> sparse.csr_array | NDArray:
    """Return the block FF (words, words) that `options.ff` names, with the two markers first under `sentence_count`.

    With the transition probabilities P, "transitions" is P and "trigrams" is P P. "context" is the mean of the Jaccard
    indices of two words' likely successors and of their likely predecessors, and "average" the mean of those three
    (Widmann 2017). "cooccurrence" is the Jaccard index of two words' sentences.

    Unless `exact`, a relation that can be dense keeps `RELATIONS_PER_WORD` entries a row.
    """
    probabilities = transitions(features.blocks, options.normalise)
    if not options.sentence_count:
        probabilities = probabilities[MARKERS:, MARKERS:]
    if options.ff == "none":
        return sparse.csr_array(probabilities.shape, dtype=np.float32)
    if options.ff == "transitions":
        return probabilities.astype(np.float32)
    if options.ff == "cooccurrence":
        rows = _cooccurrence(features.tokens, features.blocks.words, options.sentence_count)
    else:
        rows = {"trigrams": _trigrams, "context": _context, "average": _average}[options.ff](probabilities)
    blocks = row_blocks(*probabilities.shape)
    if not exact:
        return sparse.vstack([largest_per_row(rows(block), RELATIONS_PER_WORD) for block in blocks], "csr", np.float32)
    dense = np.empty(probabilities.shape, np.float32)
    for block in blocks:
        dense[block] = rows(block).toarray()
    return dense if np.count_nonzero(dense) > _DENSE_FROM * dense.size else sparse.csr_array(dense)


def _trigrams(steps: sparse.csr_array) -> Rows:
    return lambda block: steps[block] @ steps


def _context(steps: sparse.csr_array) -> Rows:
    """The mean of the Jaccard indices of two words' likely successors, and of their likely predecessors."""
    likely = (steps > CONTEXT_THRESHOLD).astype(np.float32)
    successors = _jaccard(likely)
    predecessors = _jaccard(likely.T.tocsr())
    return lambda block: (successors(block) + predecessors(block)) / 2


def _average(steps: sparse.csr_array) -> Rows:
    trigrams = _trigrams(steps)
    context = _context(steps)
    return lambda block: (steps[block] + trigrams(block) + context(block)) / 3


def _cooccurrence(tokens: Tokens, words: list[str], with_markers: bool) -> Rows:
    """The Jaccard index of the sets of sentences that two words are in."""
    sentences = np.cumsum(tokens.opens_sentence) - 1
    n_sentences = int(tokens.opens_sentence.sum())
    members = one_hot(tokens.words, words).T @ tally(tokens.ids, sentences, (len(tokens.words), n_sentences))
    if with_markers:
        members = sparse.vstack([sparse.csr_array(np.ones((MARKERS, n_sentences))), members])
    return _jaccard(members.tocsr().sign().astype(np.float32))


def _jaccard(sets: sparse.csr_array) -> Rows:
    """Return the function that gives some rows of |A and B| / |A or B|, for the sets in the rows of `sets`."""
    sizes = np.diff(sets.indptr)
    holders = sets.T.tocsr()

    def rows(block: slice) -> sparse.csr_array:
        shared = sets[block] @ holders
        shared.data /= np.repeat(sizes[block], np.diff(shared.indptr)) + sizes[shared.indices] - shared.data
        return shared

    return rows

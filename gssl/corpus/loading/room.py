"""How much of a server a load takes, and how many of its documents would fit on one that has a quota."""

import numpy as np

from gssl.corpus.loading.plan import Plan
from gssl.errors import QuotaError
from gssl.graph import Blocks, Tokens
from gssl.progress import note
from gssl.store.access import Reader

SPARE = 0.02  # of a quota, for what a propagation adds


def note_size(plan: Plan, blocks: Blocks) -> None:
    """Say how many nodes and relationships the load will write. `blocks` are the counts of its new and edited texts."""
    words, in_documents, pairs = blocks.with_markers()
    memberships = sum(len(plan.source.links[column][row]) for column, rows in plan.regrouped.items() for row in rows)
    relationships = in_documents.nnz + pairs.nnz + memberships
    nodes = len(plan.added) + len(words)
    amount = "up to " if plan.writer.exists else ""  # it may have some of these words and pairs
    note(f"Writing {amount}{relationships:,} relationships, between {nodes:,} documents and words.")


def with_advice(error: QuotaError, reader: Reader, tokens: Tokens, blocks: Blocks) -> QuotaError:
    """Return the error of a load that has been taken back, with how many of its documents the server has room for."""
    nodes, relationships = reader.value("corpus.database_sizes")
    held = nodes if error.what == "nodes" else relationships
    costs = _nodes_by_document(tokens) if error.what == "nodes" else _relationships_by_document(tokens, blocks)
    fitting = int(np.searchsorted(np.cumsum(costs), (1 - SPARE) * error.limit - held))
    advice = "Drop another corpus, or use a larger server."
    if fitting:
        advice = (
            f"About the first {fitting:,} of them would fit. Load fewer, let `gssl run --sample` store only a part "
            "and label the rest into files, or use a larger server."
        )
    return error.saying(
        f"It has {held:,}, and these {tokens.n_documents:,} documents need up to {costs.sum():,} more, so none of them "
        f"was stored. {advice}"
    )


def _nodes_by_document(tokens: Tokens) -> np.ndarray:
    """Each document takes a node, and one for each word that no earlier document has."""
    return 1 + _first_uses(tokens.ids, tokens)


def _relationships_by_document(tokens: Tokens, blocks: Blocks) -> np.ndarray:
    """Each document takes one for each of its words and markers, and one for each pair that no earlier one has."""
    marker = len(tokens.words)
    previous = np.where(tokens.opens_sentence, marker, np.roll(tokens.ids, 1)).astype(np.int64)
    pairs = _first_uses(previous * (marker + 1) + tokens.ids, tokens)
    closes_sentence = np.roll(tokens.opens_sentence, -1)
    ends = _first_uses(np.where(closes_sentence, tokens.ids, marker), tokens)
    return np.diff(blocks.DF.indptr) + 2 + pairs + ends


def _first_uses(values: np.ndarray, tokens: Tokens) -> np.ndarray:
    """Count, for each document, the `values` of its tokens that occur there for the first time."""
    _, firsts = np.unique(values, return_index=True)
    return np.bincount(tokens.documents()[firsts], minlength=tokens.n_documents)

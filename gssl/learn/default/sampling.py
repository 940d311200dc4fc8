"""Bounded memory for many documents in many classes: learn on a sample, and label the rest by imitation."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from gssl.learn.default import linear
from gssl.learn.default.algebra import Floats
from gssl.learn.default.examples import examples
from gssl.learn.evidence import UNKNOWN, Evidence, Known
from gssl.progress import note, stage

Learner = Callable[[Evidence, Known], tuple[Floats, Floats]]
BLOCK_CELLS = 2_000_000


def learn_on_sample(evidence: Evidence, known: Known, learn: Learner, size: int) -> tuple[Floats, Floats]:
    """`learn` on the labelled documents, some that hold each seed word, and random ones up to `size` in all."""
    total = len(known.documents)
    chosen = known.documents != UNKNOWN
    chosen[examples(evidence, known, np.array([], np.intp)).targets.row] = True
    others = np.random.default_rng(0).permutation(np.flatnonzero(~chosen))
    chosen[others[: max(size - chosen.sum(), size // 4)]] = True
    sample, rest = np.flatnonzero(chosen), np.flatnonzero(~chosen)
    note(f"With {known.n_classes:,} classes, the graph holds {len(sample):,} documents; their words label the rest.")
    part = Evidence(
        replace(evidence.blocks, DF=evidence.blocks.DF[sample], sentences=evidence.blocks.sentences[sample]),
        evidence.settings,
        [evidence.texts[i] for i in sample.tolist()],
        {column: members[sample] for column, members in evidence.groups.items()},
        None if evidence.vectors is None else evidence.vectors[sample],
    )
    found, held_out = learn(part, replace(known, documents=known.documents[sample]))
    probabilities = np.zeros((total, known.n_classes), np.float32)
    probabilities[sample] = found
    read = linear.lexicon(evidence, known, probabilities)
    model, step = linear.imitate(evidence, read, probabilities), BLOCK_CELLS // known.n_classes
    with stage("Labelling the rest", len(rest)) as advance:
        for block in np.split(rest, range(step, len(rest), step)):
            vectors = None if evidence.vectors is None else evidence.vectors[block]
            probabilities[block] = model.probabilities(read.rows[block], read.telling, vectors)
            advance(len(block))
    return probabilities, held_out

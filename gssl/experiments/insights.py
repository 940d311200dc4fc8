"""What the thesis reads off its graph: likely word pairs (Table 7), and each class's words (Figure 9)."""

import numpy as np

from gssl.experiments.plots import CLOUD_WORDS
from gssl.experiments.thesis import ThesisExperiments
from gssl.graph.transitions import likely_pairs
from gssl.methods.thesis.method import Thesis


def run_insights(experiments: ThesisExperiments) -> None:
    """Record the likely word pairs under the key "pairs", and each class's likeliest words under "words".

    The words come from the first draw of labels. Nothing is done if they are recorded already.
    """
    task = experiments.task
    ledger = experiments.ledger
    if ledger.get("words") is not None:
        return
    known = task.known(task.draw(experiments.table_budget, 0), task.features)
    scores = Thesis(memory=experiments.memory).scores(task.features, known).words
    assert scores is not None
    words = task.features.blocks.words
    winners = scores.argmax(axis=1)
    by_class = {}
    for number, label in enumerate(task.classes):
        own = np.where(winners == number, scores[:, number], 0)
        by_class[label] = {words[i]: float(own[i]) for i in np.argsort(-own, kind="stable")[:CLOUD_WORDS] if own[i]}
    ledger.record({("pairs",): likely_pairs(task.features.blocks), ("words",): by_class})

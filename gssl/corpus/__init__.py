"""The Python API over a stored corpus."""

from gssl.corpus.api import Corpus, corpora
from gssl.corpus.labelling.history import Step
from gssl.corpus.loading.plan import Changes
from gssl.model.predictions import Prediction, TagPrediction
from gssl.model.results import Doubt, Explanation, Group, Suggestion, Summary, Word

__all__ = [
    "Changes",
    "Corpus",
    "Doubt",
    "Explanation",
    "Group",
    "Prediction",
    "Step",
    "Suggestion",
    "Summary",
    "TagPrediction",
    "Word",
    "corpora",
]

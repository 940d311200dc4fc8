"""The default learner: several views of the graph, blended by how well each predicts held-out labels."""

from gssl.learn.default.learner import propagate
from gssl.learn.default.reasons import Reasons, explain
from gssl.learn.default.structure import graph, topic_vectors

__all__ = ["Reasons", "explain", "graph", "propagate", "topic_vectors"]

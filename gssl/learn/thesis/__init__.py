"""The method of Widmann (2017): labels spread over a kernel of the rows of W = [[DD, DF], [DF', FF]]."""

from gssl.learn.thesis.method import propagate
from gssl.learn.thesis.options import ThesisOptions

__all__ = ["ThesisOptions", "propagate"]

"""Sentences to counts; the blocks and their weightings; graph-of-words."""

from gssl.graph.blocks import END, START, Blocks, count
from gssl.graph.tokens import Tokens, tokenize

__all__ = ["END", "START", "Blocks", "Tokens", "count", "tokenize"]

"""Cutting work into transactions that fit a small heap."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from gssl.arrays import slices
from gssl.store.access import Reader

T = TypeVar("T")
R = TypeVar("R")

SESSIONS = 2  # at once, for work that cannot deadlock


class Batch:
    """The most that one transaction takes."""

    nodes = 10_000
    edges = 10_000  # with 50,000, collecting the server's garbage took nearly half as long as the writing
    edges_read = 50_000
    characters = 4_000_000
    bytes = 2**22


def even_spans(count: int, size: int | None = None) -> list[slice]:
    return slices(count, size or Batch.nodes)


def spans(costs: ArrayLike, budget: int) -> list[slice]:
    """Runs of at most a batch of items that cost at most `budget` together. A costlier item goes alone."""
    totals = np.concatenate([[0], np.cumsum(costs)])
    found = []
    start = 0
    while start < len(totals) - 1:
        affordable = int(np.searchsorted(totals, totals[start] + budget, side="right")) - 1
        found.append(slice(start, min(max(affordable, start + 1), start + Batch.nodes)))
        start = found[-1].stop
    return found


def side_by_side(work: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """`map` in several sessions, since the server gives each transaction one core."""
    waiting = iter(items)
    with ThreadPoolExecutor(SESSIONS) as pool:
        running = [pool.submit(work, item) for item in islice(waiting, 2 * SESSIONS)]
        while running:
            yield running.pop(0).result()
            running += [pool.submit(work, item) for item in islice(waiting, 1)]


def by_node(
    reader: Reader, name: str, handles: Any, parts: Iterable[slice], **parameters: Any
) -> Iterator[list[Any] | None]:
    """A row for each of the nodes, from a statement whose rows start with theirs. None for one that is gone."""

    def read(span: slice) -> list[Any]:
        nodes = handles[span].tolist()
        found = {node: row for node, *row in reader.value(name, nodes=nodes, **parameters)}
        return list(map(found.get, nodes))

    return (row for page in side_by_side(read, parts) for row in page)


def in_order(pairs: Iterable[list[Any]]) -> list[Any]:
    """The values of a statement's [place, value] pairs. Cypher promises no order of its own."""
    return [value for _, value in sorted(pairs)]


def pages(reader: Reader, name: str, keys_in: Callable[[Any], list[Any]]) -> Iterator[Any]:
    """The one record of each page. A page starts after the last key of the one before."""
    after = ""
    while True:
        yield (page := reader.rows(name, after=after, limit=Batch.nodes)[0])
        keys = keys_in(page)
        if len(keys) < Batch.nodes:
            return
        after = keys[-1]


def paged(reader: Reader, name: str) -> Iterator[list[Any]]:
    """The rows of a statement that pages by its first column."""
    for (rows,) in pages(reader, name, lambda page: [row[0] for row in page[0]]):
        yield from rows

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
    """Cut `range(count)` into slices of `size` items, by default as many nodes as one transaction takes."""
    return slices(count, size or Batch.nodes)


def spans(costs: ArrayLike, budget: int) -> list[slice]:
    """Cut items with the given `costs` into slices that each cost at most `budget`, and hold at most `Batch.nodes`.

    A costlier item goes alone.
    """
    totals = np.concatenate([[0], np.cumsum(costs)])
    found = []
    start = 0
    while start < len(totals) - 1:
        affordable = int(np.searchsorted(totals, totals[start] + budget, side="right")) - 1
        found.append(slice(start, min(max(affordable, start + 1), start + Batch.nodes)))
        start = found[-1].stop
    return found


def side_by_side(work: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """Yield `work(item)` for each of the `items`, in order, with several running at once.

    That is quicker than `map`, since the server gives each transaction one core.
    """
    waiting = iter(items)
    with ThreadPoolExecutor(SESSIONS) as pool:
        running = [pool.submit(work, item) for item in islice(waiting, 2 * SESSIONS)]
        while running:
            yield running.pop(0).result()
            running += [pool.submit(work, item) for item in islice(waiting, 1)]


def by_node(
    reader: Reader, name: str, handles: Any, parts: Iterable[slice], **parameters: Any
) -> Iterator[list[Any] | None]:
    """Run the statement `name` on each slice in `parts` of the nodes' `handles`, and yield a row for each node.

    The statement's rows start with the node's handle, which is taken off. A node that is gone gives None.
    """

    def read(span: slice) -> list[Any]:
        nodes = handles[span].tolist()
        found = {node: row for node, *row in reader.value(name, nodes=nodes, **parameters)}
        return list(map(found.get, nodes))

    return (row for page in side_by_side(read, parts) for row in page)


def in_order(pairs: Iterable[list[Any]]) -> list[Any]:
    """Return the values of a statement's [place, value] `pairs` by their places.

    Cypher promises no order of its own.
    """
    return [value for _, value in sorted(pairs)]


def pages(reader: Reader, name: str, keys_in: Callable[[Any], list[Any]]) -> Iterator[Any]:
    """Run the statement `name` page by page, and yield the one record of each.

    `keys_in` gives a record's sorted keys, and the next page starts after the last of them.
    """
    after = ""
    while True:
        page = reader.rows(name, after=after, limit=Batch.nodes)[0]
        yield page
        keys = keys_in(page)
        if len(keys) < Batch.nodes:
            return
        after = keys[-1]


def paged(reader: Reader, name: str) -> Iterator[list[Any]]:
    """Yield all rows of the statement `name`, which returns a page of rows at a time, sorted by their first column."""
    for (rows,) in pages(reader, name, lambda page: [row[0] for row in page[0]]):
        yield from rows

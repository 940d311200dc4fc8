"""Copies of a text in a table without ids: which stored copy each returned row was written from."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence

from gssl.labels.classes import Classes
from gssl.labels.files import Document, Returned
from gssl.labels.spelling import label_key


def matched_ids(rows: Sequence[Returned | None], documents: Mapping[str, Document], classes: Classes) -> list[str]:
    """Give each row the id of one of the `documents`, which are at least as many, and in the order of their arrival.

    A row is None if the user added it. Rows go to the copies that a file once gave their label, then to those that
    have or had the label that gssl wrote, and the others in their order. So no load moves a label to another copy.
    """
    ids: dict[int, str] = {}
    free = dict(documents)

    def match(of_row: Callable[[Returned], Hashable], of_document: Callable[[Document], Iterable[Hashable]]) -> None:
        waiting = defaultdict[Hashable, deque[str]](deque)
        for id, document in free.items():
            for key in of_document(document):
                waiting[key].append(id)
        for place, row in enumerate(rows):
            candidates = waiting.get(of_row(row)) if row else None
            while candidates and place not in ids:
                if free.pop(id := candidates.popleft(), None) is not None:
                    ids[place] = id

    def written(row: Returned) -> Hashable:
        return label_key(classes.label_now(row.best_guess or row.label)) if row.source == "given" else None

    def as_loaded(row: Returned) -> Hashable:
        was_given = row.source == "given" and row.confidence in (1, None)
        return label_key(row.own_label), label_key(row.best_guess if was_given else ())

    def loads(document: Document) -> Iterable[Hashable]:
        cells = [entry.cell for entry in document.entries if entry.cell and entry.stands]
        return [(label_key(cell.label), label_key(cell.written)) for cell in cells[-1:] if cell.written is not None]

    match(as_loaded, loads)
    match(written, lambda document: [label_key(document.label)])
    match(written, lambda document: [label_key(classes.shown(entry.after)) for entry in document.entries])
    match(lambda row: row.source == "given", lambda document: [True] * document.was_ever_labelled)
    match(lambda row: bool(row.own_label), lambda document: [True] * (document.was_propagated and not document.label))
    match(lambda row: True, lambda document: [document.was_propagated])
    rest = iter(free)
    return [ids[place] if place in ids else next(rest) for place in range(len(rows))]

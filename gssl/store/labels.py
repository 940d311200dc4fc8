"""Given labels and predictions, on documents and words."""

from collections import Counter
from collections.abc import Mapping, Sequence
from operator import itemgetter
from typing import Any

from gssl.progress import stage
from gssl.store.access import Reader, Writer
from gssl.store.batches import even_spans, paged, side_by_side
from gssl.store.nodes import Handles, Kind, as_label


def set_labels(reader: Reader, kind: Kind, labels: Mapping[str, str | None]) -> None:
    """Needs no lock, like a label set in Browser."""
    rows = list(map(list, labels.items()))
    for span in even_spans(len(rows)):
        reader.rows(f"labels.set_on_{kind}", rows=rows[span])


def class_sizes(reader: Reader) -> Counter[str]:
    """How many documents and words have each given label."""
    sizes: Counter[str] = Counter()
    for value, count in reader.rows("labels.classes"):
        if label := as_label(value):
            sizes[label] += count
    return sizes


def set_predictions(writer: Writer, nodes: Handles, rows: Sequence[tuple[str | None, float | None]]) -> None:
    """`rows` holds a label and its confidence for each node. A node with None loses any earlier prediction."""

    def write(span: slice) -> int:
        labels, confidences = map(list, zip(*rows[span], strict=True))
        writer.write("labels.set_predictions", nodes=nodes[span].tolist(), labels=labels, confidences=confidences)
        return span.stop - span.start

    with stage("Writing labels", len(nodes)) as advance:
        for done in side_by_side(write, even_spans(len(nodes))):
            advance(done)


def labelled_rows(reader: Reader, kind: Kind) -> list[list[Any]]:
    """Rows of (name, id, label, predicted label, confidence) by id; for words, of (word, count, ...) by word."""
    return sorted(paged(reader, f"labels.{kind}_page"), key=itemgetter(1 if kind == "documents" else 0))

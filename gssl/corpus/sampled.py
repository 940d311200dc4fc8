"""A corpus too large to store: a sample of it is stored and learned from, and its model labels the rest."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from gssl.errors import InputError
from gssl.limits import check_count
from gssl.model.parts import Known, Parts, label_parts
from gssl.model.parts_sample import PartsSample
from gssl.model.results import Summary
from gssl.progress import note
from gssl.sources import SourceOptions
from gssl.sources.identity import text_id
from gssl.store.access import Reader
from gssl.store.documents import read_texts
from gssl.store.nodes import all_nodes


def run_on_sample(corpus: Any, source: Any, size: int, out: Any, options: dict[str, Any]) -> Summary:
    """Run the Corpus on the source's labelled documents and `size` others, and label all parts into `out`."""
    check_count("The sample's size", size, 1)
    if not isinstance(source, str | Path) or not isinstance(out, str | Path | None) or str(out) == "-":
        raise InputError("A sample is drawn from a file or a folder of parts, and `out` is a folder.")
    reading = {name: options.pop(name) for name in SourceOptions.__annotations__ if name in options}
    parts = Parts.of(source, corpus.columns(), reading)
    if out is not None:
        parts.check_output(source, Path(out))
    sample = PartsSample.of(parts, size)
    note(
        f"Of {sample.documents:,} documents, the {len(sample.labelled):,} labelled ones "
        f"and {len(sample.others):,} others are learned from."
    )
    records, columns = sample.as_source()
    summary = corpus.run(records, **columns, **options)
    if out is not None and summary.groups is None:
        text_ids = corpus.read(_stored_text_ids)
        known = {row.id: Known(text_ids[row.id], row) for row in corpus.predictions()}
        model = corpus.model()
        note(str(label_parts(replace(parts, columns=model.columns), model, Path(out), known=known)))
    return summary


def _stored_text_ids(reader: Reader) -> dict[str, str]:
    documents = all_nodes(reader, "documents")
    texts, _ = read_texts(reader, documents)
    return dict(zip(documents.keys, map(text_id, texts), strict=True))

"""Deleting a whole corpus, in transactions that fit a small heap."""

import numpy as np

from gssl.store.access import Writer
from gssl.store.batches import Batch
from gssl.store.history import forget_changes
from gssl.store.jobs import forget_jobs
from gssl.store.model import delete_model
from gssl.store.nodes import KINDS, all_nodes, delete_nodes


def delete_corpus(writer: Writer) -> None:
    """Delete the writer's corpus with its model, history and ended jobs. If interrupted, it can be run again."""
    writer.begin(state="dropping")
    writer.write("picture.delete")
    for kind in KINDS:
        nodes = all_nodes(writer, kind)
        delete_nodes(writer, nodes.handles[np.argsort(nodes.ids)])
    while rest := writer.value("nodes.some_of_corpus", limit=Batch.nodes):
        delete_nodes(writer, np.array(rest, object))
    delete_model(writer)
    forget_changes(writer)
    forget_jobs(writer.connection, writer.record.name)
    writer.delete()

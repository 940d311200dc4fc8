"""Deleting a whole corpus, in transactions that fit a small heap."""

from gssl.progress import stage
from gssl.store.access import Writer
from gssl.store.history import forget_changes
from gssl.store.jobs import forget_jobs
from gssl.store.model import delete_model
from gssl.store.nodes import delete_nodes

NODES_AT_ONCE = 500  # their edges take a few batches, each of which looks at all of them


def delete_corpus(writer: Writer) -> None:
    """Delete the writer's corpus with its model, history and ended jobs. If interrupted, it can be run again."""
    writer.begin(state="dropping")
    writer.write("picture.delete")
    with stage("Deleting nodes", sum(writer.rows("corpus.sizes")[0])) as advance:
        while nodes := writer.value("nodes.some_of_corpus", limit=NODES_AT_ONCE):
            delete_nodes(writer, nodes)
            advance(len(nodes))
    delete_model(writer)
    forget_changes(writer)
    forget_jobs(writer.connection, writer.record.name)
    writer.delete()

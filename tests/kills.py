"""Kill the client or the server at seeded random moments, and check that a rerun ends as an undisturbed run does.

python -m tests.kills --kills 100
"""

import argparse
import multiprocessing
import os
import random
import signal
import tempfile
import time
from collections import Counter
from contextlib import contextmanager, suppress
from pathlib import Path

import neo4j
import psutil
import pytest

from gssl import Corpus
from gssl.errors import DatabaseError, NotFoundError, NotReadyError
from gssl.localdb import LocalDatabase
from gssl.localdb.process import JAVA_OPTIONS
from gssl.store import claims
from gssl.store.access import Writer
from gssl.store.batches import Batch
from tests import stored

NAME = "killed"
FIRST = [row | {"thread": f"t{i % 20}"} for i, row in enumerate(stored.topical(240, vocabulary=300))]
SECOND = [row | {"thread": f"t{i % 7}"} for i, row in enumerate(stored.topical(120, 1, 180, 190, vocabulary=400))]
REMOVED = [row["id"] for row in FIRST[100:160]]
STEPS = {
    "ingest": lambda corpus: corpus.ingest(FIRST, link="thread"),
    "propagate": lambda corpus: corpus.propagate(embedding=None),  # so that a kill meets the writing, not the model
    "update": lambda corpus: corpus.ingest(SECOND, link="thread", replace_texts="keep-labels"),
    "remove": lambda corpus: corpus.remove(REMOVED),
    "propagate again": lambda corpus: corpus.propagate(seed_words={"red0": "red"}),
    "drop": lambda corpus: corpus.drop(),
}
PROCESSES = multiprocessing.get_context("forkserver")
PROCESSES.set_forkserver_preload(
    ["gssl.corpus.propagating.propagation", "gssl.localdb", "sklearn.cluster", "tests.kills"]
)


@contextmanager
def connected(server):
    auth = (server.username, server.password)
    with neo4j.GraphDatabase.driver(server.uri, auth=auth, max_transaction_retry_time=0) as driver:
        yield driver


def client(server, step, started):
    Batch.nodes, Batch.edges = 100, 1000  # many transactions, and so many places to die between two
    with connected(server) as driver, suppress(DatabaseError):
        corpus = Corpus(NAME, driver)
        corpus._memos  # noqa: B018 - imports are not worth a kill
        started.set()
        STEPS[step](corpus)


def label_tickets(server, name, label, writes):
    """Runs on the user's nodes, and is killed after the statement that `writes` names has run that often."""
    write = Writer.write

    def write_and_die(writer, statement, *arguments, **parameters):
        nonlocal writes
        value = write(writer, statement, *arguments, **parameters)
        if statement == writes[0] and not (writes := (statement, writes[1] - 1))[1]:
            os.kill(os.getpid(), signal.SIGKILL)
        return value

    Writer.write = write_and_die
    with connected(server) as driver:
        Corpus(name, driver).run(nodes=label, embedding=None, text_column="body", label_column="category")


def stop_halfway(server, name, stopped):
    """Ingests, and stops itself inside a transaction that holds locks."""
    is_held = claims.Claim.is_held

    def stop(claim, transaction):
        held = is_held(claim, transaction)
        if transaction.run("MATCH (d:Document {corpus: $name, name: 'late'}) RETURN d", name=name).value():
            claims.Claim.is_held = is_held
            stopped.set()
            os.kill(os.getpid(), signal.SIGSTOP)
        return held

    claims.Claim.is_held = stop
    with connected(server) as driver, pytest.raises(NotReadyError, match="took over"):
        Corpus(name, driver).ingest(["eel"], ids=["late"])


def launch(server, step):
    started = PROCESSES.Event()
    process = PROCESSES.Process(target=client, args=(server, step, started))
    process.start()
    assert started.wait(300)
    return process


def as_commands_see_it(driver):
    """None if the commands refuse the corpus as half-written."""
    try:
        corpus = Corpus(NAME, driver)
        blocks = corpus.blocks()
        return corpus.predictions(), corpus.words(), blocks.DF.todok().items(), blocks.FF.todok().items()
    except NotFoundError:
        return "no corpus"
    except NotReadyError:
        return None


def undisturbed(server):
    """For each step: its seconds, the graph after it, and what the commands see then."""
    outcomes = {}
    with connected(server) as driver:
        for step in STEPS:
            process, start = launch(server, step), time.monotonic()
            process.join()
            seconds = time.monotonic() - start
            outcomes[step] = seconds, stored.everything(driver, NAME), as_commands_see_it(driver)
    return outcomes


def kill_and_rerun(database, step, victim, moment, before, after):
    """Returns whether the kill left the corpus half-written."""
    (_, graph_before, view_before), (seconds, graph_after, view_after) = before, after
    server = database.start()
    process = launch(server, step)
    time.sleep(moment * seconds)
    if victim == "server":
        java = psutil.Process(server.pid)
        java.kill()
        java.wait()
    else:
        process.kill()
    process.join()
    assert victim == "client" or process.exitcode == 0, "the client must report a lost server as such"

    with connected(database.start()) as driver:
        view = as_commands_see_it(driver)
        assert view in (None, view_before, view_after), "a half-written corpus passed for whole"
        now = stored.nodes(driver, NAME, "Document")
        for name in graph_before["documents"].keys() & graph_after["documents"].keys():
            versions = [(graph["documents"][name]) for graph in (graph_before, graph_after)]
            for field in ("text", "label"):
                assert now[name].get(field) in [version.get(field) for version in versions], f"{name} lost its {field}"
        try:
            STEPS[step](Corpus(NAME, driver, patience=5))
        except NotFoundError:
            assert view == view_after, "only a finished removal or drop may find nothing to do"
        assert stored.everything(driver, NAME) == graph_after
        assert as_commands_see_it(driver) == view_after
    return view is None


def run(home, kills, seed, server_share):
    chance, database, names, tally = random.Random(seed), LocalDatabase(home), list(STEPS), Counter()
    servers = chance.sample(range(kills), round(kills * server_share))
    try:
        with connected(database.start()) as driver:  # warms the server up, so that the next times hold
            for act in STEPS.values():
                act(Corpus(NAME, driver))
        outcomes = undisturbed(database.start())
        for number in range(kills):
            step, previous = names[number % len(names)], names[number % len(names) - 1]
            victim, moment = "server" if number in servers else "client", chance.random()
            halfway = kill_and_rerun(database, step, victim, moment, outcomes[previous], outcomes[step])
            tally.update({victim: 1, "half-written": halfway})
            print(
                f"{number + 1}: {victim} at {moment:.0%} of {step}{', half-written' * halfway}: recovered", flush=True
            )
    finally:
        database.stop()
    return tally


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--server-share", type=float, default=0.2)
    arguments = parser.parse_args()
    JAVA_OPTIONS.append("-XX:TieredStopAtLevel=1")  # no server lives until the optimising compiler would pay off
    with tempfile.TemporaryDirectory() as folder:
        print(dict(run(Path(folder), arguments.kills, arguments.seed, arguments.server_share)))

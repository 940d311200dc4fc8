import gzip
import os
import re
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Event

import pytest

from gssl import Corpus
from gssl.jobs import queue, running
from gssl.model.model import Model
from gssl.store import Connection
from gssl.store.access import writing
from gssl.store.batches import Batch

RIGHT = {"f1": "fruit", "f2": "fruit", "f3": "fruit", "c1": "cars", "c2": "cars", "c3": "cars"}
EDIT = {"documents": [{"id": "new", "text": "Ripe plums."}, {"id": "f2", "text": "Sweet ripe pears."}]}


def anywhere(driver, corpus):
    """All that Neo4j holds under the corpus's name, uploads included, as text."""
    query = "MATCH (n {corpus: $corpus}) OPTIONAL MATCH (n)-[:has_piece]->(piece) RETURN properties(n), piece.bytes"
    return repr([row.values() for row in driver.execute_query(query, corpus=corpus).records])


@pytest.fixture
def pause_at(monkeypatch):
    """Makes jobs stand still as they announce a stage."""

    @contextmanager
    def pause(stage):
        reached, released, update = Event(), Event(), running.Run.update

        def pausing(run, name, done, total):
            if name == stage:
                reached.set()
                released.wait()
            update(run, name, done, total)

        monkeypatch.setattr(running.Run, "update", pausing)
        try:
            yield lambda: reached.wait(180)
        finally:
            released.set()

    return pause


def test_jobs_on_a_corpus_run_in_order_and_stay_in_the_history(api, serve, name, documents):
    ingest = api.post("/jobs/ingest", {"documents": documents}, corpus=name)
    propagation = api.run("/jobs/propagate", corpus=name)
    assert propagation["result"]["predicted"] == 4
    assert api.labels(name) == RIGHT
    with serve() as later:
        history = later.get("/jobs", corpus=name)
    assert history[0] == propagation
    assert (history[1]["id"], history[1]["result"]) == (ingest["id"], {"added": 6, "changed": 0, "unchanged": 0})


def test_an_upload_of_several_pieces_is_read_with_its_options(api, driver, name, monkeypatch):
    monkeypatch.setattr(Batch, "bytes", 32)
    file = gzip.compress("key;body\n1;Zwei Straßen\n2;Eine Straße\n".encode("cp1252"))
    options = {"id_column": "key", "text_column": "body", "encoding": "cp1252", "language": "de"}
    job = api.run("/jobs/upload", data=file, corpus=name, filename="../../x.csv.gz", **options)
    assert api.get("/document", corpus=name, id="1")["text"] == "Zwei Straßen"
    assert api.get("/word", corpus=name, word="Straßen")["documents"] == 2
    assert not job["has_upload"]
    assert "\\x1f\\x8b" not in anywhere(driver, name)
    assert api.send("POST", f"/jobs/{job['id']}/rerun").status_code == 409


def test_a_refused_file_is_named_as_its_sender_named_it(api, driver, name):
    job = api.reach(api.post("/jobs/upload", data=b"a,b\nsecret,2\n", corpus=name, filename="mine.csv"), state="failed")
    assert job["error"].startswith("mine.csv: There is no column 'text'")
    assert "secret" in anywhere(driver, name)
    api.run("/jobs/drop", corpus=name)
    assert "secret" not in anywhere(driver, name)


@pytest.mark.parametrize("through", ["the service", "Python"])
def test_dropping_leaves_no_text_in_history_or_uploads(api, driver, small, through):
    api.reach(api.post("/jobs/upload", data=b"secret\nsecret\n", corpus=small, filename="secret"), state="failed")
    if through == "Python":
        Corpus(small, driver).drop()
    else:
        api.run("/jobs/drop", corpus=small)
    assert not re.search("secret|apple|fruit", anywhere(driver, small))
    assert api.send("GET", "/corpus", corpus=small).status_code == 404


def test_a_job_outwaits_another_writer_and_can_be_cancelled_meanwhile(api, serve, driver, small):
    with serve(patience=0) as impatient:
        with writing(Connection(driver), small):
            first = api.post("/jobs/propagate", corpus=small)
            waiting = f"Waiting for another writer of corpus {small!r}: "
            api.until(lambda: (api.get(f"/jobs/{first['id']}")["stage"] or "").startswith(waiting))
            second, same = (api.post("/jobs/propagate", corpus=small) for _ in range(2))
            assert (second["state"], second["id"]) == ("queued", same["id"])
            api.post(f"/jobs/{second['id']}/cancel")
            impatient.post(f"/jobs/{first['id']}/cancel")
            assert api.reach(second, state="cancelled")["started"] is None
            api.reach(first, state="cancelled")
            third = impatient.reach(impatient.post(f"/jobs/{first['id']}/rerun"), state="running")
        assert impatient.reach(third, state="succeeded")["rerun_of"] == first["id"]
    assert api.send("POST", f"/jobs/{third['id']}/cancel").status_code == 409


def test_a_cancelled_first_load_leaves_nothing_and_reruns(api, driver, name, documents, pause_at):
    with pause_at("Writing words") as reached:
        job = api.post("/jobs/ingest", {"documents": documents}, corpus=name)
        assert reached()
        assert api.get("/corpus", corpus=name)["state"] == "ingesting"
        api.post(f"/jobs/{job['id']}/cancel")
    api.reach(job, state="cancelled")
    assert api.send("GET", "/corpus", corpus=name).status_code == 404
    assert not driver.execute_query("MATCH (d:Document {corpus: $name}) RETURN d", name=name).records
    assert api.run(f"/jobs/{job['id']}/rerun")["result"]["added"] == 6
    assert api.send("POST", f"/jobs/{job['id']}/rerun").status_code == 409


def test_a_propagation_cancelled_while_it_learns_writes_nothing(api, small, monkeypatch):
    learning, cancelled, learn = Event(), Event(), Model.learn
    monkeypatch.setattr(Model, "learn", lambda *given: (learning.set(), cancelled.wait(), learn(*given))[2])
    before, job = api.get("/corpus", corpus=small), api.post("/jobs/propagate", corpus=small)
    assert learning.wait(180)
    api.post(f"/jobs/{job['id']}/cancel")
    cancelled.set()
    api.reach(job, state="cancelled")
    assert api.get("/corpus", corpus=small) == before


def test_a_change_that_has_begun_finishes_and_requests_do_not_hang(api, serve, small, holding):
    with holding(small, "f2"), serve(patience=0) as impatient:
        job = api.post("/jobs/ingest", EDIT, corpus=small)
        api.until(lambda: api.get("/corpus", corpus=small)["state"] == "ingesting")
        refusal = impatient.send("GET", "/documents", corpus=small)
        assert (refusal.status_code, "is being written" in refusal.text) == (409, True)
        assert api.post(f"/jobs/{job['id']}/cancel")["cancelling"]
    assert running.TOO_LATE in api.reach(job, state="succeeded")["notes"]
    assert api.get("/corpus", corpus=small)["documents"] == 7


def test_twenty_readers_get_answers_while_predictions_are_written(api, client_of, small, holding):
    api.run("/jobs/propagate", corpus=small)

    def read(_):
        paths = ["/corpus", "/predictions", "/documents", "/words", "/jobs", "/health"]
        return {client_of(api.url).send("GET", path, corpus=small).status_code for path in paths}

    with holding(small, "f2"):
        job = api.reach(api.post("/jobs/propagate", corpus=small), stage="Writing labels")
        with ThreadPoolExecutor(20) as pool:
            assert list(pool.map(read, range(20))) == [{200}] * 20
        assert api.get("/predictions", corpus=small)["predictions"] == "writing"
        assert api.get(f"/jobs/{job['id']}")["state"] == "running"
    api.reach(job, state="succeeded")


def test_a_killed_service_leaves_interrupted_jobs_that_another_reruns(api, client_of, cli_env, small, holding):
    command = [sys.executable, "-m", "gssl", "serve", "--port", "0"]
    with subprocess.Popen(
        command, env=cli_env | {"GSSL_TOKEN": api.token}, stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            doomed = client_of(re.search(r"http://127\.0\.0\.1:\d+", process.stderr.readline())[0])
            assert doomed.get("/word", corpus=small, word="ripe")["browser_url"].startswith("http://127.0.0.1:")
            with holding(small, "f2"):
                ingest, queued = (
                    doomed.post("/jobs/ingest", EDIT, corpus=small),
                    doomed.post("/jobs/propagate", corpus=small),
                )
                api.until(lambda: api.get("/corpus", corpus=small)["state"] == "ingesting")
                assert [job["state"] for job in api.get("/jobs", corpus=small)] == ["queued", "running", "succeeded"]
                assert api.send("POST", f"/jobs/{ingest['id']}/rerun").status_code == 409
                os.kill(process.pid, signal.SIGKILL)
                api.reach(ingest, state="interrupted")
                api.reach(queued, state="interrupted")
        finally:
            process.kill()
    assert "half-written" in api.send("GET", "/predictions", corpus=small).text
    api.run(f"/jobs/{ingest['id']}/rerun")
    api.run(f"/jobs/{queued['id']}/rerun")
    assert api.labels(small) == RIGHT | {"new": "fruit"}


def test_a_service_that_is_stopped_records_its_jobs_as_interrupted(api, serve, driver, small):
    with writing(Connection(driver), small), serve() as stopping:
        job = stopping.reach(stopping.post("/jobs/remove", {"ids": ["f3"]}, corpus=small), state="running")
    assert api.reach(job, state="interrupted")["has_upload"]
    assert api.run(f"/jobs/{job['id']}/rerun")["result"] == {"removed": 1}


def test_the_queue_and_the_history_are_bounded(api, driver, small, monkeypatch):
    monkeypatch.setattr(queue, "HISTORY", 1)
    with writing(Connection(driver), small):
        job = api.post("/jobs/rebuild", corpus=small)
        monkeypatch.setattr(queue, "MAX_ACTIVE", 1)
        assert api.send("POST", "/jobs/rebuild", corpus=small).status_code == 429
        assert api.send("DELETE", f"/jobs/{job['id']}").status_code == 409
    api.until(lambda: [kept["id"] for kept in api.get("/jobs", corpus=small)] == [job["id"]])
    assert api.send("DELETE", f"/jobs/{job['id']}").status_code == 204
    assert api.get("/jobs", corpus=small) == []


def test_a_propagation_keeps_the_export_and_settings_but_notices_edits(api, driver, small, monkeypatch):
    stages, update = [], running.Run.update
    monkeypatch.setattr(running.Run, "update", lambda run, *told: (stages.append(told[0]), update(run, *told)))
    api.run("/jobs/propagate", {"method": "spreading", "min_confidence": 0.1}, corpus=small)
    assert "Reading edges" in stages

    stages.clear()
    driver.execute_query("MATCH (d:Document {corpus: $corpus, name: 'f3'}) SET d.label = 7", corpus=small)
    assert api.get("/corpus", corpus=small)["new_labels"] == 1
    assert api.run("/jobs/propagate", corpus=small)["result"]["given"] == 3
    assert "Reading edges" not in stages
    assert re.search('"name": "spreading".*"min_confidence": 0.1', Corpus(small, driver).record().propagation)

    edit = "MATCH (d:Document {corpus: $corpus, name: 'f2'}) SET d.text = 'The engine and the brakes failed again.'"
    driver.execute_query(edit, corpus=small)
    api.run("/jobs/propagate", {"method": "default"}, corpus=small)
    assert api.labels(small) == RIGHT | {"f3": "7", "f2": "cars"}

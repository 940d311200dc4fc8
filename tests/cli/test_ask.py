"""`gssl ask` against a chat server that is slow, busy, broken or hostile."""

import csv
import io
import json
import subprocess
import sys
from collections import Counter
from threading import Event
from uuid import uuid4

import pytest

from gssl import Corpus
from gssl.review import chat
from tests.chat import answering, chat_server, refusing, saying
from tests.stored import everything, topic_of, topical

ROWS = topical(90, labelled=3)
TRUTH = {row["text"]: topic_of(number) for number, row in enumerate(ROWS)}
KEY = "sk-a-secret"


@pytest.fixture
def corpus(driver):
    corpus = Corpus(uuid4().hex, driver)
    corpus.ingest(ROWS)
    return corpus


@pytest.fixture(autouse=True)
def key(monkeypatch):
    monkeypatch.setenv("GSSL_LLM_KEY", KEY)


def ask(corpus, url, budget):
    return (
        "ask",
        "--corpus",
        corpus.name,
        "--llm",
        url,
        "--llm-model",
        "tiny",
        "--budget",
        budget,
        "--embedding",
        "none",
    )


def rightly(request):
    return answering(TRUTH[request.text])


def answers(corpus):
    query = "MATCH (d:Document {corpus: $corpus, asked_by: 'tiny'}) RETURN d.text AS text, d.asked_label AS label"
    return {row["text"]: row["label"] for row in corpus.query(query)}


def test_a_run_is_announced_stored_apart_and_undone(gssl, corpus, driver):
    corpus.add_class("red", "like blood")
    with chat_server(rightly) as (url, requests):
        result = gssl(*ask(corpus, url, 12), "--out", "sheet.csv")
    assert f"Sending up to 12 texts to the model 'tiny' at {url}, each with 3 of your labelled" in result.stderr
    assert "Answers: 12, in 1 round." in result.stdout and "3 given labels" in result.stdout
    first = requests[0]
    assert (len(requests), first.path, first.key) == (12, "/v1/chat/completions", KEY)
    assert first.schema == {"label": {"type": "string", "enum": ["blue", "green", "red"]}}
    assert "like blood" in first.body["messages"][0]["content"] and "logprobs" not in first.body
    assert answers(corpus) == {request.text: TRUTH[request.text] for request in requests}
    assert KEY not in result.output + repr(everything(driver, corpus.name))

    # The sheet comes back unchanged, and no answer has become a given label.
    gssl("run", "sheet.csv", "--corpus", corpus.name)
    listed = csv.DictReader(io.StringIO(gssl("predictions", "--corpus", corpus.name).stdout))
    assert Counter(row["source"] for row in listed) == {"given": 3, "asked": 12, "predicted": 75}
    (run,) = [step for step in corpus.history() if step.change == "asked 'tiny'"]
    assert "Labels restored: 12" in gssl("undo", "--corpus", corpus.name).output and run.labels == 12
    assert not answers(corpus)


def test_malformed_and_hostile_replies_are_dropped_and_counted(gssl, corpus):
    bad = [
        "",
        None,
        '{"label": "re',
        '{"label": "purple"}',
        '{"label": ["red", "blue"]}',
        '{"label": {"$ne": 1}}',
        "[" * 100_000,
        json.dumps({"label": "red'}) MATCH (n) DETACH DELETE n //"}),
        json.dumps({"label": "\x1b[2J=cmd|' /C calc'!A0 <script>"}),
    ]
    with chat_server(lambda r: saying(bad[r.number]) if r.number < len(bad) else rightly(r)) as (url, requests):
        result = gssl(*ask(corpus, url, 15))
        assert "Answers: 6," in result.stdout and "named no class: 9." in result.stdout
        assert {row.label for row in corpus.classes()} == {"red", "green", "blue"}
        gssl(*ask(corpus, url, 15))
    assert len({request.text for request in requests}) == len(requests) == 30


def test_a_busy_or_slow_server_is_asked_again(gssl, corpus):
    ended = Event()

    def respond(request):
        if request.number == 0:
            ended.wait(30)
        if "temperature" in request.body:
            return refusing(400, "Unsupported value: 'temperature'") if request.number > 5 else refusing(429)
        return rightly(request)

    with chat_server(respond) as (url, _):
        result = gssl(*ask(corpus, url, 8), "--llm-timeout", 1)
        ended.set()
    assert "Answers: 8, in 1 round.\n" in result.stdout


@pytest.mark.parametrize("outage", [refusing(429), (200, "<html>"), (200, '{"choices": []}'), refusing(307)])
def test_after_an_outage_a_rerun_pays_for_nothing_twice(gssl, corpus, outage):
    with chat_server(lambda request: rightly(request) if request.number < 7 else outage) as (url, first):
        assert "The answers so far are saved" in gssl(*ask(corpus, url, 20), status=1).stderr
    assert {request.path for request in first} == {"/v1/chat/completions"}
    with chat_server(rightly) as (url, second):
        assert "Its 7 replies count" in gssl(*ask(corpus, url, 20)).stderr
    assert len(second) == 13 and len(answers(corpus)) == 20
    assert corpus.undo().restored == 20


def test_after_a_kill_a_rerun_pays_for_nothing_twice(gssl, corpus, cli_env):
    all_wait, ended = Event(), Event()

    def respond(request):
        if request.number == 6 + chat.REQUESTS_AT_ONCE - 1:
            all_wait.set()
        if request.number >= 6:
            ended.wait(60)
        return rightly(request)

    with chat_server(respond) as (url, first):
        command = [sys.executable, "-m", "gssl", *map(str, ask(corpus, url, 20))]
        with subprocess.Popen(command, env=cli_env) as process:
            assert all_wait.wait(60)
            assert "is being asked about already" in gssl(*ask(corpus, url, 20), status=1).stderr
            process.kill()
        ended.set()
    with chat_server(rightly) as (url, second):
        gssl(*ask(corpus, url, 20))
    assert len({request.text for request in first[:6] + second}) == 6 + len(second) == 20


def test_a_small_run_without_any_reply_is_an_error(gssl, corpus):
    with chat_server(lambda _: refusing(400, "no schemas here")) as (url, _):
        assert "no schemas here" in gssl(*ask(corpus, url, 2), status=1).stderr


def test_a_refused_key_ends_the_run_and_is_not_shown(gssl, corpus):
    with chat_server(lambda request: refusing(401, f"Incorrect key: {request.key}")) as (url, requests):
        result = gssl(*ask(corpus, url, 30), status=1)
    assert "401" in result.stderr and KEY not in result.output
    assert len(requests) <= chat.REQUESTS_AT_ONCE and len(corpus.history()) == 1


def test_a_model_that_never_names_a_class_is_not_paid_for_long(gssl, corpus):
    with chat_server(lambda _: saying("Certainly! Here is my analysis")) as (url, requests):
        assert "JSON schema" in gssl(*ask(corpus, url, 50), status=1).stderr
    assert len(requests) < 25


@pytest.mark.parametrize("url", ["localhost:11434", "http://me:hunter2@127.0.0.1/v1", "http://127.0.0.1:x/v1", ""])
def test_an_address_is_checked_first(gssl, url):
    result = gssl("ask", "--corpus", "any", "--llm", url, "--llm-model", "m", "--budget", 1, status=1)
    assert "Give the model's address" in result.stderr and "hunter2" not in result.output


def test_a_key_for_openai_goes_to_no_other_host(monkeypatch):
    monkeypatch.delenv("GSSL_LLM_KEY")
    monkeypatch.delenv("OPENAI_BASE_URL", raising=False)
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    assert list(map(chat._key_for, ["api.openai.com", "127.0.0.1", "llm.example"])) == [KEY, KEY, ""]

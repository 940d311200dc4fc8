"""The service on one corpus: a second propagation, 20 queues, the page's requests, and 20 readers during jobs.

python benchmarks/service.py --corpora DIR
"""

import argparse
import json
import os
import re
import sys
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import datetime
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from subprocess import PIPE, Popen
from threading import Event
from typing import Any

import requests
from measuring import scratch_home, seconds, with_few_labels

from gssl import Corpus, sources
from gssl.service.tokens import own_token
from gssl.sources import Documents

READERS = 20
PER_CLASS = 10
Read = tuple[str, dict[str, Any]]


class Client:
    def __init__(self, url: str, corpus: str) -> None:
        self.url, self.corpus, self._session = url, corpus, requests.Session()
        self._session.trust_env = False
        self._session.headers["Authorization"] = f"Bearer {own_token()}"

    def send(self, method: str, path: str, query: dict[str, Any] | None = None, **body: Any) -> requests.Response:
        return self._session.request(method, self.url + path, params={"corpus": self.corpus, **(query or {})}, **body)

    def ask(self, method: str, path: str, query: dict[str, Any] | None = None, **body: Any) -> Any:
        response = self.send(method, path, query, **body)
        response.raise_for_status()
        return response.json()

    def job(self, kind: str, **body: Any) -> float:
        """The seconds that it ran."""
        job = self.ask("POST", f"/jobs/{kind}", **body)
        while job["state"] in ("queued", "running"):
            time.sleep(0.2)
            job = self.ask("GET", f"/jobs/{job['id']}")
        if job["state"] != "succeeded":
            raise SystemExit(f"A job did not succeed: {job}")
        return (datetime.fromisoformat(job["finished"]) - datetime.fromisoformat(job["started"])).total_seconds()


@contextmanager
def service() -> Iterator[str]:
    with Popen(
        [sys.executable, "-m", "gssl", "serve", "--port", "0"],
        env=os.environ | {"GSSL_TOKEN": own_token()},
        stderr=PIPE,
        text=True,
    ) as process:
        try:
            yield next(found[1] for line in process.stderr or [] if (found := re.search(r"page at (\S+)/", line)))
        finally:
            process.terminate()


def as_file(documents: Documents, copies: range) -> bytes:
    rows = zip(documents.ids, documents.texts, documents.single_labels, strict=True)
    records = ({"id": f"{name}-{copy}", "text": text, "label": label} for name, text, label in rows for copy in copies)
    return "\n".join(map(json.dumps, records)).encode()


def two_propagations(client: Client, file: bytes, more_labels: dict[str, str | None]) -> tuple[float, float]:
    client.job("upload", data=file)
    first = client.job("propagate")
    client.ask("PUT", "/labels", json={"labels": more_labels})
    return first, client.job("propagate")


def notices_an_edit(client: Client) -> bool:
    """A text replaced in Neo4j by one of another class must take that class."""
    surest = client.ask("GET", "/predictions", {"source": "predicted", "order": "most-sure", "limit": 10_000})["items"]
    edited, model = surest[0], next(row for row in surest if row["label"] != surest[0]["label"])
    text = client.ask("GET", "/document", {"id": model["id"]})["text"]
    with Corpus(client.corpus) as corpus:
        edit = "MATCH (d:Document {corpus: $corpus, name: $name}) SET d.text = $text"
        corpus.query(edit, {"name": edited["id"], "text": text})
    client.job("propagate")
    return client.ask("GET", "/document", {"id": edited["id"]})["label"] == model["label"]


def reads(client: Client) -> list[Read]:
    some_id = client.ask("GET", "/predictions", {"source": "predicted", "limit": 1})["items"][0]["id"]
    word = client.ask("GET", "/words")[0]["words"][0]["word"]
    return [
        ("/corpus", {}),
        ("/predictions", {"after": f"0:{some_id}"}),
        ("/documents", {"order": "least-sure"}),
        ("/documents", {"q": word}),
        ("/documents", {"q": f'"{word}"'}),
        ("/words", {}),
        ("/word", {"word": word}),
        ("/explain", {"id": some_id}),
        ("/suggest", {}),
        ("/jobs", {}),
    ]


def read_during(client: Client, mix: list[Read], kind: str, **body: Any) -> str:
    ended = Event()

    def read(start: int) -> list[tuple[int, float]]:
        own, answers = Client(client.url, client.corpus), []
        for path, query in islice(cycle(mix), start, None):
            if ended.is_set():
                break
            response = own.send("GET", path, query)
            answers.append((response.status_code, response.elapsed.total_seconds()))
        return answers

    with ThreadPoolExecutor(READERS) as pool:
        readers = pool.map(read, range(READERS))
        try:
            took = client.job(kind, **body)
        finally:
            ended.set()
        statuses, waits = zip(*(answer for answers in readers for answer in answers), strict=True)
    counted = ", ".join(f"{number} x {status}" for status, number in sorted(Counter(statuses).items()))
    return f"| {kind} | {took:.1f} | {counted} | {median(waits):.2f} | {max(waits):.1f} |"


def queues(client: Client, people: int, relabelled: dict[str, str | None]) -> float:
    """Return the seconds until that many people, who ask at once after a change of labels, all have their queues."""
    clients = [Client(client.url, client.corpus) for _ in range(people)]
    for number, own in enumerate(clients):
        own.ask("POST", "/queue", json={"person": str(number), "top": 0})
    client.ask("PUT", "/labels", json={"labels": relabelled})

    def ask(number: int) -> Any:
        return clients[number].ask("POST", "/queue", json={"person": str(number)})

    with ThreadPoolExecutor(people) as pool:
        return seconds(lambda: list(pool.map(ask, range(people))))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpora", type=Path, required=True)
    parser.add_argument("--corpus", default="agnews")
    parser.add_argument("--copies", type=int, default=1, help="of each document, for a larger corpus")
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    truth = sources.read(arguments.corpora / f"{arguments.corpus}.jsonl.gz")
    few, more = with_few_labels(truth, PER_CLASS), with_few_labels(truth, PER_CLASS + 2)
    file = as_file(few, range(arguments.copies))
    more_labels = {f"{name}-0": label for name, label in zip(more.ids, more.single_labels, strict=True) if label}

    with scratch_home(), service() as url:
        print("| corpus | first propagation (s) | after new labels (s) | ratio |\n| --- | --- | --- | --- |")
        for repeat in range(1 + arguments.repeats):  # a cold process would flatter the ratio
            client = Client(url, f"run {repeat}" if repeat else "warming up")
            first, second = two_propagations(client, file, more_labels)
            print(f"| {client.corpus} | {first:.2f} | {second:.2f} | {second / first:.2f} |", flush=True)
        print(f"\nA text edited in Neo4j changes its label: {notices_an_edit(client)}")

        # Each round clears one more label, so that each must learn.
        cleared = ({name: None} for name in more_labels)
        one, twenty = (median(queues(client, people, next(cleared)) for _ in range(5)) for people in (1, READERS))
        print(f"\nOne queue: {one:.2f} s. {READERS} at once: {twenty:.2f} s, or {twenty / one:.2f} times as long.")

        mix = reads(client)
        print("\n| request | median of 5 (ms) |\n| --- | --- |")
        for path, query in mix:
            taken = median(seconds(partial(client.ask, "GET", path, query)) for _ in range(5))
            print(f"| {path} {query or ''} | {1000 * taken:.0f} |", flush=True)

        print(f"\n| job, under {READERS} readers | its time (s) | statuses | median wait (s) | longest (s) |")
        print("| --- | --- | --- | --- | --- |")
        print(read_during(client, mix, "propagate"), flush=True)
        print(read_during(client, mix, "upload", data=as_file(few, range(-1, 0))))


if __name__ == "__main__":
    main()

"""Run `gssl ask` against a real llama-server on loopback, kill it halfway, run it again, and undo it.

python benchmarks/llama_server.py --corpora DIR --gguf FILE [--server PATH]

conda-forge's llama.cpp has the server. Its convert_hf_to_gguf.py makes the file from a model such as
HuggingFaceTB/SmolLM2-135M-Instruct. So small a model mostly guesses: this tests the protocol, and not the accuracy.

It does so twice. With class names alone, gssl keeps every answer. With a label for each class, it can put control
questions, and keeps either all of the answers or none.
"""

import gzip
import json
import os
import socket
import subprocess
import sys
import time
from contextlib import suppress
from itertools import islice
from uuid import uuid4

import requests
from draws import parser

from gssl import Corpus

DOCUMENTS = 600
BUDGET = 40
ANSWERS = "MATCH (d:Document {corpus: $corpus}) WHERE d.asked_in IS NOT NULL RETURN d.asked_label AS label"


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def await_server(address: str, server: subprocess.Popen) -> None:
    while server.poll() is None:
        with suppress(requests.ConnectionError):
            if requests.get(f"{address}/health", timeout=5).ok:
                return
        time.sleep(0.2)
    sys.exit("llama-server has ended.")


def try_out(corpus: Corpus, address: str, key: str, classes: set[str]) -> int:
    """Return how many answers were kept after the kill and the rerun."""
    command = [sys.executable, "-m", "gssl", "ask", "--corpus", corpus.name, "--llm", f"{address}/v1"]
    command += ["--llm-model", "local", "--budget", str(BUDGET)]
    refused = subprocess.run(command, env=os.environ | {"GSSL_LLM_KEY": "wrong"}, capture_output=True, text=True)
    assert refused.returncode == 1 and "401" in refused.stderr, refused.stderr

    environment = os.environ | {"GSSL_LLM_KEY": key}
    with subprocess.Popen(command, env=environment) as killed:
        while len(corpus.query(ANSWERS)) < BUDGET / 4 and killed.poll() is None:
            time.sleep(0.2)
        killed.kill()
    print(f"Killed after {len(corpus.query(ANSWERS))} answers.", flush=True)
    subprocess.run(command, env=environment, check=True)
    answers = [row["label"] for row in corpus.query(ANSWERS) if row["label"] is not None]
    assert set(answers) <= classes, answers
    print(corpus.undo())
    assert not corpus.query(ANSWERS)
    return len(answers)


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--gguf", required=True)
    options.add_argument("--server", default="llama-server")
    args = options.parse_args()
    with gzip.open(args.corpora / "agnews.jsonl.gz", "rt", encoding="utf-8") as lines:
        rows = list(map(json.loads, islice(lines, DOCUMENTS)))
    examples = {row["label"]: row["id"] for row in rows}

    port = free_port()
    address = f"http://127.0.0.1:{port}"
    key = uuid4().hex
    command = [args.server, "--model", args.gguf, "--host", "127.0.0.1", "--port", str(port), "--api-key", key]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as server, Corpus(f"llama-{key[:8]}") as corpus:
        try:
            corpus.ingest([{"id": row["id"], "text": row["text"]} for row in rows])
            await_server(address, server)
            corpus.propagate(classes=sorted(examples))
            assert try_out(corpus, address, key, set(examples)) == BUDGET
            corpus.label({id: label for label, id in examples.items()})
            assert try_out(corpus, address, key, set(examples)) in (0, BUDGET)
        finally:
            server.terminate()
            corpus.drop()


if __name__ == "__main__":
    main()

"""One text through `gssl serve --model`, beside the same model loaded in Python.

python benchmarks/serving.py --corpora DIR
"""

import argparse
import json
import os
import re
import secrets
import sys
import tempfile
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from statistics import median
from subprocess import PIPE, Popen

from measuring import seconds

import gssl
from gssl import sources

CODED = 2400
REQUESTS = 300


def ask(connection: HTTPConnection, token: str, text: str) -> None:
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
    connection.request("POST", "/predict", json.dumps({"texts": [text]}).encode(), headers)
    (_,) = json.load(connection.getresponse())


def compare(path: Path, texts: list[str]) -> tuple[float, float]:
    """Return the median seconds for one text, served and in Python. The two take turns."""
    token = secrets.token_hex(16)
    model = gssl.load(path)
    command = [sys.executable, "-m", "gssl", "serve", "--port", "0", "--model", str(path)]
    with Popen(command, env=os.environ | {"GSSL_TOKEN": token}, stderr=PIPE, text=True) as process:
        try:
            address = next(found[1] for line in process.stderr or [] if (found := re.search(r"http://(\S+)/", line)))
            served = partial(ask, HTTPConnection(address), token)
            times = [(seconds(partial(served, text)), seconds(partial(model.predict, [text]))) for text in texts]
        finally:
            process.terminate()
    return median(each for each, _ in times), median(each for _, each in times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpora", type=Path, required=True)
    injuries = sources.read(parser.parse_args().corpora / "injuries.jsonl.gz")
    texts = list(injuries.texts)
    print("| embedding | served | in Python | ratio |\n| --- | --- | --- | --- |")
    for embedding in (None, "default"):
        with tempfile.TemporaryDirectory() as folder:
            model = gssl.GraphClassifier(embedding=embedding).fit(texts[:CODED], injuries.single_labels[:CODED])
            model.save(path := Path(folder, "model"))
            served, loaded = compare(path, texts[CODED : CODED + REQUESTS])
        print(f"| {embedding} | {1000 * served:.1f} ms | {1000 * loaded:.1f} ms | {served / loaded:.1f} |", flush=True)


if __name__ == "__main__":
    main()

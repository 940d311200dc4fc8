"""The local server's CPU time to start and to ingest, with gssl's Java options and with alternatives.

python benchmarks/server_options.py --corpora DIR
"""

import argparse
import gzip
import json
import tempfile
from itertools import islice
from pathlib import Path

import neo4j
import psutil

from gssl import Corpus
from gssl.localdb import LocalDatabase, process

REQUIRED = [option for option in process.JAVA_OPTIONS if not option.startswith("-XX:")]
OURS = list(process.JAVA_OPTIONS)
VARIANTS = {
    "java-defaults": REQUIRED,
    "gssl": OURS,
    "parallel-collector": [option.replace("Serial", "Parallel") for option in OURS],
    "quick-compiler-only": [*OURS, "-XX:TieredStopAtLevel=1"],
}


def cpu_seconds(options: list[str], texts: list[str]) -> tuple[float, float, float]:
    """For the first start, a first ingest, and a second one on the then warm server."""
    process.JAVA_OPTIONS = [*options, "-XX:ActiveProcessorCount=2"]
    with tempfile.TemporaryDirectory() as home:
        database = LocalDatabase(Path(home))
        try:
            server = database.start()
            java = psutil.Process(server.pid)
            marks = [sum(java.cpu_times()[:2])]
            with neo4j.GraphDatabase.driver(server.uri, auth=(server.username, server.password)) as driver:
                for name in ("first", "second"):
                    Corpus(name, driver).ingest(texts)
                    marks.append(sum(java.cpu_times()[:2]))
        finally:
            database.stop()
    return marks[0], marks[1] - marks[0], marks[2] - marks[1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpora", type=Path, required=True)
    parser.add_argument("--documents", type=int, default=2000)
    parser.add_argument("--variants", nargs="+", choices=VARIANTS, default=list(VARIANTS))
    arguments = parser.parse_args()
    with gzip.open(arguments.corpora / "20ng-train.jsonl.gz", "rt", encoding="utf-8") as lines:
        texts = [json.loads(line)["text"] for line in islice(lines, arguments.documents)]
    print("| options | start (CPU s) | first ingest | second ingest |\n| --- | --- | --- | --- |")
    for name in arguments.variants:
        print(f"| {name} |", *(f"{value:.1f} |" for value in cpu_seconds(VARIANTS[name], texts)), flush=True)


if __name__ == "__main__":
    main()

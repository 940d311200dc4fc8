"""Dask with one and with two worker processes of one thread, its growth, and what `run --sample` costs in accuracy.

python benchmarks/workers.py --corpora DIR [speed] [growth] [sample]

The documents are those of growth.py, in Parquet parts. Past 500,000, the parts are copies of the first ones.
"""

import argparse
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow
from distributed import Client, LocalCluster
from draws import draw, load
from growth import generate
from measuring import gssl, seconds
from pyarrow import parquet

from gssl import GraphClassifier, on_cluster, sources
from gssl.features.embedding import embed
from gssl.trust.evaluation import evaluate

PART, PARTS = 25_000, 20


@contextmanager
def cluster(workers: int) -> Iterator[Client]:
    options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(n_workers=workers, **options) as made, Client(made, set_as_default=False) as client:
        yield client


def peak_bytes() -> int:
    line = next(line for line in Path("/proc/self/status").read_text().splitlines() if line.startswith("VmHWM"))
    return 1024 * int(line.split()[1])


def prepare(corpora: Path, folder: Path) -> None:
    rows = generate(sources.read(corpora / "20ng-train.jsonl.gz"), PART * PARTS)
    (folder / "parts").mkdir()
    for number in range(PARTS):
        part = list(islice(rows, PART))
        parquet.write_table(pyarrow.Table.from_pylist(part), folder / "parts" / f"{number}.parquet")
        if not number:
            texts, labels = zip(*((row["text"], row["label"]) for row in part[:10_000]), strict=True)
            GraphClassifier(embedding=None).fit(texts, labels).save(folder / "model")


def predict(folder: Path, parts: int, client: Client | None) -> tuple[float, int, list[bytes]]:
    """Seconds, the command's peak memory, and the labels of the first parts."""
    source, out = (Path(tempfile.mkdtemp(dir=folder)) for _ in range(2))
    for number in range(parts):
        os.link(folder / "parts" / f"{number % PARTS}.parquet", source / f"{number}.parquet")
    scheduler = ["--scheduler", client.scheduler.address] if client else []
    cost = gssl("predict", source, "--model", folder / "model", "--out", out, *scheduler)
    return cost.seconds, cost.peak_bytes, [(out / f"{number}.parquet").read_bytes() for number in range(2)]


def speed(corpora: Path, folder: Path) -> None:
    texts, times = list(sources.read(corpora / "agnews.jsonl.gz").texts)[:2048], {}
    alone = predict(folder, 2, None)[2], embed(texts[:256], "default", keep=False)
    for workers in (1, 2):
        with cluster(workers) as client, on_cluster(client):
            predict(folder, 2, client)  # to load the libraries, and then the embedding model
            assert np.allclose(embed(texts[: 256 * workers], "default", keep=False)[:256], alone[1], atol=1e-5)
            predicting, _, labels = predict(folder, PARTS, client)
            assert labels == alone[0]
            times[workers] = predicting, seconds(partial(embed, texts, "default", keep=False))
        print(f"{workers} workers: predict {times[workers][0]:.1f} s, embed {times[workers][1]:.1f} s", flush=True)
    print("two are {:.2f} and {:.2f} times as fast".format(*np.divide(times[1], times[2])))


def growth(_corpora: Path, folder: Path) -> None:
    for parts in (PARTS, 10 * PARTS):
        with cluster(2) as client:
            taken, own, _ = predict(folder, parts, client)
            workers = max(client.run(peak_bytes).values())
        print(
            f"{parts * PART:,}: {taken:.1f} s; the client {own / 1e6:.0f} MB, a worker {workers / 1e6:.0f} MB",
            flush=True,
        )


def sample(corpora: Path, _folder: Path) -> None:
    """As `run --sample` learns and labels, without the database."""
    for name in ("agnews", "20ng-train", "banking77"):
        (features, truth), rng, scores = load(corpora, name), np.random.default_rng(100), []
        texts, known = np.array(features.texts, object), draw(truth, 10, rng)
        for size in (1000, 3000, len(truth)):
            chosen = known.copy()
            chosen[rng.permutation(np.flatnonzero(~known))[:size]] = True
            model = GraphClassifier(embedding=None).fit(texts[chosen], np.where(known, truth, None)[chosen])
            found = np.empty(len(texts), object)
            found[chosen], found[~chosen] = model.transduction_, model.predict(texts[~chosen])
            scores.append(f"{100 * evaluate(truth[~known].tolist(), found[~known].tolist()).macro_f1:.1f}")
        print(name, *scores, sep=" | ", flush=True)


def main() -> None:
    parts = {"speed": speed, "growth": growth, "sample": sample}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--corpora", type=Path, required=True)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if args.parts != ["sample"]:
            prepare(args.corpora, Path(folder))
        for name in args.parts:
            parts[name](args.corpora, Path(folder))


if __name__ == "__main__":
    main()

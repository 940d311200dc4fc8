"""The approximate neighbour search beside the exact one.

python benchmarks/neighbours.py --corpora DIR                           macro-F1 with each forced on real corpora
python benchmarks/neighbours.py --corpora DIR --sizes 15000 1000000     time on generated documents of 30 words
"""

import argparse
import resource
import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from draws import draw, learn_from, load, macro_f1
from growth import generate
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from gssl import sources
from gssl.features import neighbours

LIMITS = {"exact": sys.maxsize, "approximate": 0}
LABELS_A_CLASS = 10
NEIGHBOURS, DIMENSIONS = 15, 128
MAX_TIMED_EXACTLY = 50_000
CHECKED_ROWS = 100


def accuracy(folder: Path, name: str, draws: int) -> None:
    corpus, truth = load(folder, name)
    masks = [draw(truth, LABELS_A_CLASS, np.random.default_rng(seed)) for seed in range(draws)]
    scores = {}
    for search, neighbours.MAX_EXACT_ROWS in LIMITS.items():
        features = replace(corpus)  # without what the other search derived
        scores[search] = np.mean([macro_f1(learn_from(features, truth, known), truth, known) for known in masks])
    print(f"{name:12}", " | ".join(f"{search} {score:.2f}" for search, score in scores.items()), flush=True)


def closeness(rows: np.ndarray | sparse.csr_array, graph: sparse.csr_array) -> float:
    """The sum of the found neighbours' cosines over that of the true ones, on a sample of rows."""
    checked = np.random.default_rng(0).choice(rows.shape[0], CHECKED_ROWS, replace=False)
    best = 0.0
    for row in checked:
        cosines = rows @ (rows[[row]].toarray()[0] if sparse.issparse(rows) else rows[row])
        cosines[row] = 0
        best += np.partition(cosines, -NEIGHBOURS)[-NEIGHBOURS:].sum()
    return graph[checked].sum() / best


def speed(posts: sources.Documents, size: int) -> None:
    vectorizer = TfidfVectorizer(stop_words="english", min_df=2, sublinear_tf=True, dtype=np.float32)
    words = sparse.csr_array(vectorizer.fit_transform(row["text"] for row in generate(posts, size)))
    topics = normalize(words @ randomized_svd(words[:20_000], DIMENSIONS, n_iter=1, random_state=0)[2].T, copy=False)
    for kind, rows in (("sparse", words), ("dense", topics)):
        for search, neighbours.MAX_EXACT_ROWS in LIMITS.items():
            if search == "approximate" or size <= MAX_TIMED_EXACTLY:
                start = time.process_time()
                graph = neighbours.nearest(rows, NEIGHBOURS)
                taken = time.process_time() - start
                print(f"{size:9,} {kind:7}{search:12}{taken:7.1f} CPU s, {closeness(rows, graph):.1%}", flush=True)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(f"Peak memory so far, with the rows: {peak / 1e9:.2f} GB", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("names", nargs="*", default=["agnews", "r8-words", "webkb", "20ng-train", "banking77"])
    parser.add_argument("--sizes", nargs="+", type=int)
    parser.add_argument("--draws", type=int, default=3)
    parser.add_argument("--corpora", type=Path, required=True)
    arguments = parser.parse_args()
    if arguments.sizes:
        posts = sources.read(arguments.corpora / "20ng-train.jsonl.gz")
        for size in arguments.sizes:
            speed(posts, size)
    else:
        for name in arguments.names:
            accuracy(arguments.corpora, name, arguments.draws)


if __name__ == "__main__":
    main()

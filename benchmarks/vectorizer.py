"""Time GraphOfWordsVectorizer against the same weights through NetworkX, and against TfidfVectorizer.

python benchmarks/vectorizer.py --corpora DIR
"""

import argparse
import time
from collections.abc import Callable
from pathlib import Path

import networkx as nx
import numpy as np
from scipy import sparse
from sklearn.feature_extraction import DictVectorizer
from sklearn.feature_extraction.text import TfidfVectorizer

from gssl import GraphOfWordsVectorizer, sources

WINDOW = 3


def through_networkx(texts: list[str]) -> sparse.csr_matrix:
    def degrees(words: list[str]) -> dict[str, float]:
        graph = nx.Graph()
        graph.add_nodes_from(words)
        for lag in range(1, WINDOW):
            graph.add_edges_from((a, b) for a, b in zip(words, words[lag:], strict=False) if a != b)
        return nx.degree_centrality(graph)

    weights = DictVectorizer().fit_transform(degrees(text.split()) for text in texts)
    return weights @ sparse.diags(np.log((len(texts) + 1) / np.bincount(weights.indices)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpora", type=Path, required=True)
    parser.add_argument("--corpus", default="r8")
    parser.add_argument("--repeats", type=int, default=5)
    arguments = parser.parse_args()
    texts = list(sources.read(arguments.corpora / f"{arguments.corpus}.jsonl.gz").texts)
    rivals: dict[str, Callable[[list[str]], sparse.csr_matrix]] = {
        "gssl": GraphOfWordsVectorizer(window=WINDOW, analyzer=str.split).fit_transform,
        "NetworkX": through_networkx,
        "TfidfVectorizer": TfidfVectorizer(analyzer=str.split).fit_transform,
    }
    seconds, results = dict.fromkeys(rivals, np.inf), {}
    for _ in range(arguments.repeats):
        for name, vectorize in rivals.items():
            start = time.process_time()
            results[name] = vectorize(texts)
            seconds[name] = min(seconds[name], time.process_time() - start)
    if abs(results["gssl"] - results["NetworkX"]).max() > 1e-9:
        raise SystemExit("gssl's weights differ from NetworkX's.")
    print(f"{len(texts):,} texts; least CPU time of {arguments.repeats} runs; the weights equal NetworkX's")
    for name, taken in seconds.items():
        print(f"{name:16} {taken:6.3f} s  {taken / seconds['gssl']:5.2f} x gssl's")


if __name__ == "__main__":
    main()

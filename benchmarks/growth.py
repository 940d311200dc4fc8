"""Time and memory of `gssl run`, and the time of `gssl drop`, as the corpus grows, each size on a new server.

python benchmarks/growth.py --corpora DIR 20000 200000 1000000

The documents are generated from the word statistics of 20 Newsgroups. They serve for time and memory only.
"""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import psutil
from measuring import gssl, scratch_home

from gssl import Corpus, sources
from gssl.graph import tokenize
from gssl.localdb import LocalDatabase
from gssl.text import TextSettings

SENTENCES, SENTENCE_WORDS = 3, 10
NEW_WORD_SHARE = 0.02  # from an endless Zipf tail, so that the vocabulary keeps growing
LABELS_A_CLASS = 10


def generate(posts: sources.Documents, size: int) -> Iterator[dict[str, str | None]]:
    """Each sentence is a Markov chain over the word pairs of one class, which jumps to a random word now and then."""
    tokens, chance = tokenize(posts.texts, TextSettings(lemmatizer="none")), np.random.default_rng(0)
    classes, codes = np.unique(np.array(posts.single_labels), return_inverse=True)
    token_classes, words = codes[tokens.documents()], np.array(tokens.words, object)
    keys = token_classes * len(words) + tokens.ids
    places = np.argsort(keys, kind="stable")  # of tokens, by class and word
    firsts = np.searchsorted(keys[places], np.arange(len(classes) * len(words) + 1))

    def any_place(low: np.ndarray, high: np.ndarray) -> np.ndarray:
        return places[chance.integers(firsts[low], firsts[high])]

    for start in range(0, size, 10_000):
        numbers = np.arange(start, min(start + 10_000, size))
        base = np.repeat(numbers % len(classes), SENTENCES) * len(words)
        at, columns = any_place(base, base + len(words)), []
        for _ in range(SENTENCE_WORDS):
            columns.append(words[tokens.ids[at]])
            following = (any_place(keys[at], keys[at] + 1) + 1) % len(keys)
            jumps = (chance.random(len(at)) < 0.2) | (token_classes[following] != token_classes[at])
            at = np.where(jumps, any_place(base, base + len(words)), following)
        chosen = np.stack(columns, axis=1)
        new = chance.random(chosen.shape) < NEW_WORD_SHARE
        chosen[new] = [f"w{rank:x}" for rank in chance.zipf(1.1, new.sum())]
        for number, sentences in zip(numbers.tolist(), chosen.reshape(len(numbers), SENTENCES, -1), strict=True):
            label = str(classes[number % len(classes)]) if number < LABELS_A_CLASS * len(classes) else None
            yield {"id": f"g{number}", "text": " ".join(" ".join(row) + "." for row in sentences), "label": label}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="+", type=int)
    parser.add_argument("--corpora", type=Path, required=True)
    arguments = parser.parse_args()
    posts = sources.read(arguments.corpora / "20ng-train.jsonl.gz")
    print(
        "| documents | words | edges | `gssl run` | gssl's peak memory | the server's memory | on disk | `gssl drop` |"
    )
    print("| --- " * 8 + "|")
    for size in arguments.sizes:
        with scratch_home() as home:
            with (home / "generated.jsonl").open("w", encoding="utf-8") as file:
                file.writelines(json.dumps(row) + "\n" for row in generate(posts, size))
            cost = gssl("run", file.name, "--embedding", "none")
            server_bytes = psutil.Process(LocalDatabase(home).start().pid).memory_info().rss
            with Corpus("generated") as corpus:
                words, edges = corpus.record().features, corpus.query("MATCH ()-[r]->() RETURN count(r) AS n")[0]["n"]
            disk = sum(path.stat().st_size for path in (home / "neo4j").rglob("*") if path.is_file())
            dropping = gssl("drop", "--corpus", "generated", "--yes")
        gigabytes = " | ".join(f"{value / 1e9:.2f} GB" for value in (cost.peak_bytes, server_bytes, disk))
        cells = f"{size:,} | {words:,} | {edges:,} | {cost.seconds:.0f} s | {gigabytes} | {dropping.seconds:.0f} s"
        print(f"| {cells} |", flush=True)


if __name__ == "__main__":
    main()

"""Time each stage beside its peer, on 20 Newsgroups with 10 labels a class.

python benchmarks/speed.py --corpora DIR [memory] [store]
"""

import argparse
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from statistics import median

import neo4j
import numpy as np
import usual_ways
from measuring import gssl, python, scratch_home, seconds, with_few_labels
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.semi_supervised import LabelSpreading

from gssl import Corpus, GraphClassifier, sources
from gssl.graph import count, tokenize
from gssl.localdb import LocalDatabase
from gssl.sources import Documents
from gssl.sources.tables import write_table
from gssl.text import TextSettings

PY2NEO_TOKENS = 4000


def report(stage: str, peer: str, ours: float, theirs: float) -> None:
    print(f"| {stage} | {ours:.2f} s | {peer} | {theirs:.2f} s | {ours / theirs:.3g} |", flush=True)


def in_turn(ours: Callable[[], object], theirs: Callable[[], object], rounds: int = 3) -> tuple[float, float]:
    times = [(seconds(ours), seconds(theirs)) for _ in range(rounds)]
    return median(pair[0] for pair in times), median(pair[1] for pair in times)


def memory(documents: Documents, _corpora: Path) -> None:
    texts, labels = list(documents.texts), documents.single_labels
    codes = np.unique([label or "" for label in labels], return_inverse=True)[1] - 1

    def label_spreading() -> None:
        weights = TfidfVectorizer(sublinear_tf=True, stop_words="english", min_df=2, max_df=0.5).fit_transform(texts)
        LabelSpreading(kernel="rbf", gamma=5).fit(weights, codes)

    times = in_turn(
        lambda: count(tokenize(texts, TextSettings())), lambda: CountVectorizer(ngram_range=(1, 2)).fit_transform(texts)
    )
    report("text to counts", "`CountVectorizer(ngram_range=(1, 2))`", *times)
    times = in_turn(lambda: GraphClassifier().fit(texts, labels), label_spreading, 7)
    report("`GraphClassifier.fit`", "`TfidfVectorizer` + `LabelSpreading`", *times)
    times = in_turn(lambda: gssl("--help"), lambda: python("-c", "import sklearn.svm"), 5)
    report("`gssl --help`", "`import sklearn.svm`", *times)


def store(documents: Documents, corpora: Path) -> None:
    blocks, later = count(tokenize(documents.texts, TextSettings())), sources.read(corpora / "20ng-test.jsonl.gz")
    with scratch_home() as home:
        file, more = home / "posts.jsonl", home / "more.jsonl"
        write_table(
            ["id", "text", "label"], zip(documents.ids, documents.texts, documents.single_labels, strict=True), file
        )
        more_ids = [f"later {i}" for i in range(100)]
        write_table(["id", "text"], zip(more_ids, later.texts, strict=False), more)

        cold_run = gssl("run", file, "--corpus", "cold").seconds
        server = LocalDatabase(home).start()
        auth = server.username, server.password
        with neo4j.GraphDatabase.driver(server.uri, auth=auth, notifications_min_severity="OFF") as driver:
            few = replace(later, ids=later.ids[:1000], texts=list(later.texts)[:1000], labels=later.labels[:1000])
            usual_ways.write_with_merge(driver, "warm-up", few, count(tokenize(few.texts, TextSettings())))
            usual_ways.read_a_row_an_edge(driver, "warm-up")
            gssl("export", "--corpus", "cold", "--out", home / "blocks")

            write = seconds(lambda: usual_ways.write_with_merge(driver, "usual", documents, blocks))
            read = seconds(lambda: usual_ways.read_a_row_an_edge(driver, "usual"))
            ingest = gssl("ingest", file, "--corpus", "warm").seconds
            report("`gssl ingest`", "the usual write", ingest, write)
            export = median(gssl("export", "--corpus", "warm", "--out", home / "blocks").seconds for _ in range(3))
            report("`gssl export`", "reading a row an edge", export, read)
            run = gssl("run", file, "--corpus", "run").seconds
            report("`gssl run`", "the usual write and read", run, write + read)
            report("`gssl run`, creating and starting the server", "the same, on a warm server", cold_run, write + read)
            tokens = blocks.with_markers()[1].sum()
            by_token = usual_ways.py2neo_seconds_a_token(server, "thesis", documents, PY2NEO_TOKENS)
            report("`gssl run`", f"py2neo, from {PY2NEO_TOKENS:,} of {tokens:,} tokens", run, by_token * tokens)
            times = in_turn(
                lambda: gssl("ingest", more, "--corpus", "warm"), lambda: gssl("remove", "--corpus", "warm", *more_ids)
            )
            report("adding 100 posts", "`gssl ingest` of all", times[0], ingest)
            report("removing 100 posts", "`gssl ingest` of all", times[1], ingest)
            score = Corpus("run", driver).evaluate(corpora / "20ng-train.jsonl.gz").macro_f1
            print(f"\nMacro-F1 of `gssl run`, with blank posts as misses: {100 * score:.1f}")


def main() -> None:
    parts = {"memory": memory, "store": store}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--corpora", type=Path, required=True)
    arguments = parser.parse_args()
    documents = with_few_labels(sources.read(arguments.corpora / "20ng-train.jsonl.gz"), 10)
    print("| stage | gssl | peer | its time | ratio |\n| --- | --- | --- | --- | --- |")
    for name in arguments.parts:
        parts[name](documents, arguments.corpora)


if __name__ == "__main__":
    main()

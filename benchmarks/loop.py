"""A round of labelling on 20 Newsgroups: 10 new labels, beside a first `fit` and a first `gssl propagate`.

python benchmarks/loop.py --corpora DIR
"""

import argparse
from functools import partial
from pathlib import Path
from statistics import median

from measuring import gssl, python, scratch_home, seconds, with_few_labels
from service import Client, service

from gssl import Corpus, GraphClassifier, sources
from gssl.sources.tables import write_table

ROUNDS = 3
SERVED_ROUNDS = 7  # after one that warms the service up


def two_propagations(name: str, file: Path, more_labels: dict) -> tuple[float, float]:
    gssl("ingest", file, "--corpus", name)
    first = gssl("propagate", "--corpus", name).seconds
    with Corpus(name) as corpus:
        corpus.label(more_labels)
    return first, gssl("propagate", "--corpus", name).seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpora", type=Path, required=True)
    truth = sources.read(parser.parse_args().corpora / "20ng-train.jsonl.gz")
    few, texts = with_few_labels(truth, 10), list(truth.texts)
    spare = [
        (id, label)
        for id, label, known in zip(truth.ids, truth.single_labels, few.single_labels, strict=True)
        if not known
    ]
    batches = (dict(spare[start : start + 10]) for start in range(0, len(spare), 10))
    fits = [seconds(lambda: GraphClassifier().fit(texts, few.single_labels)) for _ in range(ROUNDS)]
    print(f"fit: {(fit := median(fits)):.2f} s; the process's first, which also loads the lemmas, {fits[0]:.2f} s")
    with scratch_home() as home, Corpus("posts") as corpus:
        write_table(["id", "text", "label"], zip(few.ids, texts, few.single_labels, strict=True), home / "posts.jsonl")
        gssl("run", home / "posts.jsonl")  # which also warms the server up
        times = [two_propagations(f"copy {number}", home / "posts.jsonl", next(batches)) for number in range(ROUNDS)]
        first, second = map(median, zip(*times, strict=True))
        print(f"gssl propagate: first {first:.1f} s, after 10 labels {second:.1f} s: {second / first:.2f}")

        corpus.save(home / "model")
        use = f"import gssl; gssl.load({str(home / 'model')!r}).predict(['a text'])"
        loading = median(python("-c", use).seconds for _ in range(ROUNDS))
        print(f"a fresh process loads the saved model and labels a text in {loading:.2f} s: {loading / fit:.2f} of fit")

        with service() as url:
            client, answers, stored = Client(url, "posts"), [], []
            print(f"a new service's first suggestions: {seconds(partial(client.ask, 'GET', '/suggest')):.1f} s")
            for _ in range(1 + SERVED_ROUNDS):
                label = partial(client.ask, "PUT", "/labels", json={"labels": next(batches)})
                answers.append(seconds(label) + seconds(partial(client.ask, "GET", "/suggest")))
                stored.append(answers[-1] + client.job("propagate"))
        for name, times in {"suggestions with fresh predictions": answers, "all predictions stored": stored}.items():
            taken = median(times[1:])
            print(f"tenth label to {name}: {taken:.2f} s: {taken / fit:.2f} of fit, {taken / fits[0]:.2f} of the first")


if __name__ == "__main__":
    main()

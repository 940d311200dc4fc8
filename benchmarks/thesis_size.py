"""Run the thesis's method on a large generated corpus, with every word kept, and report its time and memory.

python benchmarks/thesis_size.py --corpora DIR
"""

import argparse
import resource
import sys
import time
from pathlib import Path

import numpy as np
from draws import learn
from growth import generate

from gssl import sources
from gssl.features import Features
from gssl.methods.thesis.options import FF_WEIGHTS, ThesisOptions
from gssl.text import TextSettings

LABELS_A_CLASS = 100


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpora", type=Path, required=True)
    parser.add_argument("--size", type=int, default=100_000)
    parser.add_argument("--ff", choices=FF_WEIGHTS, default=ThesisOptions.ff)
    arguments = parser.parse_args()
    posts = sources.read(arguments.corpora / "20ng-train.jsonl.gz")
    texts = [str(row["text"]) for row in generate(posts, arguments.size)]
    n_classes = len(set(posts.single_labels))
    truth, given = np.arange(len(texts)) % n_classes, LABELS_A_CLASS * n_classes  # the classes take turns
    features = Features.from_texts(texts, TextSettings(lemmatizer="none"))
    labels = [*truth[:given].tolist(), *[None] * (len(texts) - given)]
    start = time.process_time()
    model = learn(features, labels, method="thesis", options={"ff": arguments.ff})
    seconds = time.process_time() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    accuracy = np.mean(np.array(model.documents.labels[given:]) == truth[given:])
    print(f"{len(texts):,} documents, {len(features.blocks.words):,} words: accuracy {accuracy:.1%}")
    print(f"{seconds:.0f} s of CPU time; the process peaked at {peak / 1e9:.1f} GB")


if __name__ == "__main__":
    main()

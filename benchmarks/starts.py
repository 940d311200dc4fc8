"""Macro-F1 from class names alone, and for tags beside one linear SVM a tag.

python benchmarks/starts.py --corpora DIR [--embedding default]
"""

import gzip
import json
from collections import Counter
from pathlib import Path

import numpy as np
from draws import draw, load, parser, seeds, tf_idf
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import MultiLabelBinarizer
from sklearn.svm import LinearSVC

from gssl import GraphClassifier
from gssl.trust.evaluation import evaluate, evaluate_tags

DOCUMENTS = 5000
PER_TAG = 10
NAMED = {"agnews": {"sci-tech": "science and technology", "world": "world news"}, "banking77": {}}
TAGGED = "reuters-tags", "nlupp-banking"


def by_names(texts: np.ndarray, truth: np.ndarray, rng: np.random.Generator, embedding: str | None) -> list[float]:
    """From names alone, and then from 1 and from 10 labels a class, each without names and with them."""
    rows, scores = rng.permutation(len(truth))[:DOCUMENTS], []
    texts, truth = texts[rows], truth[rows]
    for count, choices in {0: [True], 1: [False, True], 10: [False, True]}.items():
        known = draw(truth, count, rng)
        for named in choices:
            model = GraphClassifier(classes=sorted(set(truth)) if named else None, embedding=embedding)
            found = model.fit_predict(texts, np.where(known, truth, None))
            scores.append(evaluate(truth[~known].tolist(), found[~known].tolist()).macro_f1)
    return scores


def by_tags(path: Path, rng: np.random.Generator, embedding: str | None) -> list[float]:
    """The SVM's and ours. Each drawn document comes with all its tags."""
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        rows = [row for row in map(json.loads, lines) if row["text"].strip()]
    sizes, texts = Counter(tag for row in rows for tag in row["labels"]), [row["text"] for row in rows]
    truth, binary = [[tag for tag in row["labels"] if sizes[tag] >= 3 * PER_TAG] for row in rows], MultiLabelBinarizer()
    columns, known, words = binary.fit_transform(truth), np.zeros(len(rows), bool), tf_idf(texts)
    for column in columns.T:
        known[rng.permutation(np.flatnonzero(column))[:PER_TAG]] = True
    svm = OneVsRestClassifier(LinearSVC(class_weight="balanced", random_state=0)).fit(words[known], columns[known])
    given = [tags if is_known else None for tags, is_known in zip(truth, known, strict=True)]
    both = binary.inverse_transform(svm.predict(words)), GraphClassifier(embedding=embedding).fit_predict(texts, given)
    rest = np.flatnonzero(~known)
    return [evaluate_tags([truth[i] for i in rest], [found[i] or [] for i in rest]).macro_f1 for found in both]


def main() -> None:
    options = parser(__doc__, draws=3)
    options.add_argument("--embedding")
    options.add_argument("names", nargs="*", default=[*NAMED, *TAGGED])
    args = options.parse_args()
    for name in args.names:
        rngs = map(np.random.default_rng, seeds(args))
        if name in TAGGED:
            runs = [by_tags(args.corpora / f"{name}.jsonl.gz", rng, args.embedding) for rng in rngs]
        else:
            features, truth = load(args.corpora, name)
            truth = np.array([NAMED[name].get(label, label) for label in truth], object)
            runs = [by_names(np.array(features.texts, object), truth, rng, args.embedding) for rng in rngs]
        print(name, *(f"{100 * score:.1f}" for score in np.mean(runs, axis=0)), sep=" | ", flush=True)


if __name__ == "__main__":
    main()

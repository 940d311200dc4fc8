"""gssl's defaults on the corpora that its users have, beside the two things that they would otherwise write.

python benchmarks/users_corpora.py --corpora DIR
"""

import gzip
import json
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import numpy as np
from draws import Mask, draw, parser, seeds
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_union
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from gssl import NONE, GraphClassifier
from gssl.arrays import spread
from gssl.features.embedding import embed
from gssl.features.model_files import DEFAULT_REPOSITORY
from gssl.trust.evaluation import evaluate

SIGNATURES = [
    "Sent from my tablet",
    "Best regards,\nThe library desk\nWe are closed on Sundays. You can renew your loans online at any time.",
    "Many thanks\nFleet and transport\nThis mail is for its addressee only. Tell us if you got it in error.",
    "> We have opened a ticket for you.\n> Please keep its number in the subject line.",
]


@dataclass
class Task:
    rows: list[dict]
    known: Mask
    options: dict = field(default_factory=dict)
    citations: sparse.csr_array | None = None

    @property
    def texts(self) -> list[str]:
        return [row["text"] for row in self.rows]

    @property
    def truth(self) -> np.ndarray:
        return np.array([row["label"] for row in self.rows], object)


def first_coded(size: int, coded: int, rows: list[dict], rng: np.random.Generator) -> Task:
    """A shuffled sheet, of which the first rows are coded."""
    return Task([rows[i] for i in rng.permutation(len(rows))[:size]], np.arange(min(size, len(rows))) < coded)


def signed(rows: list[dict], rng: np.random.Generator) -> Task:
    task = first_coded(400, 60, rows, rng)
    endings = rng.choice([*SIGNATURES, *[""] * len(SIGNATURES)], len(task.rows))
    task.rows = [row | {"text": f"{row['text']}\n\n{end}".strip()} for row, end in zip(task.rows, endings, strict=True)]
    return task


def traffic(rows: list[dict], rng: np.random.Generator) -> Task:
    return Task(rows, np.array([row["split"] == "train" for row in rows]), {"partial": True})


def cited(rows: list[dict], rng: np.random.Generator) -> Task:
    edges = sparse.eye_array(len(rows), format="lil")
    for paper, row in enumerate(rows):
        edges[paper, row["cites"]] = 1
    edges = (edges + edges.T).tocsr().sign()
    by_degree = sparse.diags_array(edges.sum(axis=1) ** -0.5)
    links = {"cites": [[paper, *row["cites"]] for paper, row in enumerate(rows)]}
    known = draw(np.array([row["label"] for row in rows]), 20, rng)
    return Task(rows, known, {"links": links}, (by_degree @ edges @ by_degree).astype(np.float32))


JOBS: dict[str, tuple[Callable[[list[dict], np.random.Generator], Task], list[str]]] = {
    "200 of 5,000 rows coded": (partial(first_coded, 5000, 200), ["patients", "app-reviews", "injuries"]),
    "2,000 of 5,000 coded": (partial(first_coded, 5000, 2000), ["patients", "injuries"]),
    "60 of 400 coded": (partial(first_coded, 400, 60), ["patients", "app-reviews", "agnews"]),
    "the same, half with a signature": (signed, ["patients", "agnews"]),
    "written examples, live traffic": (traffic, ["curekart", "sofmattress"]),
    "20 labels a class, and citations": (cited, ["cora"]),
}


def peer_guesses(classifier: LinearSVC | LogisticRegression, values: np.ndarray, task: Task) -> np.ndarray:
    """A peer smooths its features along any citations, and is told how many rows have no class."""
    if task.citations is not None:
        values = values.astype(np.float32).toarray() if sparse.issparse(values) else values
        values = spread(task.citations, values, share=0.8, steps=10)
    values = normalize(values)
    scores = classifier.fit(values[task.known], task.truth[task.known]).decision_function(values[~task.known])
    guesses = classifier.classes_[scores.argmax(axis=1)]
    guesses[np.argsort(scores.max(axis=1))[: np.sum(task.truth[~task.known] == NONE)]] = NONE
    return guesses


def measure(task: Task) -> list[float]:
    """Return the macro-F1 of both peers and of gssl without and with its model, and how often `predict` agrees."""
    tf_idf = partial(TfidfVectorizer, sublinear_tf=True, min_df=2)
    with_letters = make_union(tf_idf(ngram_range=(1, 2)), tf_idf(analyzer="char_wb", ngram_range=(3, 5)))
    terms = (with_letters if task.citations is None else tf_idf()).fit_transform(task.texts)
    regression = LogisticRegression(C=30, class_weight="balanced", max_iter=1000)
    guesses = [
        peer_guesses(LinearSVC(class_weight="balanced", random_state=0), terms, task),
        peer_guesses(regression, embed(task.texts, DEFAULT_REPOSITORY), task),
    ]
    for embedding in (None, "default"):  # which "auto" chooses here; by this name, its vectors are kept on disk
        model = GraphClassifier(embedding=embedding, **task.options)
        fitted = model.fit_predict(task.texts, np.where(task.known, task.truth, None))[~task.known]
        guesses.append(np.array([label or NONE for label in fitted], object))
    some = np.flatnonzero(~task.known)[:500]
    agreement = np.mean(model.predict([task.texts[i] for i in some]) == model.transduction_[some])
    scores = [evaluate(task.truth[~task.known].tolist(), found.tolist()).macro_f1 for found in guesses]
    return [100 * figure for figure in [*scores, agreement]]


def main() -> None:
    args = parser(__doc__, draws=2).parse_args()
    print("| labels | corpus | SVM | MiniLM | gssl, words alone | gssl | `predict` agrees |\n" + "| --- " * 7 + "|")
    cells = []
    for job, (make, corpora) in JOBS.items():
        for corpus in corpora:
            with gzip.open(args.corpora / f"{corpus}.jsonl.gz", "rt", encoding="utf-8") as lines:
                rows = list(map(json.loads, lines))
            is_small = len(make(rows, np.random.default_rng(0)).rows) <= 400
            draws = range(args.seed, args.seed + 3 * args.draws) if is_small else seeds(args)
            tasks = [make(rows, np.random.default_rng(seed)) for seed in (draws[:1] if make is traffic else draws)]
            cells.append(np.mean(list(map(measure, tasks)), axis=0))
            print(f"| {job} | {corpus} | {' | '.join(f'{figure:.1f}' for figure in cells[-1])} |", flush=True)
    print(f"| mean | | {' | '.join(f'{figure:.1f}' for figure in np.mean(cells, axis=0))} |")


if __name__ == "__main__":
    main()

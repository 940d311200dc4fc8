"""Accuracy on themes and on sub-themes, when they are learned together and each alone.

python benchmarks/levels.py --corpora DIR
"""

import gzip
import json

import numpy as np
from draws import parser, seeds
from sklearn.linear_model import LogisticRegression

from gssl import GraphClassifier
from gssl.features.embedding import embed
from gssl.features.model_files import DEFAULT_MODEL, POOLED

CODED = 300
WITH_SUBTHEME = 100  # of those, in the second trial; the others have a theme alone
STRENGTHS = 1, 10, 100  # the peer's C, of which its best counts


def main() -> None:
    options = parser(__doc__)
    options.set_defaults(seed=200)  # the weight of the themes was chosen on seeds from 100
    args = options.parse_args()
    with gzip.open(args.corpora / "patients.jsonl.gz", "rt", encoding="utf-8") as lines:
        rows = list(map(json.loads, lines))
    texts = [row["text"] for row in rows]
    themes = np.array([row["label"] for row in rows], object)
    subthemes = np.array([f"{row['label']} > {row['subtheme'].strip()}" for row in rows], object)
    parents = dict(zip(subthemes, themes, strict=True))
    vectors = embed(texts, DEFAULT_MODEL + POOLED)

    def trial(seed: int) -> dict[str, float]:
        coded = np.random.default_rng(seed).permutation(len(rows))[:CODED]
        is_coded = np.isin(np.arange(len(rows)), coded)
        has_subtheme = np.isin(np.arange(len(rows)), coded[:WITH_SUBTHEME])

        def accuracy(found: np.ndarray, truth: np.ndarray) -> float:
            return 100 * float(np.mean((found == truth)[~is_coded]))

        def alone(truth: np.ndarray, known: np.ndarray) -> float:
            return accuracy(GraphClassifier().fit_predict(texts, np.where(known, truth, None)), truth)

        both = GraphClassifier(parents=parents).fit(texts, np.where(is_coded, subthemes, None))
        mixed_labels = np.where(has_subtheme, subthemes, np.where(is_coded, themes, None))
        mixed = GraphClassifier(parents=parents).fit(texts, mixed_labels)
        peers = {c: LogisticRegression(C=c, max_iter=1000).fit(vectors[coded], themes[coded]) for c in STRENGTHS}
        return {
            "themes, together": accuracy(both.themes_, themes),
            "themes, alone": alone(themes, is_coded),
            **{f"themes, logistic regression with C={c}": accuracy(peers[c].predict(vectors), themes) for c in peers},
            "sub-themes, together": accuracy(both.transduction_, subthemes),
            "sub-themes, flat": alone(subthemes, is_coded),
            f"themes, together, {WITH_SUBTHEME} with a sub-theme": accuracy(mixed.themes_, themes),
            f"sub-themes, together, {WITH_SUBTHEME} with a sub-theme": accuracy(mixed.transduction_, subthemes),
            f"sub-themes, flat, from those {WITH_SUBTHEME}": alone(subthemes, has_subtheme),
        }

    trials = list(map(trial, seeds(args)))
    for name in trials[0]:
        print(f"{name} | {np.mean([each[name] for each in trials]):.2f}")


if __name__ == "__main__":
    main()

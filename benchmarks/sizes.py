"""Whether the predicted sizes of the classes agree with a check, from a start of keyword hits.

python benchmarks/sizes.py --corpora DIR [patients]
"""

from dataclasses import replace

import numpy as np
from draws import learn_from, load, macro_f1, parser, seeds
from habits import keyword_hits

from gssl.features import Features
from gssl.methods.base import Labels
from gssl.model.model import Model
from gssl.model.settings import LearningSettings
from gssl.trust.check import Check

CHECKED = 200


def trial(features: Features, truth: np.ndarray, rng: np.random.Generator) -> str:
    """Count the classes whose share of all labels, given and predicted, lies inside the report's interval."""
    known = keyword_hits(features, truth, rng)
    before = macro_f1(learn_from(features, truth, known), truth, known)
    check = Check().extended(CHECKED, known, rng)
    known[check.newest] = True
    labels = Labels.of(np.where(known, truth, None).tolist(), {}, features.blocks.words)
    model = Model.learn(features, replace(labels, check=check), LearningSettings(), range(len(truth)))

    found = np.array(model.documents.labels, object)
    rows = model.checked.classes
    inside = sum(row.share.low <= np.mean(found == label) <= row.share.high for label, row in rows.items())
    return f"{inside} of {len(rows)} inside; macro-F1 from {before:.1f} to {macro_f1(model, truth, known):.1f}"


def main() -> None:
    options = parser(__doc__, draws=10)
    options.add_argument("names", nargs="*", default=["patients"])
    args = options.parse_args()
    for name in args.names:
        features, truth = load(args.corpora, name)
        for seed in seeds(args):
            print(f"{name}, seed {seed}: {trial(features, truth, np.random.default_rng(seed))}", flush=True)


if __name__ == "__main__":
    main()

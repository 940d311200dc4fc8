"""What the default method loses without each of its parts, in points of macro-F1.

python benchmarks/ablation.py --corpora DIR
"""

from dataclasses import replace

import numpy as np
from cells import Cell, load_corpus
from draws import learn_from, macro_f1, parser, seeds

from gssl.recipe import Recipe

CELLS = [
    Cell("rec4", 1),
    Cell("agnews", 1),
    Cell("20ng-train", 1),
    Cell("r8-words", 1),
    Cell("r8-words", 10, even=False),
    Cell("webkb", 10),
    Cell("webkb", 100),
    Cell("banking77", 10),
]
WITHOUT = {
    "judging even against free rounds": Recipe(evenness=(0, 0, 0)),
    "the bonus for few examples": Recipe(rarity_bonus=0),
    "matched clusters": Recipe(most_clusters=-100),
    "held-out labels": Recipe(folds=0),
    "coherence": Recipe(coherence_power=0),
    "pieces and phrases": Recipe(small_corpus=0, short_text=0),
}


def main() -> None:
    args = parser(__doc__, draws=3).parse_args()
    corpora = {name: load_corpus(args.corpora, name) for name in {cell.corpus for cell in CELLS}}

    def score(cell: Cell, recipe: Recipe) -> float:
        features, truth = corpora[cell.corpus]
        features, draws = (
            replace(features, recipe=recipe),
            cell.draws(truth, seeds(args)),
        )
        return np.mean([macro_f1(learn_from(features, truth, known), truth, known) for known in draws])

    print(f"| without | {' | '.join(map(str, CELLS))} |\n" + "| --- " * (len(CELLS) + 1) + "|")
    whole = np.array([score(cell, Recipe()) for cell in CELLS])
    print(f"| nothing | {' | '.join(f'{found:.1f}' for found in whole)} |", flush=True)
    for part, recipe in WITHOUT.items():
        changes = [score(cell, recipe) for cell in CELLS] - whole
        print(f"| {part} | {' | '.join(f'{change:+z.1f}' for change in changes)} |", flush=True)


if __name__ == "__main__":
    main()

"""The thesis's experiments: its Tables 3 to 6, and the curves of its Figures 7 and 8."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import product
from typing import NamedTuple

import numpy as np
from sklearn.svm import LinearSVC

from gssl.experiments.ledger import ResultFiles
from gssl.experiments.task import Task
from gssl.features import Features
from gssl.methods.base import UNKNOWN
from gssl.methods.default.method import Default
from gssl.methods.thesis.diffusion import diffuse
from gssl.methods.thesis.kernels import build_kernel
from gssl.methods.thesis.matrix import WeightMatrix, tf_idf, weight_matrix
from gssl.methods.thesis.method import fits_exactly
from gssl.methods.thesis.options import ThesisOptions
from gssl.progress import stage
from gssl.text import TextSettings

BUDGETS = (1, 2, 5, 10, 20, 35, 50, 70, 100, 200, 350)  # labels a class; the thesis's ANOVA has 11 levels too
BAG_OF_WORDS = "Baseline"
SVM = "SVM"
DEFAULT = "Default learner"
GRAPH = "Context"
BEST_MODULATION = "rbf+laplace"
RBF_MODULATIONS = ("rbf", "rbf+cos", BEST_MODULATION, "rbf+cos+laplace")
MATRICES = {
    BAG_OF_WORDS: ThesisOptions(ff="none"),  # Tf-Idf rows in place of W
    "Tf": ThesisOptions(df="tf", ff="transitions"),
    "Tf-Idf": ThesisOptions(df="tf-idf", ff="transitions"),
    "Transitions": ThesisOptions(ff="transitions"),
    "Trigrams": ThesisOptions(ff="trigrams"),
    GRAPH: ThesisOptions(ff="context"),
    "Average": ThesisOptions(ff="average"),
    "Sentence count": ThesisOptions(ff="transitions", sentence_count=True),
    "No FF": ThesisOptions(ff="none"),
    "Outgoing transitions": ThesisOptions(ff="transitions", normalise="outgoing"),
    "Co-occurrence": ThesisOptions(ff="cooccurrence"),
}
TABLES = {  # modulations by matrices
    "DF": (("none", "cos", *RBF_MODULATIONS), (BAG_OF_WORDS, "Tf", "Tf-Idf", "Transitions")),
    "FF": (RBF_MODULATIONS, ("Transitions", "Trigrams", GRAPH, "Average", "Sentence count")),
    "more FF": ((BEST_MODULATION,), (GRAPH, "No FF", "Outgoing transitions", "Co-occurrence")),
}
CURVES = {GRAPH: BEST_MODULATION, BAG_OF_WORDS: BEST_MODULATION, SVM: "", DEFAULT: ""}


class Trial(NamedTuple):
    """One measurement: a method under a modulation, with one draw of `per_class` labels for each class."""

    method: str  # a key of MATRICES, SVM or DEFAULT
    modulation: str
    per_class: int
    draw: int


@dataclass(frozen=True)
class ThesisExperiments:
    """Lists the thesis's trials for a `task`, runs them, and keeps their scores in `ledger`."""

    task: Task
    ledger: ResultFiles
    table_draws: int = 3
    curve_draws: int = 10
    default_draws: int = 10
    memory: float = ThesisOptions.memory

    @property
    def table_budget(self) -> int:
        """The labels a class in the tables: 100, or the largest budget that leaves half of each class to score."""
        return max(budget for budget in BUDGETS if budget <= min(100, self.task.smallest_class // 2))

    @property
    def budgets(self) -> list[int]:
        """The numbers of labels a class on the curves: those that leave something of each class to score."""
        return [budget for budget in BUDGETS if budget < self.task.smallest_class]

    def cell(self, method: str, modulation: str) -> list[Trial]:
        """Return the trials of one cell of a table, one for each draw."""
        if (method, modulation) == (BAG_OF_WORDS, "none"):  # not square, so labels cannot move over it
            return []
        return [Trial(method, modulation, self.table_budget, draw) for draw in range(self.table_draws)]

    def curve(self, method: str) -> list[Trial]:
        """Return the trials of the learning curve of `method`: each budget in turn, for each draw."""
        draws = range(self.default_draws if method == DEFAULT else self.curve_draws)
        return [Trial(method, CURVES[method], budget, draw) for draw, budget in product(draws, self.budgets)]

    def table_trials(self) -> list[Trial]:
        """Return the trials of all cells of all tables."""
        cells = (cell for modulations, methods in TABLES.values() for cell in product(methods, modulations))
        return [trial for cell in cells for trial in self.cell(*cell)]

    def scores(self, trials: list[Trial]) -> np.ndarray | None:
        """Return the recorded macro-F1 of each of the `trials`, or None unless all have been run."""
        scores = [self.ledger.get(*trial) for trial in trials]
        return np.array(scores) if scores and None not in scores else None

    def run(self, trials: Iterable[Trial]) -> None:
        """Measure and record those of the `trials` that have no score yet.

        All that share a kernel use one copy of it.
        """
        groups: dict[tuple[str, frozenset[str]], list[Trial]] = defaultdict(list)
        for trial in dict.fromkeys(trials):
            if self.ledger.get(*trial) is None:
                groups[trial.method, frozenset(trial.modulation.split("+")) - {"laplace"}].append(trial)
        with stage(f"Experiments on {self.task.name}", sum(map(len, groups.values()))) as advance:
            for (method, steps), group in sorted(groups.items(), key=lambda item: len(item[0][1])):  # cheap ones first
                if method in MATRICES:
                    self._run_on_kernel(method, steps, group)
                elif method == SVM:
                    self._run_svm(group)
                else:
                    self._run_default(group)
                advance(len(group))

    def _run_on_kernel(self, method: str, steps: frozenset[str], trials: list[Trial]) -> None:
        task = self.task
        n_documents = len(self.task.rows)
        options = replace(MATRICES[method], modulation="+".join(steps), memory=self.memory)
        exact = fits_exactly(n_documents, 0 if method == BAG_OF_WORDS else len(task.features.blocks.words), options)
        if method == BAG_OF_WORDS:
            matrix = WeightMatrix(tf_idf(task.features.blocks.DF[task.rows]))
        else:
            matrix = weight_matrix(task.features, options, exact=exact)
        kernel = build_kernel(matrix, steps, float(options.gamma), exact=exact)
        for modulation in dict.fromkeys(trial.modulation for trial in trials):
            alike = [trial for trial in trials if trial.modulation == modulation]
            labellings = np.full((len(matrix), len(alike)), UNKNOWN)
            labellings[:n_documents] = np.column_stack([task.draw(trial.per_class, trial.draw) for trial in alike])
            scores = diffuse(kernel, labellings, len(task.classes), replace(options, modulation=modulation))
            self.ledger.record(
                {
                    trial: task.macro_f1(labellings[:n_documents, i], scores[:n_documents, i])
                    for i, trial in enumerate(alike)
                }
            )

    def _run_svm(self, trials: list[Trial]) -> None:
        rows = tf_idf(self.task.features.blocks.DF[self.task.rows])
        for trial in trials:
            drawn = self.task.draw(trial.per_class, trial.draw)
            svm = LinearSVC(random_state=self.task.seed).fit(rows[drawn != UNKNOWN], drawn[drawn != UNKNOWN])
            self.ledger.record({trial: self.task.macro_f1(drawn, svm.predict(rows)[:, None] == svm.classes_)})

    def _run_default(self, trials: list[Trial]) -> None:
        """With its own preprocessing, but drawn from and scored on the same documents."""
        task = self.task
        features = Features.from_texts(task.texts, TextSettings(language=task.language))
        with stage("Default learner", len(trials)) as advance:
            for trial in trials:
                drawn = task.draw(trial.per_class, trial.draw)
                scores = Default().scores(features, task.known(drawn, features))
                self.ledger.record({trial: task.macro_f1(drawn, scores.documents[task.rows])})
                advance(1)

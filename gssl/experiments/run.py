"""Running the chosen parts of the experiments on a corpus."""

from collections.abc import Collection, Iterator
from pathlib import Path

from gssl.experiments.insights import run_insights
from gssl.experiments.ledger import ResultFiles
from gssl.experiments.published import TWENTY_CLASSES, published
from gssl.experiments.report import write_report
from gssl.experiments.talk import run_talk
from gssl.experiments.task import Task
from gssl.experiments.thesis import BAG_OF_WORDS, DEFAULT, GRAPH, SVM, ThesisExperiments
from gssl.limits import check_choice

THESIS_PARTS = ("tables", "curves", "words", "default")
PARTS = (*THESIS_PARTS, "talk")


def reproduce(
    corpus: Task,
    out: Path,
    parts: Collection[str] = (),
    *,
    draws: int | None = None,
    default_draws: int | None = None,
    memory: float = ThesisExperiments.memory,
) -> Iterator[Path]:
    """Run the chosen `parts` of the experiments on `corpus`, and yield the path of each report under `out`.

    There is one for the corpus, and before it, for 20 Newsgroups, one for the four `rec.` groups. With no `parts`, a
    corpus with a training and a test split gets the talk's experiment, and any other the thesis's. `draws` and
    `default_draws` replace the usual numbers of draws of labels, and `memory` is the GB for the exact kernel.
    """
    for part in parts:
        check_choice("part", part, PARTS)
    parts = parts or (["talk"] if corpus.splits else THESIS_PARTS)
    for task in [corpus.only("rec."), corpus] if published(corpus) is TWENTY_CLASSES else [corpus]:
        experiments = ThesisExperiments(
            task,
            ResultFiles(out / task.name, f"{task.fingerprint} {float(memory)}"),
            table_draws=draws or ThesisExperiments.table_draws,
            curve_draws=draws or ThesisExperiments.curve_draws,
            default_draws=default_draws or draws or ThesisExperiments.default_draws,
            memory=memory,
        )
        trials = experiments.table_trials() if "tables" in parts else []
        if "curves" in parts:
            trials += [trial for method in (GRAPH, BAG_OF_WORDS, SVM) for trial in experiments.curve(method)]
        experiments.run(trials)
        if "words" in parts:
            run_insights(experiments)
        if "default" in parts:
            experiments.run(experiments.curve(DEFAULT))
        if "talk" in parts:
            run_talk(task, experiments.ledger)
        yield write_report(experiments)

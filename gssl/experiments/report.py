"""Whatever a ledger holds, as a Markdown page with its pictures."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from gssl.experiments import plots, talk
from gssl.experiments.published import published
from gssl.experiments.statistics import LEVEL, differ, repeated_measures_anova
from gssl.experiments.thesis import BAG_OF_WORDS, DEFAULT, GRAPH, SVM, TABLES, ThesisExperiments

_MODULATIONS = TABLES["DF"][0]
_TABLE_TITLES = {
    "DF": "Document-word weights, with transitions as FF",
    "FF": "Word-word weights, with Tf+Tf-Idf as DF",
    "more FF": "Word-word weights that the thesis did not test",
}
_CURVE_NAMES = {GRAPH: "Graph", BAG_OF_WORDS: "Bag of words", SVM: "Linear SVM", DEFAULT: "gssl's default"}
_MOST_PAIRS = 100


def write_report(experiments: ThesisExperiments) -> Path:
    """Write report.md and its pictures, from all scores recorded so far, into the results' folder. Return its path."""
    task = experiments.task
    ledger = experiments.ledger
    sections = [
        f"# {_plain(task.name)}",
        f"{len(task.texts):,} texts in {len(task.classes)} classes, seed {task.seed}.",
    ]
    if published(task).tables or published(task).talk:
        sections.append("The paper's figures are in brackets.")
    if ledger.has(GRAPH) or ledger.has(DEFAULT):
        sections += [section for name in TABLES for section in _table_section(experiments, name)]
        sections += _curve_section(experiments)
    sections += _insight_sections(experiments) + _talk_section(experiments)
    path = ledger.folder / "report.md"
    path.write_text("\n\n".join(sections) + "\n", encoding="utf-8")
    return path


def _table_section(experiments: ThesisExperiments, name: str) -> list[str]:
    modulations, methods = TABLES[name]
    rows = [row for modulation in modulations if (row := _table_row(experiments, modulation, methods))]
    if not rows:
        return []
    header = ["Tf+Tf-Idf" if (name, method) == ("DF", "Transitions") else method for method in methods]
    return [
        f"## {_TABLE_TITLES[name]}",
        f"Macro-F1 at {experiments.table_budget} labels a class: mean and deviation of {experiments.table_draws} "
        f"draws.\nA row's best is bold, and \\* differs from it (unpaired t-test, {LEVEL}).",
        _markdown(["modulation", *header], rows),
    ]


def _table_row(experiments: ThesisExperiments, modulation: str, methods: Sequence[str]) -> list[str]:
    """Empty until all its cells have been measured."""
    trials = {method: experiments.cell(method, modulation) for method in methods}
    scores = {method: experiments.scores(trials[method]) for method in methods}
    cells = {method: draws for method, draws in scores.items() if draws is not None}
    if any(trials[method] and method not in cells for method in methods):
        return []
    printed = {
        method: row[_MODULATIONS.index(modulation)] for method, row in published(experiments.task).tables.items()
    }
    best = max(cells.values(), key=np.mean)
    texts = dict.fromkeys(methods, "-")
    for method, draws in cells.items():
        text = f"**{_spread(draws)}**" if draws is best else _spread(draws) + " \\*" * differ(draws, best)
        texts[method] = text + _bracketed(printed.get(method))
    return [modulation, *texts.values()]


def _curve_section(experiments: ThesisExperiments) -> list[str]:
    task = experiments.task
    budgets = experiments.budgets
    scores = {name: experiments.scores(experiments.curve(method)) for method, name in _CURVE_NAMES.items()}
    curves = {name: draws.reshape(-1, len(budgets)) for name, draws in scores.items() if draws is not None}
    if not curves:
        return []
    printed = {name: published(task).curves.get(method, {}) for method, name in _CURVE_NAMES.items()}
    title = f"{task.name}: {len(task.classes)} classes"
    plots.learning_curves(title, budgets, curves, printed).savefig(experiments.ledger.folder / "curves.png")
    rows = [
        [str(budget), *(_spread(draws[:, i]) + _bracketed(printed[name].get(budget)) for name, draws in curves.items())]
        for i, budget in enumerate(budgets)
    ]
    sections = ["## Macro-F1 by the number of labels", "![Learning curves](curves.png)"]
    return [*sections, _markdown(["labels a class", *curves], rows), *_anova(curves, published(task).anova)]


def _anova(curves: dict[str, NDArray], printed: str) -> list[str]:
    """Over the thesis's three methods, with the label budgets as subjects."""
    names = [name for name in curves if name != _CURVE_NAMES[DEFAULT]]
    if len(names) < 2:
        return []
    anova = repeated_measures_anova(np.column_stack([curves[name].mean(axis=0) for name in names]))
    if not anova:
        return []
    pairs = "; ".join(
        f"{names[i]} - {names[j]} = {curves[names[i]].mean() - curves[names[j]].mean():+.1f}, p = {p:.2g}"
        for (i, j), p in anova.pairs.items()
    )
    beside = f" ({printed})" if printed else ""
    return [f"Repeated-measures ANOVA: F{anova.degrees} = {anova.f:.1f}, p = {anova.p:.2g}{beside}.\nTukey: {pairs}."]


def _insight_sections(experiments: ThesisExperiments) -> list[str]:
    ledger = experiments.ledger
    words = ledger.get("words")
    if words is None:
        return []
    pairs = [_plain(f"{first} {second}") for first, second, *_ in ledger.get("pairs")]
    sections = [
        "## Word pairs with a transition probability of 0.9 or more",
        f"{len(pairs)} pairs, the most frequent first: {', '.join(pairs[:_MOST_PAIRS]) or 'none'}.",
    ]
    shown = published(experiments.task).cloud_classes or experiments.task.classes[: plots.MOST_CLOUDS]
    if clouds := {label: words[label] for label in shown if words[label]}:
        plots.word_clouds(clouds).savefig(ledger.folder / "clouds.png")
        sections += ["## The words most likely to belong to a class", "![Word clouds](clouds.png)"]
    return sections


def _talk_section(experiments: ThesisExperiments) -> list[str]:
    printed = published(experiments.task).talk
    rows = []
    for name in talk.WEIGHTINGS:
        if scores := experiments.ledger.get("talk", name):
            pairs = zip(scores, printed.get(name, (None, None)), strict=True)
            rows.append([name, *(f"{ours:.1f}{_bracketed(theirs)}" for ours, theirs in pairs)])
    if not rows:
        return []
    return ["## Term weightings under a linear SVM", _markdown(["weighting", "macro-F1", "accuracy"], rows)]


def _spread(draws: NDArray) -> str:
    return f"{draws.mean():.1f} ± {draws.std(ddof=1):.1f}" if len(draws) > 1 else f"{draws.mean():.1f}"


def _bracketed(printed: float | None) -> str:
    return "" if printed is None else f" ({printed:.1f})"


def _markdown(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])


def _plain(text: str) -> str:
    return re.sub(r"[\\`*_<>\[\]|&]", r"\\\g<0>", text)

"""What `run`, `propagate` and `ask` print when they have finished."""

from collections.abc import Sequence
from pathlib import Path
from shlex import quote
from typing import TYPE_CHECKING

import click

from gssl.cli.terminal import excerpt

if TYPE_CHECKING:
    from gssl.corpus import Corpus, Summary
    from gssl.model.results import ClassSummary
    from gssl.trust.report import Report

LISTED_CLASSES = 30


def print_summary(corpus: "Corpus", summary: "Summary", out: Path | None) -> None:
    """Show the counts, the classes, what is known of the accuracy, and where the labels are."""
    seeds = f" Seed words: {summary.seed_words:,}." if summary.seed_words else ""
    answers = f" Learned from a model's answers: {summary.answers:,}." if summary.answers else ""
    lines = [
        *([str(summary.asked)] if summary.asked else []),
        f"Corpus {corpus.name!r}: {summary.documents:,} documents. {summary.given:,} given labels, "
        f"{summary.predicted:,} predicted, {summary.unlabelled:,} left without.{seeds}{answers}",
        "",
    ]
    checked = summary.report
    if summary.themes:
        lines += [*_class_table("theme", summary.themes, None, checked and checked.themes, {}), ""]
    level = "tag" if summary.cutoffs else "sub-theme" if summary.themes else "class"
    divided = set(summary.parents.values()) - set(summary.parents)
    classes = [row._replace(label=f"{row.label} (alone)") if row.label in divided else row for row in summary.classes]
    lines += _class_table(level, classes, summary.none_of_these, checked, summary.cutoffs or {})

    name = quote(corpus.name)
    if (outside := summary.none_of_these.predicted) and not summary.cutoffs:
        lines += ["", f"Left without a label as none of these: {outside:,}. To name a subject, label one of them."]
    if unfamiliar := summary.unfamiliar:
        subject = excerpt(", ".join(unfamiliar.words), 60)
        lines += [
            "",
            f"No example is near {unfamiliar.documents:,} documents, about: {subject}.",
            f"Their labels are unsure. `gssl suggest --corpus {name}` asks about them first.",
        ]
    if checked and checked.themes and not checked.checked:
        lines += ["", *checked.findings]
    else:
        lines += ["", str(summary.estimate or summary.no_estimate), *(checked.findings[1:] if checked else [])]
    if checked and checked.trade_table:
        lines += ["", checked.trade_table, ""]
    if summary.has_whole_batch:
        lines.append(f"If your labels are a whole batch, use them as the check: gssl check --given --corpus {name}")
    if summary.changed is not None:
        lines.append(f"Predictions changed since the last propagation: {summary.changed:,}.")
    lines.append(f"Labels: {out}" if out else f"Labels: gssl predictions --corpus {name} --out labels.csv")
    if corpus.browser_url:
        lines.append(f"Neo4j Browser: {corpus.browser_url} (`gssl db open --corpus {name}` shows how to log in)")
    click.echo("\n".join(lines), err=str(out) == "-")


def _class_table(
    level: str,
    classes: Sequence["ClassSummary"],
    none: "ClassSummary | None",
    checked: "Report | None",
    cutoffs: dict[str, float],
) -> list[str]:
    """Return the lines of a table of the largest `classes`, whose first column is headed `level`."""
    listed = sorted(classes, key=lambda row: -row.given - row.predicted)[:LISTED_CLASSES]
    smaller = len(classes) - len(listed)
    if none and (none.given or none.predicted):
        listed.append(none)

    names = [level, *(excerpt(row.label, 40) for row in listed)]
    width = max(map(len, names))
    columns = [
        [name.ljust(width) for name in names],
        [cell.rjust(7) for cell in ["given", *(f"{row.given:,}" for row in listed)]],
        [cell.rjust(9) for cell in ["predicted", *(f"{row.predicted:,}" for row in listed)]],
    ]
    if cutoffs:
        cells = [f"{cutoffs[row.label]:.2f}" if row.label in cutoffs else "" for row in listed]
        columns.append([cell.rjust(7) for cell in ["cut-off", *cells]])
    if checked:
        shares = [getattr(checked.classes.get(row.label), "share", None) for row in listed]
        columns.append([cell.rjust(22) for cell in ["share (95% interval)", *(str(share or "") for share in shares)]])
    columns.append(["typical words", *(excerpt(", ".join(row.words), 60) for row in listed)])
    lines = ["  " + "  ".join(row) for row in zip(*columns, strict=True)]
    return [*lines, f"  and {smaller:,} smaller classes"] if smaller else lines


def print_groups(corpus: "Corpus", summary: "Summary", out: Path | None) -> None:
    """Show the groups of a corpus that has no class yet, and how to go on."""
    lines = [f"Corpus {corpus.name!r}: {summary.documents:,} documents, and none has a class yet.", ""]
    if summary.groups:
        lines.append(f"  {'size':>7}  telling words")
        lines += [f"  {group.size:>7,}  {excerpt(', '.join(group.words), 90)}" for group in summary.groups]
        lines += [
            "",
            "Next, name these groups on the page: `gssl serve`, and then Groups.",
            f"`gssl discover --corpus {quote(corpus.name)}` lists their typical documents.",
        ]
    else:
        lines.append("They share too few words to form groups. Label some on the page: `gssl serve`.")
    lines.append(
        f"Or label a few rows of {out or 'the file'} and run it again; --label-column names a column of labels.\n"
        "Or, if you know your classes, give their names with --classes FILE."
    )
    click.echo("\n".join(lines), err=str(out) == "-")

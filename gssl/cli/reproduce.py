"""The command that reruns the papers' experiments."""

from pathlib import Path

import click

PARTS = ("tables", "curves", "words", "default", "talk")


@click.command()
@click.argument("source", required=False, type=click.Path(path_type=Path))
@click.option("--out", type=click.Path(path_type=Path), default="results", show_default=True, metavar="DIR")
@click.option(
    "--part",
    "parts",
    multiple=True,
    type=click.Choice(PARTS, case_sensitive=False),
    help="Run only this; may be repeated. Default: talk if SOURCE has a split column, else the others.",
)
@click.option("--classes", metavar="PREFIX", help="Keep only the classes whose names start so, such as rec.")
@click.option("--draws", type=click.IntRange(1), help="Draws of labels. Default: 3 for tables, 10 for curves.")
@click.option("--default-draws", type=click.IntRange(1), help="Draws for the default learner's curve, if fewer.")
@click.option("--seed", type=click.IntRange(0, 2**32 - 1), default=0, show_default=True)
@click.option("--language", metavar="CODE", default="en", show_default=True, help="Of SOURCE.")
@click.option("--memory", type=click.FloatRange(0), default=2.0, metavar="GB", help="For the exact kernel. Default 2.")
def reproduce(
    source: Path | None,
    out: Path,
    parts: tuple[str, ...],
    classes: str | None,
    draws: int | None,
    default_draws: int | None,
    seed: int,
    language: str,
    memory: float,
) -> None:
    """Rerun both papers' experiments, with tables and plots.

    SOURCE is a labelled corpus with the columns text and label. Without it, 20 Newsgroups is fetched.
    Scores are saved as they come: run the same command again to resume. No database is used.
    """
    from gssl.experiments import run, task

    corpus = task.read_task(source, language, seed) if source else task.fetch_newsgroups(seed)
    if classes:
        corpus = corpus.only(classes)
    for report in run.reproduce(corpus, out, parts, draws=draws, default_draws=default_draws, memory=memory):
        click.echo(report)

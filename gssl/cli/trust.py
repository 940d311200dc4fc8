"""The commands that tell how far the labels can be trusted."""

from pathlib import Path
from shlex import quote

import click

from gssl.cli.options import corpus_option, open_corpus, out_option


@click.command()
@corpus_option
@click.option("--size", type=click.IntRange(1), metavar="N", help="Draw N more. Without it, list the unanswered ones.")
@click.option("--seed", type=click.IntRange(0), help="For a draw that can be repeated.")
@out_option
def check(corpus_name: str, size: int | None, seed: int | None, out: Path | None) -> None:
    """Draw documents at random, for you to label.

    Add a column `label`, fill it in from the top, and load it with `gssl label --file`. Then run `gssl report`.
    """
    from gssl.corpus.labelling.sampling import Question
    from gssl.sources.tables import write_table
    from gssl.sources.writers import Style

    questions = open_corpus(corpus_name).check(size, seed=seed)
    needs_utf8_mark = bool(out) and not all(question.text.isascii() for question in questions)
    write_table(Question._fields, questions, out, Style(for_excel=needs_utf8_mark))
    advice = (
        "Add a column `label`, and fill it in from the top, with (none) where no class fits. You may stop early, but "
        f"do not skip. Then run: gssl label --corpus {quote(corpus_name)} --file FILE"
    )
    click.echo(advice if questions else "No drawn document is unanswered. Draw more with --size.", err=True)


@click.command()
@corpus_option
@click.option("--precision", type=click.FloatRange(0.01, 0.9999), help="Find the cut-off for it. Default: 0.95.")
@click.option("--by", metavar="COLUMN", help="Split the shares by one of your columns, or by month for a date.")
@click.option(
    "--out", type=click.Path(dir_okay=False, path_type=Path), metavar="FILE", help="Write .html, .json or .txt."
)
def report(corpus_name: str, precision: float | None, by: str | None, out: Path | None) -> None:
    """Give accuracy, class shares and a safe cut-off, with intervals."""
    found = open_corpus(corpus_name).report(precision, by=by, out=out)
    name = quote(corpus_name)
    click.echo(found)
    if not found.checked and found.needed:
        click.echo(f"To draw a check: gssl check --corpus {name} --size {found.needed} --out check.xlsx", err=True)
    elif found.cutoff:
        click.echo(
            f"To apply the cut-off: gssl propagate --corpus {name} --min-precision {found.precision:g}", err=True
        )

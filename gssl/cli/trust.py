"""The commands that tell how far the labels can be trusted."""

from pathlib import Path
from shlex import quote

import click

from gssl.cli.options import corpus_option, open_corpus, out_option
from gssl.errors import some


@click.command()
@corpus_option
@click.option("--size", type=click.IntRange(1), metavar="N", help="Draw N more. Without it, list the unanswered ones.")
@click.option("--seed", type=click.IntRange(0), help="For a draw that can be repeated.")
@click.option(
    "--given/--no-given", default=None, help="Your labels are a random sample or a whole batch, and serve as the check."
)
@out_option
def check(corpus_name: str, size: int | None, seed: int | None, given: bool | None, out: Path | None) -> None:
    """Draw documents at random, for you to label.

    Add a column `label`, fill it in from the top, and load it with `gssl label --file`. Then run `gssl report`.
    """
    from gssl.corpus.labelling.sampling import Question
    from gssl.sources.tables import write_table
    from gssl.sources.writers import Style

    corpus = open_corpus(corpus_name)
    questions = corpus.check(size, seed=seed, given=given)
    if given is not None and size is None:
        verb = "serve" if given else "no longer serve"
        click.echo(f"Your labels {verb} as the check. Next: gssl report --corpus {quote(corpus_name)}", err=True)
        return
    needs_utf8_mark = bool(out) and not all(question.text.isascii() for question in questions)
    write_table(Question._fields, questions, out, Style(for_excel=needs_utf8_mark))
    own = corpus.columns().label_names
    adding = f"Add the columns {some(own, 20)}, and fill them" if len(own) > 1 else "Add a column `label`, and fill it"
    advice = (
        f"{adding} in from the top, with (none) where no class fits. You may stop early, but "
        f"do not skip. Then run: gssl label --corpus {quote(corpus_name)} --file FILE"
    )
    click.echo(advice if questions else "No drawn document is unanswered. Draw more with --size.", err=True)


@click.command()
@corpus_option
@click.option("--precision", type=click.FloatRange(0.01, 0.9999), help="Find the cut-off for it. Default: 0.95.")
@click.option("--by", multiple=True, metavar="COLUMN", help="Split the shares by it, or by month. May be repeated.")
@click.option(
    "--out", type=click.Path(dir_okay=False, path_type=Path), metavar="FILE", help="Write .html, .xlsx, .json or .txt."
)
def report(corpus_name: str, precision: float | None, by: tuple[str, ...], out: Path | None) -> None:
    """Give accuracy, class shares and a safe cut-off, with intervals."""
    found = open_corpus(corpus_name).report(precision, by=by, out=out)
    name = quote(corpus_name)
    click.echo(found)
    if found.themes and found.themes.checked and not found.checked:
        found = found.themes
    if not found.checked:
        click.echo(f"If your labels are a random sample or a whole batch: gssl check --corpus {name} --given", err=True)
    size = found.more_needed if found.checked else found.needed
    if size and found.checked < found.documents:
        click.echo(f"To draw a check: gssl check --corpus {name} --size {size} --out check.xlsx", err=True)
    if found.cutoff or (found.themes and found.themes.cutoff):
        click.echo(
            f"To apply the cut-off: gssl propagate --corpus {name} --min-precision {found.precision:g}", err=True
        )

"""The commands that show a stored corpus's words: by class, and in pairs."""

from pathlib import Path

import click

from gssl.cli.options import corpus_option, open_corpus, out_option
from gssl.errors import InputError, NotFoundError, NotReadyError, some

PICTURES = (".png", ".svg", ".pdf")
LISTED_WORDS = 20


@click.command()
@corpus_option
@click.option("--min-probability", type=click.FloatRange(0, 1), default=0.9, show_default=True)
@click.option("--min-count", type=click.IntRange(1), default=5, show_default=True, help="Leave out rarer pairs.")
@click.option(
    "--normalise",
    type=click.Choice(["incoming", "outgoing"], case_sensitive=False),
    default="incoming",
    show_default=True,
    help="Divide a pair's count by its second word's, or by its first word's.",
)
@click.option("--top", type=click.IntRange(1), help="How many to list. Default: all.")
@out_option
def pairs(
    corpus_name: str, min_probability: float, min_count: int, normalise: str, top: int | None, out: Path | None
) -> None:
    """List the words that nearly always come together."""
    from gssl.graph.transitions import likely_pairs
    from gssl.sources.tables import write_table

    found = likely_pairs(open_corpus(corpus_name).blocks(), min_probability, min_count, normalise)[:top]
    rows = [pair._replace(probability=round(pair.probability, 4)) for pair in found]
    write_table(("first", "second", "probability", "count"), rows, out)


@click.command()
@corpus_option
@click.option("--label", "labels", multiple=True, metavar="CLASS", help="Only this class; may be repeated.")
@click.option("--top", type=click.IntRange(1), help=f"Words for each class. Default: {LISTED_WORDS}; in a cloud, 60.")
@click.option(
    "--cloud",
    type=click.Path(dir_okay=False, path_type=Path),
    is_flag=False,
    flag_value="words.png",
    metavar="[FILE]",
    help="Draw word clouds into a .png, .svg or .pdf file. Default: words.png.",
)
@click.option("--font", type=click.Path(exists=True, dir_okay=False, path_type=Path), help="For the clouds' script.")
@out_option
def words(
    corpus_name: str, labels: tuple[str, ...], top: int | None, cloud: Path | None, font: Path | None, out: Path | None
) -> None:
    """List or draw the words most typical of each class."""
    from gssl.model.typical import typical_words
    from gssl.sources.tables import write_table
    from gssl.text import stop_words

    if cloud:
        from gssl.experiments.plots import CLOUD_WORDS, word_clouds

        if cloud.suffix.lower() not in PICTURES or not cloud.parent.is_dir():
            raise InputError(f"Cannot draw into {cloud}. Name a {', '.join(PICTURES)} file in an existing folder.")
        top = top or CLOUD_WORDS
    corpus = open_corpus(corpus_name)
    typical = typical_words(corpus.words(), stop_words(corpus.record().settings), top or LISTED_WORDS)
    if not typical:
        raise NotReadyError("No word has a label yet. Run `gssl propagate` first.")
    if unknown := [label for label in labels if label not in typical]:
        raise NotFoundError(f"No word has the label {some(unknown)}. The labels are {some(sorted(typical), 20)}.")
    typical = {label: typical[label] for label in labels or sorted(typical)}
    if cloud:
        weights = {label: {row.word: weight for row, weight in rows.items()} for label, rows in typical.items()}
        word_clouds(weights, font).savefig(cloud)
        click.echo(f"Wrote {cloud}", err=True)
    if out or not cloud:
        write_table(("word", "label", "confidence", "count"), [row for rows in typical.values() for row in rows], out)

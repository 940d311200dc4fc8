"""The commands that check and improve a corpus's labels."""

from pathlib import Path
from typing import Any

import click

from gssl.cli.options import corpus_option, file_options, open_corpus, out_option, top_option
from gssl.errors import shown

EXCERPT = 300


@click.command()
@corpus_option
@click.argument("key", required=False, metavar="[ID")
@click.argument("value", required=False, metavar="LABEL]")
@click.option("--file", metavar="FILE", help="Labels in the columns id and label. An empty label clears one.")
@click.option("--clear", is_flag=True, help="Clear the label of ID.")
@click.option("--word", is_flag=True, help="Label words, not documents. A file then has the columns word and label.")
@file_options
def label(
    corpus_name: str, key: str | None, value: str | None, file: str | None, clear: bool, word: bool, **reading: Any
) -> None:
    """Set or clear labels, one or from a file.

    Put -- before an id or label that starts with a dash.
    """
    from gssl.sources import read_labels

    if file is not None and key is None and not clear:
        labels = read_labels(file, key="word" if word else "id", **reading)
    elif file is None and key and clear == (value is None):
        labels = {key: value}
    else:
        raise click.UsageError("Give ID LABEL, or ID --clear, or --file FILE.")
    corpus = open_corpus(corpus_name)
    count = corpus.label_words(labels) if word else corpus.label(labels)
    click.echo(f"Labels set or cleared: {count:,}. They count from the next `gssl propagate`.")


@click.command()
@corpus_option
@top_option
@out_option
def suggest(corpus_name: str, top: int, out: Path | None) -> None:
    """List the documents to label next."""
    from gssl.corpus import Suggestion

    _write_with_excerpts(Suggestion._fields, open_corpus(corpus_name).suggest(top), out)


@click.command()
@corpus_option
@top_option
@out_option
def audit(corpus_name: str, top: int, out: Path | None) -> None:
    """List the given labels that the rest of the graph contradicts."""
    from gssl.corpus import Doubt

    _write_with_excerpts(Doubt._fields, open_corpus(corpus_name).audit(top), out)


@click.command()
@corpus_option
@click.argument("id")
@top_option
def explain(corpus_name: str, id: str, top: int) -> None:
    """Say why a document has its label."""
    from gssl.cli.terminal import excerpt

    why = open_corpus(corpus_name).explain(id, top)
    if why.given is None:
        verdict = f"is predicted {why.label!r} ({why.confidence:.0%}), ahead of {why.runner_up!r}"
        verdict += f" ({why.runner_up_confidence:.0%})"
    else:
        verdict = f"was given the label {why.given!r}. The runner-up is {why.runner_up!r}"
    click.echo(f"Document {why.id!r} {verdict}.\n  {excerpt(why.text, EXCERPT)}")
    sections = {
        f"Words for {why.label!r}": [(weight, shown(word)) for word, weight in why.words],
        f"Words for {why.runner_up!r}": [(weight, shown(word)) for word, weight in why.against],
        "Labelled documents that weighed most": [
            (row.weight, f"{row.id!r} ({shown(row.label)}): {excerpt(row.text, 70)}") for row in why.documents
        ],
    }
    for title, rows in sections.items():
        if rows:
            click.echo("\n".join([f"\n{title}:", *(f"  {weight:7.3f}  {text}" for weight, text in rows)]))


@click.command()
@corpus_option
@click.argument("truth", required=False, metavar="FILE")
@click.option("--file", metavar="FILE", help="The same as the argument.")
@file_options
def evaluate(corpus_name: str, truth: str | None, file: str | None, **reading: Any) -> None:
    """Score the predictions against a file of true labels.

    FILE has the columns id and label. Documents with a given label do not count.
    """
    from gssl.sources import read_labels

    if bool(truth) == bool(file):
        raise click.UsageError("Give one file of true labels.")
    labels = read_labels(truth or file or "", **reading)
    click.echo(open_corpus(corpus_name).evaluate(labels))


def _write_with_excerpts(header: tuple[str, ...], rows: list[Any], out: Path | None) -> None:
    from gssl.cli.terminal import excerpt
    from gssl.sources.tables import write_table

    write_table(header, [row._replace(text=excerpt(row.text, EXCERPT)) for row in rows], out)

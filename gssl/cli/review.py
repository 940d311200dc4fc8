"""The commands that check a corpus's labels."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from gssl.cli.options import corpus_option, file_options, label_options, named, open_corpus, out_option, top_option
from gssl.errors import shown
from gssl.limits import NONE

if TYPE_CHECKING:
    from gssl.corpus import Corpus, Explanation

EXCERPT = 300


@click.command()
@corpus_option
@click.option(
    "--top", type=click.IntRange(1, 1000), metavar="N", help="How many groups. Default: as the texts suggest."
)
@out_option
def discover(corpus_name: str, top: int | None, out: Path | None) -> None:
    """List the subjects that no class accounts for.

    Each group has its telling words, and the ids and the starts of its typical documents.
    """
    from gssl.cli.terminal import excerpt
    from gssl.sources.tables import write_table

    groups = open_corpus(corpus_name).discover(top)
    if not groups:
        click.echo("No group is left: the classes account for the documents, or those share too few words.", err=True)
    rows = []
    for group in groups:
        texts = " | ".join(excerpt(text, 100) for text in group.texts)
        rows.append((group.group, group.size, ", ".join(group.words), " ".join(group.ids), texts))
    write_table(("group", "size", "words", "ids", "texts"), rows, out)


@click.command()
@corpus_option
@top_option
@click.option("--find", metavar="CLASS", help="The likeliest members of this class first.")
@out_option
def suggest(corpus_name: str, top: int, find: str | None, out: Path | None) -> None:
    """List the documents to label next."""
    from gssl.corpus import Suggestion

    corpus = open_corpus(corpus_name)
    _write_with_excerpts(corpus, Suggestion._fields, corpus.suggest(top, find=find), out)


@click.command()
@corpus_option
@top_option
@click.option("--keep", multiple=True, metavar="ID", help="Its label is right: list it no more. May be repeated.")
@out_option
def audit(corpus_name: str, top: int, keep: tuple[str, ...], out: Path | None) -> None:
    """List the labels and a model's answers that the rest of the graph contradicts."""
    from gssl.corpus import Doubt

    corpus = open_corpus(corpus_name)
    if keep:
        corpus.confirm(keep)
    doubts = corpus.audit(top)
    has_answers = any(doubt.source == "asked" for doubt in doubts)
    _write_with_excerpts(corpus, (*Doubt._fields, "source") if has_answers else Doubt._fields, doubts, out)


@click.command()
@corpus_option
@click.argument("id")
@top_option
def explain(corpus_name: str, id: str, top: int) -> None:
    """Say why a document has its label."""
    from gssl.cli.terminal import excerpt

    why = open_corpus(corpus_name).explain(id, top)
    click.echo(f"Document {why.id!r} {_verdict(why)}.\n  {excerpt(why.text, EXCERPT)}")
    if why.answer is not None:
        click.echo(f"A model answered {_in_words(why.answer)!r}.")
    sides = {f"Words for {why.label!r}": why.words, f"Words for {why.runner_up!r}": why.against}
    if why.tags is not None:
        sides = {
            f"Words for {tag!r}{'' if chosen else ', which it lacks'}"
            + f" ({confidence:.0%}; the cut-off is {cutoff:.0%})" * (why.given is None): words
            for tag, confidence, cutoff, chosen, words in why.tags
        }
    sections = {title: [(weight, shown(word)) for word, weight in words] for title, words in sides.items()}
    sections["Labelled documents that weighed most"] = [
        (row.weight, f"{row.id!r} ({shown(_in_words(row.label))}): {excerpt(row.text, 70)}") for row in why.documents
    ]
    for title, rows in sections.items():
        if rows:
            click.echo("\n".join([f"\n{title}:", *(f"  {weight:7.3f}  {text}" for weight, text in rows)]))


@click.command()
@corpus_option
@click.argument("truth", required=False, metavar="FILE")
@click.option("--file", metavar="FILE", help="The same as the argument.")
@file_options
@label_options
def evaluate(corpus_name: str, truth: str | None, file: str | None, **reading: Any) -> None:
    """Score the predictions against a file of true labels.

    FILE has the columns id and label. Documents with a given label do not count.
    """
    if bool(truth) == bool(file):
        raise click.UsageError("Give one file of true labels.")
    click.echo(open_corpus(corpus_name).evaluate(truth or file or "", **named(reading)))


def _verdict(why: "Explanation") -> str:
    if why.tags is not None:
        how = "was given" if why.given is not None else "is predicted to have"
        tags = ", ".join(
            f"{row.tag!r}" + f" ({row.confidence:.0%})" * (why.given is None) for row in why.tags if row.chosen
        )
        return f"{how} {tags or 'no tag'}"
    if why.given is not None:
        return f"was given the label {why.given!r}. The runner-up is {why.runner_up!r}"
    ahead = f"ahead of {why.runner_up!r} ({why.runner_up_confidence:.0%})"
    return f"is predicted {why.label!r} ({why.confidence:.0%}), {ahead}"


def _in_words(label: str | list[str]) -> str:
    return label if isinstance(label, str) else ", ".join(label) or NONE


def _write_with_excerpts(corpus: "Corpus", header: tuple[str, ...], rows: list[Any], out: Path | None) -> None:
    from gssl.cli.terminal import excerpt
    from gssl.corpus.tables.predictions import write_rows

    shortened = [row._replace(text=excerpt(row.text, EXCERPT)) for row in rows]
    write_rows(corpus.peek(), header, [[getattr(row, name) for name in header] for row in shortened], out)

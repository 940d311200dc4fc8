"""The commands that load, export and look after stored corpora."""

from pathlib import Path
from typing import Any

import click

from gssl.cli.options import (
    asking_to_detach,
    corpus_option,
    detach_option,
    ingest_options,
    named,
    open_corpus,
    open_for,
    source_and_corpus,
    text_options,
)
from gssl.cli.paper_options import CommandWithPaperOptions, weighting_options

file_option = click.option(
    "--out", required=True, type=click.Path(dir_okay=False, path_type=Path), help="The file to write."
)


@click.command()
@source_and_corpus
@ingest_options
def ingest(source: str | None, corpus_name: str | None, detach: bool, **options: Any) -> None:
    """Add a file, a folder or your own nodes to a corpus, updating what changed."""
    corpus = open_for(source, options["nodes"], corpus_name)
    options["only_if_related"] = corpus_name is None
    changes = asking_to_detach(lambda detach: corpus.ingest(source, detach=detach, **named(options)), detach)
    click.echo(f"Corpus {corpus.name!r}: {changes}")


@click.command()
@corpus_option
@file_option
def save(corpus_name: str, out: Path) -> None:
    """Write the model alone, for `predict --model` and `gssl.load`."""
    open_corpus(corpus_name).save(out)
    click.echo(f"Wrote the model to {out}")


@click.command()
@corpus_option
@file_option
def backup(corpus_name: str, out: Path) -> None:
    """Write a whole corpus to one file: texts, labels, history, checks and settings."""
    open_corpus(corpus_name).backup(out)
    click.echo(f"Wrote corpus {corpus_name!r} to {out}")


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--corpus", "corpus_name", metavar="NAME", help="Default: the name that it had.")
def restore(file: Path, corpus_name: str | None) -> None:
    """Make a corpus from a backup."""
    from gssl.corpus.moving.backup import name_in

    (corpus := open_corpus(name_in(file) if corpus_name is None else corpus_name)).restore(file)
    click.echo(f"Restored corpus {corpus.name!r}, with {corpus.record().documents:,} documents.")


@click.command(cls=CommandWithPaperOptions)
@corpus_option
@click.option("--out", required=True, type=click.Path(file_okay=False, path_type=Path), help="The folder to write.")
@weighting_options
def export(corpus_name: str, out: Path, options: dict[str, Any]) -> None:
    """Write the sparse blocks DD, DF and FF, with their tables."""
    open_corpus(corpus_name).export(out, options)
    click.echo(f"Wrote the blocks and their tables to {out}")


@click.command("list")
def list_corpora() -> None:
    """List the stored corpora, as CSV."""
    from gssl.corpus import corpora
    from gssl.sources.tables import write_table

    write_table(
        ["corpus", "documents", "features", "language", "preset", "state"],
        [(row.name, row.documents, row.features, row.language, row.preset, row.status) for row in corpora()],
    )


@click.command()
@corpus_option
@click.argument("ids", nargs=-1, required=True, metavar="ID...")
@detach_option
def remove(corpus_name: str, ids: tuple[str, ...], detach: bool) -> None:
    """Delete documents from a corpus."""
    corpus = open_corpus(corpus_name)
    click.echo(f"Documents removed: {asking_to_detach(lambda detach: corpus.remove(ids, detach=detach), detach):,}.")


@click.command()
@corpus_option
@text_options
def rebuild(corpus_name: str, **settings: Any) -> None:
    """Count a corpus's stored texts again, keeping its labels.

    Use it to change the text settings, or to undo edits to the graph's words and edges.
    """
    open_corpus(corpus_name).rebuild(**settings)
    click.echo(f"Rebuilt corpus {corpus_name!r}.")


@click.command()
@corpus_option
@click.option("--yes", is_flag=True, help="Do not ask.")
@detach_option
def drop(corpus_name: str, yes: bool, detach: bool) -> None:
    """Delete a corpus with all its labels."""
    if not yes:
        click.confirm(f"Delete corpus {corpus_name!r} with all its labels? (--yes skips this)", abort=True, err=True)
    corpus = open_corpus(corpus_name)
    asking_to_detach(lambda detach: corpus.drop(detach=detach), detach, may_ask=not yes)
    click.echo(f"Dropped corpus {corpus_name!r}.")

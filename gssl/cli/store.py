"""The commands that load, export and look after stored corpora."""

from pathlib import Path
from typing import Any

import click

from gssl.cli.options import corpus_option, ingest_options, named, open_corpus, text_options
from gssl.cli.paper_options import weighting_options


@click.command()
@click.argument("source")
@click.option("--corpus", "corpus_name", metavar="NAME", help="Default: the file's name, without its ending.")
@ingest_options
def ingest(source: str, corpus_name: str | None, **options: Any) -> None:
    """Add a file or folder to a corpus, updating what changed."""
    from gssl.sources import default_name

    corpus = open_corpus(default_name(source) if corpus_name is None else corpus_name)
    click.echo(f"Corpus {corpus.name!r}: {corpus.ingest(source, **named(options))}")


@click.command()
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
def remove(corpus_name: str, ids: tuple[str, ...]) -> None:
    """Delete documents from a corpus."""
    click.echo(f"Documents removed: {open_corpus(corpus_name).remove(ids):,}.")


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
def drop(corpus_name: str, yes: bool) -> None:
    """Delete a corpus with all its labels."""
    if not yes:
        click.confirm(f"Delete corpus {corpus_name!r} with all its labels? (--yes skips this)", abort=True, err=True)
    open_corpus(corpus_name).drop()
    click.echo(f"Dropped corpus {corpus_name!r}.")

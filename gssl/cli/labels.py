"""The commands that change labels and classes, and take changes back."""

from pathlib import Path
from typing import Any

import click

from gssl.cli.options import corpus_option, file_options, label_options, named, open_corpus, out_option
from gssl.errors import shown


@click.command()
@corpus_option
@click.argument("key", required=False, metavar="[ID")
@click.argument("value", required=False, metavar="LABEL]")
@click.option("--file", metavar="FILE", help="The columns id and label, or gssl's output with your corrections.")
@click.option("--clear", is_flag=True, help="Clear the label of ID.")
@click.option("--word", is_flag=True, help="Label words, not documents. A file then has the columns word and label.")
@file_options
@label_options
def label(
    corpus_name: str, key: str | None, value: str | None, file: str | None, clear: bool, word: bool, **reading: Any
) -> None:
    """Set or clear labels, one or from a file.

    Put -- before an id or label that starts with a dash.
    """
    labels: Any
    if file is not None and key is None and not clear:
        labels = file
    elif file is None and key and clear == (value is None):
        labels = {key: value}
    else:
        raise click.UsageError("Give ID LABEL, or ID --clear, or --file FILE.")
    corpus = open_corpus(corpus_name)
    count = (corpus.label_words if word else corpus.label)(labels, **named(reading))
    click.echo(f"Labels set or cleared: {count:,}. They count from the next `gssl propagate`.")


@click.command()
@corpus_option
@click.option("--rename", nargs=2, metavar="OLD NEW", help="A NEW that exists merges the two.")
@click.option("--remove", metavar="CLASS", help="Clear all its labels.")
@click.option("--add", metavar="CLASS", help="Name a class before it has a label, or describe one.")
@click.option("--description", metavar="TEXT", help="With --add: what its documents are about, in their own words.")
@click.option("--move", nargs=2, metavar="CLASS THEME", help="Make it a sub-theme of THEME, or with '' of none.")
@click.option("--tags/--no-tags", default=None, help="Whether a document may have several labels.")
@out_option
def classes(
    corpus_name: str,
    rename: tuple[str, str] | None,
    remove: str | None,
    add: str | None,
    description: str | None,
    move: tuple[str, str] | None,
    tags: bool | None,
    out: Path | None,
) -> None:
    """List the classes, or rename, merge, move or remove one."""
    from gssl.sources.tables import write_table

    if sum(option is not None for option in (rename, remove, add, move)) > 1:
        raise click.UsageError("Give one of --rename, --remove, --add and --move.")
    if description is not None and add is None:
        raise click.UsageError("Name the class to describe with --add.")
    corpus = open_corpus(corpus_name)
    if tags is not None:
        corpus.allow_tags(tags)
    if add is not None:
        corpus.add_class(add, description)
    elif move:
        corpus.move_class(*move)
    elif rename or remove is not None:
        count = corpus.rename_class(*rename or (remove or "", None))
        click.echo(f"Labels changed: {count:,}. `gssl undo` takes that back.", err=True)
    sizes = corpus.classes()
    if parents := corpus.parents():
        write_table(("class", "given", "predicted", "parent"), [(*row, parents.get(row.label)) for row in sizes], out)
    else:
        write_table(("class", "given", "predicted"), sizes, out)


@click.command()
@corpus_option
@click.option("--id", metavar="ID", help="Only the changes of this document's label.")
@click.option("--top", type=click.IntRange(1), help="How many to list. Default: all.")
@out_option
def history(corpus_name: str, id: str | None, top: int | None, out: Path | None) -> None:
    """List each change of labels, newest first."""
    from gssl.corpus import Step
    from gssl.sources.tables import write_table

    steps = open_corpus(corpus_name).history(top, id=id)
    write_table(Step._fields, [(*step[:-1], "undone" if step.undone else None) for step in steps], out)


@click.command()
@corpus_option
@click.argument("number", type=click.IntRange(0, 2**53), required=False)
def undo(corpus_name: str, number: int | None) -> None:
    """Take back the last change of labels, or the one with that NUMBER in the history."""
    undone = open_corpus(corpus_name).undo(number)
    click.echo(shown(str(undone)))

"""`gssl query`: each query of the library as a command, with its parameters as options."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from gssl.cli.options import corpus_option, open_corpus, out_option

if TYPE_CHECKING:
    from gssl.corpus.browsing.overview import Parameter, Query

SET_LABEL = "set-label"


class Library(click.Group):
    """The group of commands under `gssl query`, which has one for each query of the library."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        """Return the names of the library's queries."""
        return list(_queries())

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        """Build the command for the query `cmd_name`, which may also be spelled as its file is."""
        name = cmd_name.lower().removesuffix(".cypher").replace("_", "-")
        if name not in _queries():
            raise click.UsageError(f"There is no query {cmd_name!r}. Choose from: {', '.join(_queries())}.", ctx)
        return _command(_queries()[name])


@click.group(cls=Library, invoke_without_command=True, subcommand_metavar="[NAME --corpus CORPUS ...]")
@click.option(
    "--browser-files",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="FOLDER",
    help="Write the queries and a style, for Neo4j Browser to import.",
)
@click.pass_context
def query(context: click.Context, browser_files: Path | None) -> None:
    """Run a query of the library, or list them.

    `gssl query NAME --help` shows a query's parameters.
    """
    if browser_files:
        from gssl.localdb.browser import write_imports

        for path in write_imports(browser_files, {name: entry.text for name, entry in _queries().items()}):
            click.echo(path)
        click.echo("Drop each file on Neo4j Browser's page.", err=True)
    elif context.invoked_subcommand is None:
        for name, entry in _queries().items():
            click.echo(f"{name:<15}{entry.title}")


def _queries() -> "dict[str, Query]":
    from gssl.corpus.browsing.overview import queries

    return queries()


def _command(entry: "Query") -> click.Command:
    writes = entry.name == SET_LABEL

    @click.command(entry.name, help=f"{entry.title}.\n\n{'' if writes else entry.description}")
    @corpus_option
    @out_option
    def run(corpus_name: str, out: Path | None, **options: Any) -> None:
        from gssl.corpus.records.user_labels import note_if_stale
        from gssl.sources.tables import write_table

        values = {name: value for name, value in options.items() if value is not None}
        corpus = open_corpus(corpus_name)
        if writes:
            corpus.label({values["document"]: values["label"]})  # with the checks that Browser lacks
            values["label"] = None  # so the query only shows the result
        record = corpus.reader().record  # a graph of an earlier format gets what today's queries read
        if entry.reads_predictions and record.predictions != "none":
            corpus.read(note_if_stale)
        write_table(*corpus.read(lambda reader: entry.run(reader, values), predictions=entry.reads_predictions), out)

    run.params[:0] = [_option(parameter, writes and not parameter.is_number) for parameter in entry.parameters]
    return run


def _option(parameter: "Parameter", required: bool) -> click.Option:
    default = "" if parameter.default == "null" else f"  [default: {parameter.default}]"
    return click.Option(
        [f"--{parameter.name.replace('_', '-')}"],
        type=click.IntRange(1, 1_000_000) if parameter.is_number else str,
        metavar="N" if parameter.is_number else "TEXT",
        required=required,
        help=f"{parameter.help[0].upper()}{parameter.help[1:]}.{default}",
    )

"""Options that several commands share."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from gssl.cli.paper_options import method_options
from gssl.cluster import on_cluster
from gssl.errors import AttachedError
from gssl.methods import METHODS
from gssl.text.settings import LEMMATIZERS, PRESETS

if TYPE_CHECKING:
    from gssl.corpus import Corpus

T = TypeVar("T")
Command = Callable[..., Any]


def open_corpus(name: str) -> "Corpus":
    """Return the stored corpus `name`, with the command line as its changes' origin.

    It closes when the command ends.
    """
    from gssl.corpus import Corpus

    corpus = click.get_current_context().with_resource(Corpus(name))
    corpus.author = corpus.author._replace(origin="command")
    return corpus


def open_for(source: str | None, nodes: str | None, name: str | None) -> "Corpus":
    """Open the corpus to load into: the one called `name`, or else the one named after the `source` or the `nodes`."""
    from gssl.sources import default_name

    if name is None:
        name = nodes if source is None else default_name(source)
        if not name:
            raise click.UsageError("Give a SOURCE, or --nodes LABEL.")
    return open_corpus(name)


def asking_to_detach(work: Callable[[bool], T], detach: bool, *, may_ask: bool = True) -> T:
    """Return `work(detach)`, whose argument says whether it may delete the user's relationships.

    If it refuses because of those, a user at a terminal is asked, unless `may_ask` is false, and it is done again.
    """
    try:
        return work(detach)
    except AttachedError as attached:
        if not (may_ask and sys.stdin.isatty()):
            raise
        click.confirm(f"{attached.finding} Go on?", abort=True, err=True)
    return work(True)


def _writable(_context: click.Context, _option: click.Parameter, path: Path | None) -> Path | None:
    if path and str(path) != "-":
        from gssl.sources.tables import check_output

        check_output(path)
    return path


def _on_cluster(context: click.Context, _option: click.Parameter, address: str | None) -> None:
    context.with_resource(on_cluster(address))


def _together(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    """Combine several of click's decorators into one, which keeps their order in --help."""

    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


corpus_option = click.option("--corpus", "corpus_name", required=True, metavar="NAME", help="The stored corpus.")
out_option = click.option(
    "--out",
    type=click.Path(path_type=Path),
    callback=_writable,
    metavar="FILE",
    help="Write a .csv, .tsv, .jsonl, .json, .xlsx or .parquet file.",
)
source_and_corpus = _together(
    click.argument("source", required=False),
    click.option(
        "--corpus",
        "corpus_name",
        metavar="NAME",
        help="Default: the file's name without its ending, or the nodes' label.",
    ),
)
detach_option = click.option("--detach", is_flag=True, help="Your own relationships to deleted nodes go too, unasked.")
out_or_folder_option = click.option(
    "--out",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Write a .csv, .tsv, .jsonl, .json, .xlsx or .parquet file; or for parts, a folder.",
)
scheduler_option = click.option(
    "--scheduler",
    metavar="ADDRESS",
    expose_value=False,
    callback=_on_cluster,
    help="Embed and predict on this Dask cluster.",
)
top_option = click.option("--top", type=click.IntRange(1), default=10, show_default=True, help="How many to list.")
encoding_option = click.option("--encoding", metavar="NAME", help="Of the file, if not UTF-8: cp1252, utf-16...")

file_options = _together(
    encoding_option,
    click.option(
        "--format", metavar="NAME", help="csv, tsv, jsonl, json, xlsx, parquet, ris, nbib, or txt for a text a line."
    ),
    click.option("--sheet", metavar="NAME", help="The sheet of an Excel workbook."),
    click.option("--no-header", is_flag=True, help="The first row is a document. Name the columns by number."),
)
label_options = _together(
    click.option(
        "--unlabelled",
        multiple=True,
        metavar="VALUE",
        help="What marks a row without a label; '' for only an empty cell.",
    ),
    click.option(
        "--label-separator", metavar="TEXT", help="Between several labels in a cell; '' if a cell is one label."
    ),
)
source_options = _together(
    click.option(
        "--text-column",
        multiple=True,
        metavar="NAME",
        help="Default: as last time, or text. Repeat it to join several.",
    ),
    click.option("--id-column", metavar="NAME", help="Default: as last time, or id. With '', ids come from the texts."),
    click.option(
        "--embedding-column", metavar="NAME", help="Vectors that the rows or nodes have already; '' for none."
    ),
    file_options,
)
text_options = _together(
    click.option("--language", metavar="CODE", help="For lemmas and stop words. A new corpus's default: en."),
    click.option("--lemmatizer", type=click.Choice(LEMMATIZERS, case_sensitive=False), help="Default: simplemma."),
    click.option("--preset", type=click.Choice(PRESETS, case_sensitive=False), help="thesis: its cut vocabulary."),
)
ingest_options = _together(
    click.option(
        "--label-column",
        multiple=True,
        metavar="NAME",
        help="Default: as last time, or label. An empty cell is no label. Repeat it for tags in several columns.",
    ),
    click.option("--parent-column", metavar="NAME", help="The theme above each label, if you code on two levels."),
    label_options,
    click.option(
        "--link",
        multiple=True,
        metavar="COLUMN",
        help="Relate documents that share this column's value, or a relationship of this type. '' removes the links.",
    ),
    click.option("--nodes", metavar="LABEL", help="In place of SOURCE: your own nodes, with properties as columns."),
    click.option("--write", metavar="PROPERTY", help="With --nodes: where their labels go. Default: gssl_label."),
    source_options,
    click.option("--remove-missing", is_flag=True, help="Delete the stored documents that SOURCE does not have."),
    detach_option,
    click.option(
        "--replace-texts",
        type=click.Choice(["keep-labels", "drop-labels"], case_sensitive=False),
        help="Let quite other texts replace those stored under the same ids.",
    ),
    text_options,
)
learning_options = _together(
    click.option("--method", type=click.Choice(METHODS, case_sensitive=False)),
    click.option(
        "--embedding",
        metavar="MODEL",
        help="`auto` at first. Or `default`, an ONNX model's name or folder, a .npy file, or `none` for words alone.",
    ),
    click.option(
        "--seed-words", metavar="FILE", help="Labels for words, in the columns word and label. They are kept."
    ),
    click.option(
        "--classes", metavar="FILE", help="Names that need no label, in the columns class, description and parent."
    ),
    click.option("--min-confidence", type=click.FloatRange(0, 1), help="Leave less sure ones unlabelled."),
    click.option(
        "--min-precision",
        type=click.FloatRange(0, 0.9999),
        help="Label only where a check shows this precision. 0: off.",
    ),
    click.option("--partial/--no-partial", default=None, help="The classes cover only a part of the corpus."),
    click.option(
        "--store-neighbours/--no-store-neighbours",
        default=None,
        help="Keep each document's nearest ones in Neo4j, as similar_to.",
    ),
    click.option("--reset-options", is_flag=True, help="Forget the last propagation's options, which otherwise stay."),
    scheduler_option,
    method_options,
)


def named(options: dict[str, Any]) -> dict[str, Any]:
    """Return `options` without those that the user left out, so that the corpus's own apply."""
    return {name: value for name, value in options.items() if value not in (None, (), {})}

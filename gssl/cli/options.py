"""Options that several commands share."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from gssl.cli.paper_options import method_options
from gssl.methods import METHODS
from gssl.text.settings import LEMMATIZERS, PRESETS

if TYPE_CHECKING:
    from gssl.corpus import Corpus

Command = Callable[..., Any]


def open_corpus(name: str) -> "Corpus":
    """Closed when the command ends."""
    _import_driver()
    from gssl.corpus import Corpus

    return click.get_current_context().with_resource(Corpus(name))


def _import_driver() -> None:
    """Without pandas, which it loads if it can: that takes half a second, and no command passes it a DataFrame."""
    if "pandas" not in sys.modules:
        sys.modules["pandas"] = None  # type: ignore[assignment]
        try:
            import neo4j  # noqa: F401
        finally:
            del sys.modules["pandas"]


def _writable(_context: click.Context, _option: click.Parameter, path: Path | None) -> Path | None:
    if path and str(path) != "-":
        from gssl.sources.tables import check_output

        check_output(path)
    return path


def _together(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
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
top_option = click.option("--top", type=click.IntRange(1), default=10, show_default=True, help="How many to list.")
encoding_option = click.option("--encoding", metavar="NAME", help="Of the file, if not UTF-8: cp1252, utf-16...")

file_options = _together(
    encoding_option,
    click.option("--format", metavar="NAME", help="csv, tsv, jsonl, json, xlsx or parquet, if the name does not say."),
    click.option("--sheet", metavar="NAME", help="The sheet of an Excel workbook."),
)
source_options = _together(
    click.option("--text-column", multiple=True, metavar="NAME", help="Default: text. Repeat it to join several."),
    click.option("--id-column", metavar="NAME", help="Default: id. Without one, ids come from the texts."),
    file_options,
)
text_options = _together(
    click.option("--language", metavar="CODE", help="For lemmas and stop words. A new corpus's default: en."),
    click.option("--lemmatizer", type=click.Choice(LEMMATIZERS, case_sensitive=False), help="Default: simplemma."),
    click.option("--preset", type=click.Choice(PRESETS, case_sensitive=False), help="thesis: its cut vocabulary."),
)
ingest_options = _together(
    click.option("--label-column", metavar="NAME", help="Default: label. An empty cell is no label."),
    click.option("--link", multiple=True, metavar="COLUMN", help="Relate documents that share this column's value."),
    source_options,
    text_options,
)
learning_options = _together(
    click.option("--method", type=click.Choice(METHODS, case_sensitive=False), default="default"),
    click.option("--embedding", metavar="MODEL", help="`default`, an ONNX model's name or folder, or a .npy file."),
    click.option(
        "--seed-words", metavar="FILE", help="Labels for words, in the columns word and label. They are kept."
    ),
    click.option("--min-confidence", type=click.FloatRange(0, 1), default=0.0, help="Leave less sure ones unlabelled."),
    click.option("--partial", is_flag=True, help="The classes cover only a part of the corpus."),
    method_options,
)

"""The commands that make and show predictions."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from gssl.cli.options import (
    asking_to_detach,
    corpus_option,
    ingest_options,
    learning_options,
    named,
    open_corpus,
    open_for,
    out_option,
    out_or_folder_option,
    scheduler_option,
    source_and_corpus,
    source_options,
)
from gssl.cli.paper_options import CommandWithPaperOptions
from gssl.cli.summary import print_groups, print_summary

if TYPE_CHECKING:
    from gssl.corpus import Summary


@click.command(cls=CommandWithPaperOptions)
@source_and_corpus
@out_or_folder_option
@click.option(
    "--sample",
    type=click.IntRange(1),
    metavar="N",
    help="Store the labelled documents and N others; label the rest into the folder --out.",
)
@ingest_options
@learning_options
def run(source: str | None, corpus_name: str | None, out: Path | None, detach: bool, **options: Any) -> None:
    """Load a file, a folder or your own nodes, and label all of it.

    SOURCE is a table with the columns id, text and label, a folder with a subfolder for each class, or - for
    standard input. --out gets SOURCE back with its labels filled in. Correct that file, and run it again.
    Without any label, it shows the subjects that the documents hold.
    """
    corpus = open_for(source, options["nodes"], corpus_name)
    # Without --corpus, the corpus is named after the file, and an unrelated file may have the same name.
    options["only_if_related"] = corpus_name is None

    def run_corpus(may_detach: bool) -> "Summary":
        return corpus.run(source, out=out, detach=may_detach, **named(options))

    summary = asking_to_detach(run_corpus, detach)
    if summary.groups is None:
        print_summary(corpus, summary, out)
    else:
        print_groups(corpus, summary, out)


@click.command(cls=CommandWithPaperOptions)
@corpus_option
@out_option
@learning_options
def propagate(corpus_name: str, out: Path | None, **options: Any) -> None:
    """Label a stored corpus's documents and words.

    --out gets all documents in your own columns, with their labels.
    """
    corpus = open_corpus(corpus_name)
    print_summary(corpus, corpus.propagate(out=out, **named(options)), out)


@click.command(cls=CommandWithPaperOptions)
@corpus_option
@click.option("--llm", required=True, metavar="URL", help="A server with OpenAI's chat protocol. The texts go there.")
@click.option("--llm-model", required=True, metavar="NAME", help="The model, as that server calls it.")
@click.option("--budget", required=True, type=click.IntRange(1), metavar="N", help="How many texts to send, at most.")
@click.option(
    "--llm-timeout",
    type=click.FloatRange(0, min_open=True),
    default=120,
    show_default=True,
    metavar="SECONDS",
    help="For one reply.",
)
@out_option
@learning_options
def ask(
    corpus_name: str, llm: str, llm_model: str, budget: int, llm_timeout: float, out: Path | None, **options: Any
) -> None:
    """Let a language model label the documents that teach most.

    It asks in rounds, and propagates after each. The answers are kept apart from your labels, and weigh less.
    `gssl undo` takes a run back. A key is read from the environment variable GSSL_LLM_KEY.
    """
    from gssl.review.chat import ChatModel

    teacher = ChatModel(llm, llm_model, llm_timeout)
    corpus = open_corpus(corpus_name)
    print_summary(corpus, corpus.ask(teacher, budget, out=out, **named(options)), out)


@click.command()
@corpus_option
@out_option
def predictions(corpus_name: str, out: Path | None) -> None:
    """List every document's label, as CSV by default."""
    corpus = open_corpus(corpus_name)
    from gssl.corpus.tables.predictions import listing, write_rows

    header, rows = corpus.read(listing)
    write_rows(corpus.peek(), header, rows, out)


@click.command()
@click.argument("source")
@click.option("--corpus", "corpus_name", metavar="NAME", help="The stored corpus.")
@click.option(
    "--model", type=click.Path(path_type=Path), metavar="FILE", help="Or what `gssl save` wrote. It needs no Neo4j."
)
@out_or_folder_option
@scheduler_option
@click.option("--min-confidence", type=click.FloatRange(0, 1), help="Default: that of the last propagation.")
@click.option("--all-columns", is_flag=True, help="Give the rows back with their texts and columns.")
@source_options
def predict(
    source: str,
    corpus_name: str | None,
    model: Path | None,
    out: Path | None,
    min_confidence: float | None,
    all_columns: bool,
    **options: Any,
) -> None:
    """Label new texts without storing them.

    With a folder of Parquet or JSONL parts as SOURCE and a folder as --out, it works part by part, and a rerun skips
    the finished ones.
    """
    from gssl.sources import read, tables
    from gssl.sources.streams import check_local

    if (corpus_name is None) == (model is None):
        raise click.UsageError("Give one of --corpus and --model.")
    check_local(out or "")
    by_parts = (
        out is not None
        and Path(source).is_dir()
        and str(out) != "-"
        and (out.is_dir() or not (out.exists() or tables.can_write(out)))
    )
    if out and str(out) != "-" and not by_parts:
        tables.check_output(out, [source, model])
    if model is None and not by_parts:
        corpus = open_corpus(corpus_name or "")
        from gssl.corpus.tables.predictions import write_rows

        if all_columns:
            return corpus.predict_sheet(source, out, min_confidence=min_confidence, **named(options))
        rows = corpus.predict(source, min_confidence=min_confidence, **named(options))
        return write_rows(corpus.peek(), rows[0]._fields, rows, out)
    from gssl.model.parts import Parts, label_parts
    from gssl.model.saved import SavedModel

    saved = SavedModel.load(model) if model else open_corpus(corpus_name or "").model()
    if out and by_parts:
        parts = Parts.of(source, saved.columns, named(options) | {"all_columns": all_columns})
        parts.check_output(source, out)
        return click.echo(label_parts(parts, saved, out, min_confidence))
    if all_columns:
        return saved.write_sheet(read(source, saved.columns, saved.frame, **named(options)), out, least=min_confidence)
    documents = read(source, saved.columns, label_column="", **named(options))
    rows = saved.predictions(documents.ids, documents.texts, saved.vectors_for(documents), min_confidence)
    return tables.write_rows(rows[0]._fields, rows, out, saved.tag_style, saved.parents)

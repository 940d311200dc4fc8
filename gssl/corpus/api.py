"""The Corpus class. docs/python.md is its manual."""

from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import wait
from contextlib import AbstractContextManager, closing
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar, Unpack

from neo4j import Driver

from gssl.corpus import export, inputs, labels, upkeep
from gssl.corpus.background import in_background
from gssl.corpus.ingest import ingest
from gssl.corpus.inputs import IngestOptions, Labels, SourceOptions, TextOptions
from gssl.corpus.results import Changes, Doubt, Explanation, Prediction, Suggestion, Summary, Word
from gssl.corpus.server import Database
from gssl.graph import END, START, Blocks, Tokens, tokenize
from gssl.learn.evaluation import Evaluation, evaluate
from gssl.progress import note
from gssl.sources import Documents
from gssl.store import Connection
from gssl.store.access import Reader, Writer, read_whole, whole_record, writing
from gssl.store.drop import drop
from gssl.store.labels import labelled_rows
from gssl.store.nodes import as_label
from gssl.store.record import CorpusRecord, all_records
from gssl.text import TextSettings

if TYPE_CHECKING:
    from gssl.corpus.learning import Learning

T = TypeVar("T")


class Corpus:
    """A named corpus in Neo4j. Threads may share one.

    Without a `driver`, it uses the server that NEO4J_URI names, or else starts the local one.
    A call waits for another writer of the corpus: as long as it takes, or about `patience` seconds.
    """

    def __init__(
        self, name: str, driver: Driver | None = None, *, database: str | None = None, patience: float | None = None
    ) -> None:
        self.name = inputs.checked_name(name)
        self.patience = patience
        self._database = Database(driver, database)

    def ingest(self, source: Any, **options: Unpack[IngestOptions]) -> Changes:
        """Add new ids and update changed ones, from a path, a DataFrame, or a list of texts or of mappings."""
        documents, asked, tokens = self._prepare(source, options)
        with self._writing() as writer:
            return ingest(writer, documents, asked, tokens).changes

    def propagate(
        self,
        *,
        method: str = "default",
        options: Mapping[str, Any] | None = None,
        embedding: Any = None,
        seed_words: Labels | None = None,
        min_confidence: float = 0.0,
    ) -> Summary:
        """Learn from the stored labels, and write a prediction to every document and word that they reach."""
        from gssl.corpus.propagation import Method

        chosen, seeds = Method.chosen(method, options, embedding, min_confidence), inputs.labels(seed_words, "word")
        with self._writing() as writer:
            return self._learning.propagate(writer, chosen, seeds)

    def run(
        self,
        source: Any,
        *,
        method: str = "default",
        options: Mapping[str, Any] | None = None,
        embedding: Any = None,
        seed_words: Labels | None = None,
        min_confidence: float = 0.0,
        **ingest_options: Unpack[IngestOptions],
    ) -> Summary:
        """`ingest` and then `propagate`, but faster on a new corpus."""
        from gssl.corpus.propagation import Method

        chosen, seeds = Method.chosen(method, options, embedding, min_confidence), inputs.labels(seed_words, "word")
        documents, asked, tokens = self._prepare(source, ingest_options)
        with self._writing() as writer:
            return self._learning.run(writer, documents, asked, tokens, chosen, seeds)

    def predictions(self) -> list[Prediction]:
        """One for each document, in the order of their arrival."""

        def read(reader: Reader) -> list[Prediction]:
            if reader.record.predictions != "current":
                since = "yet" if reader.record.predictions == "none" else "since its documents changed"
                note(f"Corpus {self.name!r} has not been propagated {since}. Run `gssl propagate`.")
            rows = labelled_rows(reader, "documents")
            return [Prediction.of(name, as_label(given), *predicted) for name, _, given, *predicted in rows]

        return self.read(read)

    def words(self) -> list[Word]:
        rows = self.read(lambda reader: labelled_rows(reader, "features"))
        return [
            Word(*Prediction.of(word, as_label(given), *predicted)[:3], count)
            for word, count, given, *predicted in rows
            if word not in (START, END)
        ]

    def predict(
        self, source: Any, *, vectors: Any = None, min_confidence: float | None = None, **options: Unpack[SourceOptions]
    ) -> list[Prediction]:
        """Label new texts by the last propagation, without storing them."""
        inputs.check_options(options, SourceOptions)
        documents = inputs.documents(source, options)
        return self.read(lambda reader: self._learning.predict(reader, documents, vectors, min_confidence))

    def evaluate(self, truth: Labels) -> Evaluation:
        """Score the predictions against true labels. Documents with a given label do not count."""
        true_labels = inputs.labels(truth, "id")
        self.read(lambda reader: labels.check_truth(reader, true_labels))
        scored = [row for row in self.predictions() if row.source != "given" and true_labels.get(row.id)]
        return evaluate([str(true_labels[row.id]) for row in scored], [row.label for row in scored])

    def label(self, given: Labels) -> int:
        """Set labels by id; None clears one. Returns their number."""
        checked = inputs.labels(given, "id")
        labels.label_documents(self._reader(), checked)
        return len(checked)

    def label_words(self, given: Labels) -> int:
        """Set or clear seed words. Returns how many the corpus has of them."""
        checked = inputs.labels(given, "word")
        return labels.label_words(self._reader(), checked)

    def suggest(self, top: int = 10) -> list[Suggestion]:
        """The documents to label next."""
        return self.read(lambda reader: self._learning.suggest(reader, top))

    def explain(self, id: str, top: int = 10) -> Explanation:
        """Why the last propagation gave a document its label."""
        return self.read(lambda reader: self._learning.explain(reader, str(id), top))

    def audit(self, top: int = 10) -> list[Doubt]:
        """The given labels that the rest of the graph contradicts, most doubtful first."""
        return self.read(lambda reader: self._learning.audit(reader, top))

    def blocks(self) -> Blocks:
        """The counts DD, DF and FF, with documents in the order of `predictions`."""
        return self.read(lambda reader: export.read_export(reader, {}), predictions=False).blocks

    def export(self, folder: str | Path, options: Mapping[str, Any] | None = None) -> None:
        """Write the blocks and their tables. `options` choose a weighting for DF."""
        self.record()
        export.make_folder(Path(folder))
        exported = self.read(lambda reader: export.read_export(reader, options or {}), predictions=False)
        export.write_export(exported, Path(folder))

    def remove(self, ids: str | Iterable[str]) -> int:
        """Delete documents with their labels. Returns their number."""
        checked = inputs.ids(ids)
        with self._writing() as writer:
            return upkeep.remove(writer, checked)

    def rebuild(self, **settings: Unpack[TextOptions]) -> None:
        """Count the stored texts again, under other text settings if given. Labels stay."""
        inputs.check_options(settings, TextOptions)
        asked = inputs.text_settings(settings)
        with self._writing() as writer:
            upkeep.rebuild(writer, asked)

    def drop(self) -> None:
        """Delete the corpus with all its labels."""
        with self._writing() as writer:
            writer.require_corpus()
            drop(writer)
        vars(self).pop("_learning", None)

    def query(self, text: str, parameters: Mapping[str, Any] | None = None) -> list[dict[str, Any]]:
        """Run Cypher, with $corpus set to this corpus's name."""
        self.record()
        return [row.data() for row in self.connection.run(text, {"corpus": self.name, **(parameters or {})})]

    def record(self) -> CorpusRecord:
        """The corpus's settings, sizes and state."""
        return self._reader().record

    def read(self, work: Callable[[Reader], T], *, predictions: bool = True) -> T:
        """Do `work` on the corpus, and with `predictions` on those too, as they stand between two writers."""
        return read_whole(self.connection, self.name, work, predictions=predictions, patience=self.patience)

    @property
    def connection(self) -> Connection:
        return self._database.connect()

    @property
    def browser_url(self) -> str | None:
        """Neo4j Browser's address, once the corpus has used the local server."""
        return self._database.browser_url

    def close(self) -> None:
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @cached_property
    def _learning(self) -> "Learning":
        from gssl.corpus.learning import Learning  # scikit-learn takes a second to import

        return Learning()

    def _reader(self) -> Reader:
        return Reader(self.connection, whole_record(self.connection, self.name, patience=self.patience))

    def _writing(self) -> AbstractContextManager[Writer]:
        return writing(self.connection, self.name, self.patience)

    def _prepare(self, source: Any, options: Mapping[str, Any]) -> tuple[Documents, dict[str, str], Tokens | None]:
        """Read the source, and count its words if the server is still starting then."""
        inputs.check_options(options, IngestOptions)
        asked, documents = inputs.text_settings(options), inputs.documents(source, options)
        if not self._database.may_need_starting:
            return documents, asked, None
        size = sum(map(len, documents.texts))
        starting = in_background(lambda: self._database.connect(size))
        tokens = None if wait([starting], timeout=1).done else tokenize(documents.texts, TextSettings(**asked))
        starting.result()
        return documents, asked, tokens


def corpora(driver: Driver | None = None, *, database: str | None = None) -> list[CorpusRecord]:
    """The stored corpora, by name."""
    with closing(Database(driver, database)) as server:
        return all_records(server.connect())

"""The Corpus class. docs/python.md is its manual."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import wait
from contextlib import closing, contextmanager
from functools import cached_property
from pathlib import Path
from threading import local
from typing import TYPE_CHECKING, Any, Self, TypeVar, Unpack

from neo4j import Driver

from gssl.corpus import export, inputs, labels, upkeep
from gssl.corpus.background import in_background
from gssl.corpus.database import Database
from gssl.corpus.ingest import ingest
from gssl.corpus.inputs import IngestOptions, TextOptions
from gssl.corpus.results import Changes, Prediction
from gssl.graph import END, START, Blocks, Tokens, tokenize
from gssl.model.results import Doubt, Explanation, Suggestion, Summary, Word
from gssl.progress import note
from gssl.sources import Documents, LabelSource, SourceOptions, read, read_labels
from gssl.store import Connection
from gssl.store.access import Reader, Writer, read_whole, whole_record, writing
from gssl.store.drop import drop
from gssl.store.labels import labelled_rows
from gssl.store.record import CorpusRecord, read_record
from gssl.text import TextSettings
from gssl.trust.evaluation import Evaluation, evaluate

# What learns is imported where it is used, since scikit-learn takes a second to load.
if TYPE_CHECKING:
    from gssl.corpus.cache import Cache

T = TypeVar("T")


class Corpus:
    """A named corpus in Neo4j. Threads may share one.

    Without a `driver`, it uses the server that NEO4J_URI names, or else starts the local one.
    A call waits for another writer of the corpus: as long as it takes, or about `patience` seconds.
    """

    def __init__(
        self,
        name: str,
        driver: Driver | Database | None = None,
        *,
        database: str | None = None,
        patience: float | None = None,
    ) -> None:
        self.name = inputs.checked_name(name)
        self.patience = patience
        self._database = driver if isinstance(driver, Database) else Database(driver, database)
        self._thread = local()  # holds the `writer` of a thread that has the lock

    def ingest(self, source: Any, **options: Unpack[IngestOptions]) -> Changes:
        """Add new ids and update changed ones, from a path, a DataFrame, or a list of texts or of mappings."""
        documents, asked, tokens = self._prepare(source, options)
        with self.writing() as writer:
            return ingest(writer, documents, asked, tokens)[0]

    def propagate(self, *, seed_words: LabelSource | None = None, **settings: Any) -> Summary:
        """Learn from the stored labels, and write a prediction to every document and word that they reach.

        `settings` are the fields of LearningSettings: method, options, embedding, min_confidence and partial.
        """
        from gssl.corpus.propagation import LearningSettings, propagate

        chosen, seeds = LearningSettings(**settings), read_labels({} if seed_words is None else seed_words, "word")
        with self.writing() as writer:
            return propagate(writer, self._cache, chosen, seeds).summary()

    def run(self, source: Any, *, seed_words: LabelSource | None = None, **options: Any) -> Summary:
        """`ingest` and then `propagate`, with the keywords of both, but faster on a new corpus."""
        from gssl.corpus.propagation import LearningSettings, run

        chosen = LearningSettings(
            **{name: options.pop(name) for name in LearningSettings.__annotations__ & options.keys()}
        )
        seeds, prepared = read_labels({} if seed_words is None else seed_words, "word"), self._prepare(source, options)
        with self.writing() as writer:
            return run(writer, self._cache, chosen, seeds, *prepared).summary()

    def predictions(self) -> list[Prediction]:
        """One for each document, in the order of their arrival."""

        def rows(reader: Reader) -> list[Prediction]:
            if reader.record.predictions != "current":
                since = "yet" if reader.record.predictions == "none" else "since its documents changed"
                note(f"Corpus {self.name!r} has not been propagated {since}. Run `gssl propagate`.")
            return [Prediction.of(name, *row) for name, _, *row in labelled_rows(reader, "documents")]

        return self.read(rows)

    def words(self) -> list[Word]:
        rows = self.read(lambda reader: labelled_rows(reader, "features"))
        return [Word(*Prediction.of(word, *row)[:3], count) for word, count, *row in rows if word not in (START, END)]

    def predict(
        self, source: Any, *, vectors: Any = None, min_confidence: float | None = None, **options: Unpack[SourceOptions]
    ) -> list[Prediction]:
        """Label new texts by the last propagation, without storing them."""
        from gssl.corpus.propagation import predict

        inputs.check_options(options, SourceOptions)
        documents = read(source, **options)
        return self.read(lambda reader: predict(reader, self._cache, documents, vectors, min_confidence))

    def evaluate(self, truth: LabelSource) -> Evaluation:
        """Score the predictions against true labels. Documents with a given label do not count."""
        true_labels = read_labels(truth, "id")
        self.read(lambda reader: labels.check_truth(reader, true_labels))
        scored = [row for row in self.predictions() if row.source != "given" and true_labels.get(row.id)]
        return evaluate([str(true_labels[row.id]) for row in scored], [row.label for row in scored])

    def label(self, given: LabelSource) -> int:
        """Set labels by id; None clears one. Returns their number."""
        checked = read_labels(given, "id")
        labels.label_documents(self._reader(), checked)
        return len(checked)

    def label_words(self, given: LabelSource) -> int:
        """Set or clear seed words, which may be phrases. Returns how many the corpus has of them."""
        checked = read_labels(given, "word")
        return labels.label_words(self._reader(), checked, self.writing)

    def suggest(self, top: int = 10) -> list[Suggestion]:
        """The documents to label next."""
        return self.read(lambda reader: self._cache.current(reader).suggest(top))

    def explain(self, id: str, top: int = 10) -> Explanation:
        """Why the last propagation gave a document its label."""
        return self.read(lambda reader: self._cache.stored(reader).require_classes().explain(str(id), top))

    def audit(self, top: int = 10) -> list[Doubt]:
        """The given labels that the rest of the graph contradicts, most doubtful first."""
        return self.read(lambda reader: self._cache.current(reader).require_classes().audit(top))

    def blocks(self) -> Blocks:
        """The counts DD, DF and FF, with documents in the order of `predictions`."""
        return self.read(lambda reader: export.read_graph(reader)[0], predictions=False)

    def export(self, folder: str | Path, options: Mapping[str, Any] | None = None) -> None:
        """Write the blocks and their tables. `options` choose a weighting for DF."""
        self.read(lambda reader: export.export(reader, options or {}, Path(folder)), predictions=False)

    def remove(self, ids: str | Iterable[str]) -> int:
        """Delete documents with their labels. Returns their number."""
        checked = inputs.ids(ids)
        with self.writing() as writer:
            return upkeep.remove(writer, checked)

    def rebuild(self, **settings: Unpack[TextOptions]) -> None:
        """Count the stored texts again, under other text settings if given. Labels stay."""
        inputs.check_options(settings, TextOptions)
        asked = inputs.text_settings(settings)
        with self.writing() as writer:
            upkeep.rebuild(writer, asked)

    def drop(self) -> None:
        """Delete the corpus with all its labels."""
        with self.writing() as writer:
            writer.require_corpus()
            drop(writer)
        vars(self).pop("_cache", None)

    def query(self, text: str, parameters: Mapping[str, Any] | None = None) -> list[dict[str, Any]]:
        """Run Cypher, with $corpus set to this corpus's name."""
        self.record()
        return [row.data() for row in self.connection.run(text, {"corpus": self.name, **(parameters or {})})]

    def record(self) -> CorpusRecord:
        """The corpus's settings, sizes and state."""
        return self._reader().record

    def exists(self) -> bool:
        return read_record(self.connection, self.name) is not None

    @contextmanager
    def writing(self, *, patiently: bool = False) -> Iterator[Writer]:
        """Hold the corpus's lock, also over this thread's further calls. `patiently` waits as long as it takes."""
        if held := getattr(self._thread, "writer", None):
            yield held
            return
        with writing(self.connection, self.name, None if patiently else self.patience) as self._thread.writer:
            try:
                yield self._thread.writer
            finally:
                del self._thread.writer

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
    def _cache(self) -> "Cache":
        from gssl.corpus.cache import Cache

        return Cache()

    def _reader(self) -> Reader:
        return Reader(self.connection, whole_record(self.connection, self.name, patience=self.patience))

    def _prepare(self, source: Any, options: Any) -> tuple[Documents, dict[str, str], Tokens | None]:
        """Read the source, and count its words if the server is still starting then."""
        inputs.check_options(options, IngestOptions)
        asked, documents = inputs.text_settings(options), read(source, **options)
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
        return server.corpora()

"""The Corpus class. docs/python.md is its manual."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import wait
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from threading import Lock, local
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, Self, TypeVar, Unpack
from uuid import uuid4

from neo4j import Driver

from gssl.corpus.background import in_background
from gssl.corpus.browsing.words import all_words
from gssl.corpus.database import Database
from gssl.corpus.labelling import classes, history, labels, sampling
from gssl.corpus.labelling.history import Author, Change, Step, Undone
from gssl.corpus.labelling.unfinished import settle
from gssl.corpus.loading import inputs, upkeep
from gssl.corpus.loading.ingest import Load, ingest, under_stored_ids
from gssl.corpus.loading.inputs import IngestOptions, TextOptions
from gssl.corpus.loading.plan import Changes
from gssl.corpus.moving import backup, export
from gssl.corpus.moving.migration import migrate
from gssl.corpus.nodes.source import read_nodes
from gssl.corpus.records.user_labels import is_stale, note_if_stale
from gssl.corpus.tables.predictions import read_predictions
from gssl.corpus.tables.sheet import Out, separator_of, write_corpus, write_source
from gssl.errors import InputError, NotReadyError
from gssl.graph import Blocks, Tokens, tokenize
from gssl.labels.classes import TYPED_NOW, Naming
from gssl.labels.frame import NO_CLASSES, CodeFrame
from gssl.labels.label import as_label, listed
from gssl.model.predictions import Predictions, TagPrediction
from gssl.model.results import Doubt, Explanation, Group, Point, Suggestion, Summary, Word
from gssl.progress import note
from gssl.sources import Columns, Documents, FileOptions, LabelRows, LabelSource, SourceOptions, read, read_label_rows
from gssl.sources.classes import read_parents
from gssl.sources.streams import size_on_disk
from gssl.sources.tables import check_output
from gssl.store import Connection
from gssl.store.access import Reader, UnfinishedLabels, Writer, read_whole, whole_record, writing
from gssl.store.labels import confirm
from gssl.store.ledger import Ledger
from gssl.store.neighbours import read_neighbours
from gssl.store.nodes import all_nodes
from gssl.store.record import FORMAT_VERSION, CorpusRecord, read_record
from gssl.text import TextSettings
from gssl.trust.evaluation import Evaluation, evaluate, evaluate_tags
from gssl.trust.report import Report

# What learns is imported where it is used, so that the other commands start sooner.
if TYPE_CHECKING:
    from scipy import sparse

    from gssl.corpus.propagating.memos import Memos
    from gssl.corpus.propagating.propagation import PropagationRequest
    from gssl.model.model import Model
    from gssl.model.saved import SavedModel
    from gssl.review.chat import ChatModel
    from gssl.review.quiz import Teacher

T = TypeVar("T")
P = ParamSpec("P")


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
        self.author = inputs.user("python")  # for the history, where a call names no other
        self._database = driver if isinstance(driver, Database) else Database(driver, database)
        self._thread = local()  # holds the `writer` of a thread that has the claim
        self._kept_memos: Memos | None = None
        self._making_memos = Lock()

    def ingest(self, source: Any = None, **options: Unpack[IngestOptions]) -> Changes:
        """Add new ids and update changed ones, from a path, a DataFrame, or a list of texts or of mappings.

        With `nodes` in place of a source, follow your own nodes of that label.
        """
        load = self._prepare(source, options)
        with self.writing() as writer:
            return ingest(writer, under_stored_ids(writer, load))

    def propagate(self, *, seed_words: LabelSource | None = None, out: Out = None, **settings: Any) -> Summary:
        """Learn from the stored labels, and write a prediction to every document and word that they reach.

        `settings` are method, options, embedding, min_confidence, min_precision and partial. Those left out stay as in
        the last propagation, unless `reset_options`. `classes` names classes that need no label: a list, a mapping to
        descriptions, or a file. `parents` maps classes to their themes. `store_neighbours` keeps each document's
        nearest ones in the graph. `out` gets the whole corpus as a `sheet`.
        """
        from gssl.corpus.propagating.propagation import propagate

        request = self._request(settings, seed_words, out)
        with self.writing() as writer:
            summary = propagate(writer, self._memos, request)
            if out is not None:
                write_corpus(writer, out)
        return summary

    def run(
        self,
        source: Any = None,
        *,
        seed_words: LabelSource | None = None,
        out: Out = None,
        sample: int | None = None,
        **options: Any,
    ) -> Summary:
        """`ingest` and then `propagate`, with the keywords of both. `out` gets the source's rows with their labels.

        If nothing has a label, the summary has the `groups` of `discover`. With `sample`, only the labelled documents
        and that many others are stored, and `out` is a folder that gets the labels of all, part by part.
        """
        from gssl.corpus.propagating.propagation import SETTINGS, propagate
        from gssl.corpus.sampled import run_on_sample

        if sample is not None:
            return run_on_sample(self, source, sample, out, options | {"seed_words": seed_words})

        settings = {name: options.pop(name) for name in SETTINGS & options.keys()}
        request = self._request(settings, seed_words, out, source)
        load = self._prepare(source, options, request)
        with self.writing() as writer:
            load = under_stored_ids(writer, load)

            def prepare_features(tokens: Tokens, blocks: Blocks) -> None:
                self._memos.features.prepare(writer.record, load.source, tokens, blocks, request.settings)

            changes = ingest(writer, load, prepare_features)
            note(str(changes))
            names_classes = bool(request.seeds.labels or request.classes)
            summary = propagate(writer, self._memos, request, or_discover=not names_classes)
            if out is not None:
                write_source(writer, load.source, out)
        return summary

    def predictions(self) -> Predictions:
        """Return each document's given or predicted label, in the order of their arrival."""
        return self.read(read_predictions)

    def sheet(self, out: str | Path) -> None:
        """Write all documents in the user's own columns, with their labels, confidence, source and best guess."""
        self.read(note_if_stale)
        self.read(lambda reader: write_corpus(reader, out))

    def words(self) -> list[Word]:
        """Return every word with its given or predicted label, and with its number of uses."""
        return [word for word, _ in self.read(all_words)]

    def predict(
        self, source: Any, *, vectors: Any = None, min_confidence: float | None = None, **options: Unpack[SourceOptions]
    ) -> Predictions:
        """Label new texts by the last propagation, without storing them."""
        inputs.check_options(options, SourceOptions)
        options |= {"label_column": "", "parent_column": ""}
        documents = read(source, *self._memory(source), **options)
        model = self.model()
        return model.predictions(documents.ids, documents.texts, model.vectors_for(documents, vectors), min_confidence)

    def predict_sheet(
        self,
        source: Any,
        out: Out,
        *,
        vectors: Any = None,
        min_confidence: float | None = None,
        **options: Unpack[SourceOptions],
    ) -> None:
        """Label new texts as `predict` does, and write the source's own rows and columns with those labels to `out`."""
        inputs.check_options(options, SourceOptions)
        if isinstance(out, str | Path) and str(out) != "-":
            check_output(out, [source])
        self.model().write_sheet(self.read_source(source, **options), out, vectors, min_confidence)

    def save(self, out: str | Path) -> None:
        """Write the last propagation's model alone, for `gssl.load` and `gssl predict --model`."""
        self.model().save(out)

    def model(self) -> "SavedModel":
        """Return the last propagation's model for new texts."""

        def stored_model(reader: Reader) -> "SavedModel":
            if reader.record.predictions == "none":
                raise NotReadyError(f"Corpus {self.name!r} has learned nothing yet. Run `gssl propagate` first.")
            note_if_stale(reader)
            return self._memos.stored_model(reader)

        return self.read(stored_model)

    def backup(self, out: str | Path) -> None:
        """Write all that the corpus holds to one file."""
        self.reader()
        self.read(lambda reader: backup.write_backup(reader, Path(out)))

    def restore(self, file: str | Path) -> None:
        """Make this corpus, which must not exist yet, from a backup."""
        backup.check_backup(Path(file))
        with self.writing() as writer:
            backup.restore(writer, Path(file))

    def evaluate(self, truth: LabelSource, **options: Unpack[FileOptions]) -> Evaluation:
        """Score the predictions against true labels. Documents with a given label do not count."""
        rows = read_label_rows(truth, "id", *self._memory(truth), **options)
        true_labels = self.read(lambda reader: labels.true_labels(reader, rows))
        scored = [row for row in self.predictions() if row.source != "given" and row.id in true_labels]
        truths = [true_labels[row.id] for row in scored]
        guesses = [as_label(row.label) for row in scored]
        if rows.tags or any(isinstance(row, TagPrediction) for row in scored):
            true_tags = [listed(label, tags=True) or [] for label in truths]
            guessed_tags = [listed(label, tags=True) or [] for label in guesses]
            return evaluate_tags(true_tags, guessed_tags)
        return evaluate(list(map(listed, truths)), list(map(listed, guesses)))

    def label(self, given: LabelSource, **options: Unpack[FileOptions]) -> int:
        """Set documents' labels, and return how many were set.

        `given` maps ids to labels, or is a file or a data frame with those two columns. A label of None clears one. The
        predictions stay as they are until the next `propagate`.
        """
        rows = read_label_rows(given, "id", *self._memory(given), **options)
        return labels.label_documents(
            self.change(self.author.of_file(rows.file), naming=rows.naming), rows, self.writing
        )

    def label_words(self, given: LabelSource, **options: Unpack[FileOptions]) -> int:
        """Set or clear seed words, and return how many of them the corpus holds.

        A seed word is a word or a phrase that stands for a class. `given` maps each to its label or to None, or is a
        file.
        """
        rows = read_label_rows(given, "word", **options)
        change = self.change(self.author.of_file(rows.file), naming=rows.naming)
        return labels.label_words(change, rows.labels, self.writing)

    def history(self, top: int | None = None, *, id: str | None = None, before: int | None = None) -> list[Step]:
        """Return the `top` newest changes of labels: of the corpus, or of the document `id`.

        With `before`, only the changes of a lower number count.
        """
        reader = self.reader()
        if id is not None:
            id = str(id)
            labels.find_documents(reader, [id], "")
        return history.steps(reader, top, id, before)

    def undo(self, number: int | None = None) -> Undone:
        """Take back the change of that number, or else the last one that is not undone yet.

        A document whose label was changed again since keeps that label.
        """
        return history.undo(self.reader(), number, self.writing)

    def classes(self) -> "list[classes.ClassSize]":
        """Return the classes in their order, each with its numbers of given and of predicted documents."""
        return self.read(classes.sizes)

    def add_class(self, name: str, description: str | None = None) -> str:
        """Name or describe a class. Its words then lead to its documents. Returns its stored spelling."""
        return classes.add(self.change(self.author), name, description)

    def parents(self) -> dict[str, str]:
        """Return the theme of each class that has one."""
        return Ledger.read(self.reader()).classes.parents

    def move_class(self, name: str, parent: str | None) -> None:
        """Make the class a sub-theme of `parent`, which may be a new class. With None, it has no parent any more."""
        classes.move(self.change(self.author), read_parents({name: parent}))

    def allow_tags(self, on: bool = True) -> None:
        """Let a document have several labels, or only one again."""
        classes.switch_tags(self.reader(), on)

    def rename_class(self, old: str, new: str | None) -> int:
        """Rename a class, and return how many labels changed.

        If the class `new` exists, the two are merged. If `new` is None, the labels of `old` are cleared.
        """
        with self.writing() as writer:
            return classes.rename(writer, Change(writer, self.author), old, new)

    def suggest(self, top: int = 10, *, find: str | None = None, offered: bool = True) -> list[Suggestion]:
        """Return the `top` documents that are most worth labelling next.

        With `find`, return the likeliest members of that class. The report then says how far that search has come, from
        the labels of the documents that were `offered` to a reader. Set that to False for a list that nobody reads yet.
        """
        from gssl.corpus.propagating import answers
        from gssl.review.suggest import suggest

        if find is None:
            return self.read(lambda reader: suggest(self._memos.current_model(reader), top))
        reader = self.reader()
        found = self.read(lambda reader: answers.find(reader, self._memos, str(find).strip(), top))
        if offered:
            sampling.note_offered(reader, str(find), [row.id for row in found])
        return found

    def ask(self, teacher: "Teacher | ChatModel", budget: int, *, out: Out = None, **settings: Any) -> Summary:
        """Let a teacher label the `budget` documents that teach most, in rounds, and propagate after each.

        A teacher is a function that gets a list of texts and {class: description}, and returns a class, a list of tags
        or None for each text. Its answers weigh less than given labels, and one `undo` takes them all back. `out` and
        the `settings` are those of `propagate`.
        """
        from gssl.corpus.propagating import asking
        from gssl.corpus.propagating.propagation import propagate
        from gssl.review.ask import check_request

        check_request(teacher, budget)
        seed_words = settings.pop("seed_words", None)
        as_asked = self._request(settings, seed_words, out)
        as_before = self._request({}, None, None)

        def propagated(is_first: bool) -> tuple["Model", Summary]:
            with self.writing(patiently=True) as writer:
                summary = propagate(writer, self._memos, as_asked if is_first else as_before, or_discover=True)
                return self._memos.current_model(writer), summary

        summary = asking.ask(self.reader(), self.author, teacher, budget, propagated)
        if out is not None:
            self.read(lambda reader: write_corpus(reader, out))
        return summary

    def discover(self, top: int | None = None) -> list[Group]:
        """Return the subjects that no class accounts for. Without `top`, the documents decide how many there are."""
        return self.read(lambda reader: self._memos.current_lesson(reader).discovery(top).groups, predictions=False)

    def map(self, *, groups: bool = True) -> list[Point]:
        """Return positions for a sample of the documents, with like ones together, and with their `groups`."""
        from gssl.corpus.propagating import answers

        return self.read(lambda reader: answers.map_points(reader, self._memos, with_groups=groups), predictions=False)

    def check(
        self, size: int | None = None, *, seed: int | None = None, given: bool | None = None
    ) -> list[sampling.Question]:
        """Draw `size` more unlabelled documents at random, and return them to be labelled in their order.

        Their labels are what `report` measures the predictions by. Without a size, return those that are drawn and have
        no label yet.

        `given` says that the given labels are a random sample or a whole batch. They then serve as the check, in place
        of any earlier one. False takes that back.
        """
        if given is not None:
            with self.writing() as writer:
                sampling.use_given(writer, given)
        if size is None:
            return self.browse(lambda reader: sampling.questions(reader, sampling.unanswered(reader)[1]))
        with self.writing() as writer:
            return sampling.draw(writer, size, seed)

    def report(
        self,
        precision: float | None = None,
        *,
        by: str | Sequence[str] | None = None,
        out: str | Path | None = None,
        renew: bool = True,
    ) -> Report:
        """Return the accuracy and the classes' shares that the check shows, with their intervals.

        `precision` asks for the cut-off at which that share of the predictions is right. `by` names columns to split
        the shares by, and `out` a file to write. With `renew`, predictions that are out of date are first propagated
        again.
        """
        from gssl.corpus.propagating import reporting

        if out is not None:
            reporting.check_path(Path(out))
        if renew and self.read(lambda reader: is_stale(reader) and classes.any_named(reader)):
            note("The report speaks of current predictions, so the corpus is propagated first.")
            self.propagate()
        columns = [by] if by and isinstance(by, str) else by or []
        found = self.read(lambda reader: reporting.read_report(reader, self._memos, precision, columns))
        if out is not None:
            reporting.write_report(found, self.name, Path(out))
        return found

    def explain(self, id: str, top: int = 10) -> Explanation:
        """Say why the last propagation gave a document its label, by `top` words and labelled documents."""
        from gssl.review.explain import explain

        return self.read(lambda reader: explain(self._memos.propagated_model(reader).require_classes(), str(id), top))

    def audit(self, top: int = 10) -> list[Doubt]:
        """Return the given labels that the rest of the graph contradicts, and then such answers of a teacher."""
        from gssl.corpus.propagating import answers

        return self.read(lambda reader: answers.doubts(reader, self._memos, top))

    def confirm(self, ids: str | Iterable[str]) -> None:
        """Say that these documents' labels are right, so that no audit lists them until they change."""
        reader = self.reader()
        found = labels.find_documents(reader, inputs.ids(ids), "Nothing was confirmed.")
        labels.refuse_answers(reader, found)
        confirm(reader, dict(zip(found.keys, found.labels, strict=True)))

    def blocks(self) -> Blocks:
        """Return the graph's counts as the sparse matrices DD, DF and FF, with documents in their order of arrival."""
        return self.read(lambda reader: export.read_graph(reader)[0], predictions=False)

    def neighbours(self) -> "sparse.csr_array":
        """Return the weights of the stored `similar_to` relationships, with documents in their order of arrival."""
        return self.read(lambda reader: read_neighbours(reader, all_nodes(reader, "documents")))

    def export(self, folder: str | Path, options: Mapping[str, Any] | None = None) -> None:
        """Write the graph's matrices to `folder`, with tables of their rows. `options` choose a weighting for DF."""
        has_neighbours = self.record().stores_neighbours  # which a propagation writes
        self.read(lambda reader: export.export(reader, options or {}, Path(folder)), predictions=has_neighbours)

    def remove(self, ids: str | Iterable[str], *, detach: bool = False) -> int:
        """Delete documents with their labels, and return how many there were.

        If you have made relationships to one of them, it is refused unless `detach` lets those go too.
        """
        checked = inputs.ids(ids)
        with self.writing() as writer:
            return upkeep.remove(writer, checked, detach=detach)

    def rebuild(self, **settings: Unpack[TextOptions]) -> None:
        """Count the stored texts again, under other text settings if given. Labels stay."""
        inputs.check_options(settings, TextOptions)
        asked = inputs.text_settings(settings)
        with self.writing() as writer:
            upkeep.rebuild(writer, asked)
        self._kept_memos = None

    def drop(self, *, detach: bool = False) -> None:
        """Delete the corpus with all its labels.

        If you have made relationships to its nodes, it is refused unless `detach` lets those go too.
        """
        with self.writing() as writer:
            writer.require_corpus()
            upkeep.drop(writer, detach=detach)
        self._kept_memos = None

    def query(self, text: str, parameters: Mapping[str, Any] | None = None) -> list[dict[str, Any]]:
        """Run Cypher, with $corpus set to this corpus's name."""
        self.reader()
        return [row.data() for row in self.connection.run(text, {"corpus": self.name, **(parameters or {})})]

    def record(self) -> CorpusRecord:
        """Return the corpus's settings, sizes and state, after waiting for any writer to finish."""
        return self._settled(lambda: whole_record(self.connection, self.name, patience=self.patience))

    def exists(self) -> bool:
        """Say whether the database has a corpus of this name, even a half-written one."""
        return read_record(self.connection, self.name) is not None

    @contextmanager
    def writing(self, *, patiently: bool = False) -> Iterator[Writer]:
        """Hold the corpus's claim, which is the lock that writers take turns at, and give a `Writer`.

        Further calls in this thread share the claim. An earlier format is first migrated, and an interrupted change is
        finished. `patiently` waits for another writer as long as it takes.
        """
        if held := getattr(self._thread, "writer", None):
            yield held
            return
        patience = None if patiently else self.patience
        with writing(self.connection, self.name, patience) as writer:
            self._thread.writer = writer
            try:
                if not writer.record.must_be_discarded:
                    migrate(writer)
                    settle(writer)
                yield writer
            finally:
                del self._thread.writer

    def read(self, work: Callable[[Reader], T], *, predictions: bool = True) -> T:
        """Call `work` with a reader of the corpus as it stands between two writers, and return its result.

        With `predictions`, it also waits for a propagation that is being written.
        """
        return self._settled(
            lambda: read_whole(self.connection, self.name, work, predictions=predictions, patience=self.patience)
        )

    def browse(self, look: Callable[Concatenate[Reader, P], T], *arguments: P.args, **options: P.kwargs) -> T:
        """Call `look` with a reader and these arguments, as `read` does, but without waiting for a propagation."""
        return self.read(lambda reader: look(reader, *arguments, **options), predictions=False)

    @property
    def connection(self) -> Connection:
        """The connection to Neo4j. Its first use starts the local server, if that is the one."""
        return self._database.connect()

    @property
    def browser_url(self) -> str | None:
        """Neo4j Browser's address, once the corpus has used the local server."""
        return self._database.browser_url

    def close(self) -> None:
        """Close the connection, unless the driver is the caller's. The local server keeps running."""
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def _memos(self) -> "Memos":
        from gssl.corpus.propagating.memos import Memos

        with self._making_memos:
            self._kept_memos = self._kept_memos or Memos()
            return self._kept_memos

    def peek(self) -> Reader:
        """Return a reader of the corpus as it stands, even while it is being written or is half-written."""
        record = read_record(self.connection, self.name)
        is_changing_labels = record is not None and record.state == "ready" and record.unfinished
        return Reader(self.connection, record if record and not is_changing_labels else self.record())

    def change(self, author: Author, key: str | None = None, naming: Naming = TYPED_NOW) -> Change:
        """Return a change of labels that is yet to be made. Of two changes with one `key`, only the first is made."""
        return Change(self.reader(), author, key or uuid4().hex, naming)

    def columns(self) -> Columns:
        """Return the columns that the corpus remembers from its files. A corpus that does not exist yet has none."""
        return self._memory(None)[0]

    def read_source(self, source: Any, **options: Unpack[SourceOptions]) -> Documents:
        """Read and check a source by the columns that the corpus remembers, without storing it."""
        return self._read_source(source, options)

    def reader(self) -> Reader:
        """Return a reader for work that needs no lock, once the corpus is whole and in today's format."""
        if (record := self.record()).format_version < FORMAT_VERSION:
            with self.writing() as writer:
                record = writer.record
        return Reader(self.connection, record)

    def _settled(self, read: Callable[[], T]) -> T:
        """Call `read` until it meets no unfinished change of labels. Taking the claim awaits or settles one."""
        while True:
            try:
                return read()
            except UnfinishedLabels:
                with self.writing() as writer:
                    settle(writer)

    def _read_source(self, source: Any, options: Any, request: "PropagationRequest | None" = None) -> Documents:
        """Read a source against the corpus's classes, and those that the `request` is about to name."""
        if isinstance(source, Documents):
            return source
        remembered, frame = self._memory(source)
        frame = frame if remembered.names else NO_CLASSES
        return read(source, remembered, request.in_frame(frame) if request else frame, **options)

    def _memory(self, source: Any) -> tuple[Columns, CodeFrame]:
        """Return the corpus's columns and classes. No server is started for a source that does not exist."""
        if self._database.never_started or (size := size_on_disk(source)) is None:
            return Columns(), NO_CLASSES
        record = read_record(self._database.connect(size), self.name)
        if not record or record.must_be_discarded:
            return Columns(), NO_CLASSES
        columns = Columns.from_json(record.columns)
        ledger = Ledger.read(Reader(self.connection, record))
        if ledger.tags or columns.label_separator:
            columns = replace(columns, label_separator=separator_of(columns, ledger))
        return columns, ledger.classes.frame

    def _request(
        self, settings: Mapping[str, Any], seed_words: Any, out: Out, source: Any = None
    ) -> "PropagationRequest":
        """Check all that is asked of a propagation, before anything is written."""
        from gssl.corpus.propagating.propagation import PropagationRequest

        if isinstance(out, str | Path) and str(out) != "-":
            check_output(out, [source, seed_words, settings.get("classes")])
        seeds = LabelRows({}) if seed_words is None else read_label_rows(seed_words, "word")
        return PropagationRequest.of(seeds, self.author, **settings)

    def _prepare(self, source: Any, options: Any, request: "PropagationRequest | None" = None) -> Load:
        """Read and check the source, or the user's own nodes if it is None, and return it as a `Load`.

        If the local server then takes more than a second to start, the texts are split into words meanwhile.
        """
        inputs.check_options(options, IngestOptions)
        settings = inputs.text_settings(options)
        permissions = inputs.permissions(options)
        own_nodes = None
        if source is None:
            record = read_record(self.connection, self.name)
            reader = Reader(
                self.connection, record if record and not record.must_be_discarded else CorpusRecord(name=self.name)
            )
            documents, own_nodes = read_nodes(reader, options, *self._memory(None))
        elif options.get("nodes") or options.get("write"):
            raise InputError("--nodes takes the place of a source, and --write goes with it. Give one or the other.")
        else:
            documents = self._read_source(source, options, request)
        load = Load(documents, settings, permissions, options.get("author") or self.author, own_nodes)
        if not self._database.may_need_starting:
            return load

        size = sum(map(len, documents.texts))
        starting = in_background(lambda: self._database.connect(size))
        is_slow_to_start = not wait([starting], timeout=1).done
        tokens = tokenize(documents.texts, TextSettings(**settings)) if is_slow_to_start else None
        starting.result()
        return replace(load, tokens=tokens)


def corpora(driver: Driver | None = None, *, database: str | None = None) -> list[CorpusRecord]:
    """The stored corpora, by name."""
    with closing(Database(driver, database)) as server:
        return server.corpora()

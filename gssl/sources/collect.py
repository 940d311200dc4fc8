"""A table's rows to checked documents."""

from array import array
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice, zip_longest
from typing import Any

from gssl.arrays import Floats
from gssl.errors import EmptyError, InputError, some
from gssl.labels.files import Returned
from gssl.labels.frame import NO_CLASSES, CodeFrame
from gssl.labels.label import Label
from gssl.labels.spelling import label_key
from gssl.progress import note, stage
from gssl.sources.columns import ColumnLayout, Columns, MissingColumn, Place
from gssl.sources.formulas import unguarded
from gssl.sources.header import HEADER_SEARCH_ROWS, Row, Table, headerless_advice, is_blank
from gssl.sources.identity import ids_from_texts
from gssl.sources.label_columns import LabelColumns, key_cell, with_further_tags
from gssl.sources.own_output import ResultColumns
from gssl.sources.sheet import Sheet
from gssl.sources.spool import Spool, spooled_rows, spooled_texts
from gssl.sources.tag_cells import TagStyle
from gssl.sources.tag_layout import TagLayout
from gssl.sources.values import MAX_LINK, MAX_TEXT, Unreadable, as_category, as_id, as_text, within
from gssl.sources.vectors import VectorCells

LinkValues = tuple[str, ...]  # of one document in one linked column, sorted

_PROGRESS_ROWS = 5000


@dataclass(frozen=True)
class Documents:
    """The checked documents of one source, as parallel columns in input order.

    Ids are unique, and every string is valid Unicode within the limits of values.py.
    """

    ids: list[str]
    texts: Sequence[str]
    labels: list[Label]  # without gssl's own guesses
    links: Mapping[str, list[LinkValues]]  # for each linked column, a value for each row
    sheet: Sheet
    columns: Columns  # for the corpus to remember
    has_ids: bool  # or else they come from the texts
    returned: Mapping[int, Returned] = field(default_factory=dict)  # by row, if the table is gssl's own output
    file: str | None = None  # its name, without the folder
    location: str | None = None  # equal for each load of one file, and for no other file
    tags: bool = False  # it shows that a document may have several labels
    parents: Mapping[str, str] = field(default_factory=dict)  # the theme of each sub-theme that is new to the corpus
    vectors: Floats | None = None  # (documents, dimensions) from a column of embeddings; zeros for an empty cell
    replaces_links: bool = False  # the user has asked that no other links stay
    is_whole: bool = False  # it is all that there is, so a label that it no longer has was cleared

    @property
    def single_labels(self) -> list[str | None]:
        """Each document's class or None, for work that knows no tags. Several tags count as one class of their own."""
        return [TagStyle().cell(label) or None for label in self.labels]

    @property
    def plain_labels(self) -> dict[str, Label]:
        """By id, the label cells of the rows that are not gssl's own output. It is empty without a label column."""
        has_column = self.sheet.layout.labels.first or self.is_whole
        rows = enumerate(zip(self.ids, self.labels, strict=True)) if has_column else ()
        return {document_id: label for row, (document_id, label) in rows if row not in self.returned}

    @property
    def returned_by_id(self) -> dict[str, Returned]:
        """The rows that are gssl's own output."""
        return {self.ids[row]: returned for row, returned in self.returned.items()}


def collect(table: Table, asked: Columns, remembered: Columns, frame: CodeFrame = NO_CLASSES) -> Documents:
    """Read and check every row of `table`, and return its documents.

    `asked` holds the columns that the user named now. `remembered` and `frame` are the columns and the classes of the
    corpus that the table is meant for. The texts and the other cells go to a temporary file, and stay out of memory.
    """
    if table.has_header:  # before a large file is read
        _check_header(table, asked, remembered)
    rows = read_rows(table)
    if not rows:
        raise EmptyError("There are no documents in it. Give at least one text.")
    label_place = ColumnLayout.of(table.names, asked, remembered, table.texts).labels.first
    all_cells = (cells for _, cells in rows)
    results = ResultColumns.find(table.names, all_cells, label_place, remembered.names, bool(remembered.names))
    user_places = [i for i in range(len(table.names)) if not results or i not in results.places]
    names = [table.names[i] for i in user_places]
    layout = ColumnLayout.of(names, asked, remembered, table.texts, frame.names)
    if table.questions and not layout.labels.first and asked.label is None:
        raise InputError(f"It answers several questions: {some(table.questions, 20)}. Name one with --label-column.")
    if results and asked.label != "":
        results.check_enough(has_labels=bool(layout.labels.first), is_expected=bool(remembered.names))

    in_table = layout.labels.changed(lambda place: place._replace(at=user_places[place.at]))
    label_columns = LabelColumns(table, rows, in_table, results, asked, remembered, frame)
    layout = replace(layout, labels=label_columns.places.changed(lambda p: p._replace(at=user_places.index(p.at))))
    has_tag_rows = remembered.tag_layout.shape == "rows"
    may_repeat_ids = has_tag_rows or not frame.names or bool(remembered.label_separator and not results)
    reader = _RowReader(table, rows, layout, user_places, results, label_columns, may_repeat_ids)
    texts = spooled_texts(reader.texts())
    if not texts:
        raise EmptyError("There are no documents in it. Give at least one text.")
    final_labels = label_columns.finish(reader.labels, look_for_marks=not results)
    labels = [final_labels[label] for label in reader.labels]

    tag_layout = label_columns.layout
    if reader.further_rows and not has_tag_rows:
        note(f"{reader.further_rows:,} rows repeat an id and its text with another label. They are read as its tags.")
    if tag_layout.shape == "cell" and (reader.further_rows or has_tag_rows):
        tag_layout = TagLayout(shape="rows")
    cells = label_columns.cells
    columns = replace(
        layout.columns(asked, remembered, tag_layout),
        unlabelled=tuple(cells.unlabelled or ()) or None,
        label_type=cells.type or remembered.label_type,
        separator=table.separator or remembered.separator,
        survey_header=table.survey_header or remembered.survey_header,
    )
    if asked.label and not any(labels) and not reader.returned:
        note(f"The label column {some(place.name for place in layout.labels.labels)} holds no label.")
    has_ids = any(reader.ids) or bool(asked.id)
    ids = reader.checked_ids() if has_ids else ids_from_texts(texts, [labels, *reader.links.values()])
    types = [table.types[i] for i in user_places] if table.types else ()
    layout = layout if has_ids else replace(layout, id=None)
    as_this_table = replace(columns, separator=table.separator, survey_header=table.survey_header)
    sheet = Sheet(names, _OwnCells(rows, reader), layout, tag_layout, as_this_table, types)
    _note_gaps(sheet, texts, asked, reader.formulas)
    vectors = reader.vectors.matrix()
    if asked.embedding and vectors is None:
        raise InputError(f"The column {asked.embedding!r} holds no embedding. Check --embedding-column.")
    tags = cells.tags or bool(reader.further_rows)
    return Documents(
        ids,
        texts,
        labels,
        reader.links,
        sheet,
        columns,
        has_ids,
        reader.returned,
        tags=tags,
        parents=label_columns.parents,
        vectors=vectors,
        replaces_links=asked.replaces_links,
    )


def read_rows(table: Table) -> Spool[Row]:
    """Read all of the table's rows into a temporary file, from which they can be read again, and report progress."""

    def counted() -> Iterator[Row]:
        with stage("Reading") as advance:
            for done, row in enumerate(table.rows, 1):
                yield row
                if done % _PROGRESS_ROWS == 0:
                    advance(_PROGRESS_ROWS)

    return spooled_rows(counted())


class _RowReader:
    """Turns rows into texts, and gathers their ids, labels and links on the way.

    `own` lists the places of the user's columns, which are all but gssl's `results`. With `may_repeat_ids`, a row that
    repeats an id and its text gives that document a further tag.
    """

    def __init__(
        self,
        table: Table,
        rows: Spool[Row],
        layout: ColumnLayout,
        own: list[int],
        results: ResultColumns | None,
        label_columns: LabelColumns,
        may_repeat_ids: bool,
    ) -> None:
        self.table = table
        self.rows = rows
        self.layout = layout
        self.own = own
        self.results = results
        self.label_columns = label_columns
        self.may_repeat_ids = may_repeat_ids and bool(layout.labels.first)
        self.ids: list[str] = []
        self.labels: list[Label] = []
        self.links: dict[str, list[LinkValues]] = {name: [] for name in layout.links}
        self.vectors = VectorCells()
        self.returned: dict[int, Returned] = {}
        self.strays: set[int] = set()  # places of rows that are no documents
        self.further_rows = 0  # among those, the ones that give a document a further tag
        self.formulas = 0  # without a value, in the other columns
        self._without_id: list[int] = []
        self._link_values: dict[LinkValues, LinkValues] = {}  # so that the rows of one group share one tuple
        self._by_id: dict[str, int] = {}  # each document's place in `ids`
        self._row_places = array("q")  # and in `rows`

    def texts(self) -> Iterator[str]:
        """Yield the text of each row that is a document, and note the places of the others in `strays`."""
        for place, (number, cells) in enumerate(self.rows):
            try:
                text = self._read(number, cells)
            except InputError:
                with self.table.naming_row(number):
                    raise
            if text is None:
                self.strays.add(place)
            else:
                self._row_places.append(place)
                yield text

    def own_cells(self, cells: Sequence[Any]) -> Sequence[Any]:
        """Return a row without the columns that gssl added to it."""
        if not self.results:
            return cells
        kept = [cells[i] if i < len(cells) else None for i in self.own]
        return list(map(unguarded, kept)) if self.table.separator else kept

    def checked_ids(self) -> list[str]:
        """Return the ids that were read, or raise an `InputError` if any is missing or comes twice."""
        if self._without_id and self.layout.id:
            raise InputError(
                f"The column {self.layout.id.name!r} is empty in {self.table.unit} {some(self._without_id)}. "
                "Give every document an id, or add --id-column '' to get ids from the texts."
            )
        if len(set(self.ids)) < len(self.ids):
            repeated = (name for name, count in Counter(self.ids).items() if count > 1)
            raise InputError(
                f"Duplicate ids: {some(repeated)}. Give each document its own id, name another column with "
                "--id-column, or add --id-column '' to get ids from the texts."
            )
        return self.ids

    def _read(self, number: int, all_cells: Sequence[Any]) -> str | None:
        """Record the id, label and links of row `number`, and return its text, or None if it is no document."""
        layout = self.layout
        cells = self.own_cells(all_cells)

        def key(place: Place | None) -> Any:
            return place and place.cell(cells) if self.results else key_cell(place, cells, self.table)

        document_id = as_id(key(layout.id))
        label, returned = self.label_columns.read(all_cells)
        text = joined_text([place.cell(cells) for place in layout.texts])
        if not document_id and not label and not text.strip() and layout.id:
            return None  # a stray note or a formula filled down, beside the table
        if self.may_repeat_ids and document_id:
            document = self._by_id.setdefault(document_id, len(self.ids))
            if document < len(self.ids) and self._add_tags(document, cells, label, returned):
                return None
        if layout.embedding:
            self.vectors.add(layout.embedding.cell(cells))
        for column, place in layout.links.items():
            value = link_value(key(place))
            self.links[column].append(self._link_values.setdefault(value, value))
        if returned:
            self.returned[len(self.ids)] = returned
            label = returned.own_label
        if not document_id and len(self._without_id) < 10:
            self._without_id.append(number)
        if self.table.has_header and not self.table.separator:
            self.formulas += sum(isinstance(cell, Unreadable) and cell[0] == "=" for cell in cells)
        self.ids.append(document_id)
        self.labels.append(label)
        return text

    def _add_tags(self, document: int, cells: Sequence[Any], label: Label, returned: Returned | None) -> bool:
        """Add a further row's `label` to the `document` that has its id. Return False if it is no such row."""
        _, all_first_cells = self.rows[self._row_places[document]]
        first_cells = self.own_cells(all_first_cells)
        first_returned = self.returned.get(document)
        first_label = first_returned.label if first_returned else self.labels[document]
        label_places = {place.at for place in self.layout.labels.all}
        differing = [
            place
            for place, (first, cell) in enumerate(zip_longest(first_cells, cells))
            if place not in label_places and not is_blank([cell]) and cell != first
        ]
        is_new_tag = bool(label and first_label) and label_key(label).isdisjoint(label_key(first_label))
        if any(place.at in differing for place in self.layout.texts) or not (is_new_tag or returned or first_returned):
            return False
        if differing:
            name = self.table.names[self.own[differing[0]]]
            raise InputError(
                f"It gives the id {self.ids[document]!r} a further tag, but differs from that id's first row in the "
                f"column {name!r}. A document has one value in each column, so delete that column or make them alike."
            )

        both, row = with_further_tags(first_label, first_returned, label, returned)
        self.labels[document] = row.own_label if row else both
        if row:
            self.returned[document] = row
        self.further_rows += 1
        return True


@dataclass(frozen=True)
class _OwnCells:
    """The user's own cells of each document. It can be iterated any number of times."""

    rows: Spool[Row]
    reader: _RowReader

    def __iter__(self) -> Iterator[Sequence[Any]]:
        reader = self.reader
        return (reader.own_cells(cells) for place, (_, cells) in enumerate(self.rows) if place not in reader.strays)


def link_value(cell: Any) -> LinkValues:
    """Return the distinct values in a linked column's cell, sorted. The cell may be a list, such as of authors."""
    values = {as_category(item, MAX_LINK, "link value") for item in (cell if isinstance(cell, list) else [cell])}
    return tuple(sorted(filter(None, values)))


def joined_text(cells: Sequence[object]) -> str:
    """Join a row's text cells into one text, with an empty line between them. Too long a text is refused."""
    if len(cells) == 1:
        text = as_text(cells[0], "text")
    else:
        parts = [as_text(cell, "text") for cell in cells]
        text = "\n\n".join(part for part in parts if part.strip())
    return within(text, MAX_TEXT, "text", "Split it into several documents.")


def _check_header(table: Table, asked: Columns, remembered: Columns) -> None:
    """Refuse a table that lacks a needed column, and say so if its header looks like a document."""
    try:
        ColumnLayout.of(table.names, asked, remembered, table.texts)
    except MissingColumn as missing:
        rows: list[Sequence[Any]] = []
        with suppress(InputError):
            rows.extend(cells for _, cells in islice(table.rows, HEADER_SEARCH_ROWS))
        knows_a_name = asked.sought(remembered).names & {name.strip().casefold() for name in table.names}
        if asked.no_header or knows_a_name:
            raise
        options = headerless_advice(table.names, rows)
        if not options:
            raise
        raise InputError(
            f"The header is missing: the row {some(table.names)} looks like a document. To read the file as it is, add "
            f"{options}, where the numbers count its columns. If that row is the header, use --text-column alone."
        ) from missing.__cause__


def _note_gaps(sheet: Sheet, texts: Sequence[str], asked: Columns, formulas: int) -> None:
    """Tell the user of columns that look as if they should have been named."""
    names = sheet.names
    layout = sheet.layout
    used = {place.at for place in [*layout.texts, layout.id, layout.embedding, *layout.links.values()] if place}
    others = [name for i, name in enumerate(names) if i not in used and not is_blank([name])]
    if others and not layout.labels.first and asked.label is None:
        note(f"There is no column 'label'. If one of {some(others)} holds labels, name it with --label-column.")
    if asked.label and layout.labels.first:
        after = layout.labels.labels[-1].at + 1
        if (
            after < len(names)
            and is_blank([names[after]])
            and any(not is_blank(row[after : after + 1]) for row in sheet.rows)
        ):
            note(
                f"The column after {names[after - 1]!r} has no name, and is not read as labels. If it holds further "
                "tags, give it a name, and add that with --label-column."
            )
    if not any(text.strip() for text in texts):
        note("Every text is blank. If another column holds the texts, name it with --text-column.")
    if formulas:
        note(f"{formulas:,} formulas in the other columns have no stored value, and are kept as text.")

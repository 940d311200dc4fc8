"""The queries in cypher/queries, for the shell and for Neo4j Browser.

Browser shows no rows for a script that sets parameters first. So each file opens with lines like
`'the' AS word // help`, and runs as it is. Here, a value given for `word` turns that line into `$word AS word`.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from neo4j import ManagedTransaction

from gssl.errors import InputError, NotFoundError, NotReadyError, some
from gssl.progress import note
from gssl.store.access import Reader
from gssl.store.cypher import DIRECTORY
from gssl.text.analyzer import Analyzer
from gssl.text.phrases import spell_phrase

_DEFAULT = re.compile(r"^(?P<lead>WITH |  )(?P<default>\S.*) AS (?P<name>\w+)(?P<rest>,? // (?P<help>.*))$", re.M)
_LAST_LIMIT = re.compile(r"^LIMIT (\d+)\s*\Z", re.M)
PICTURE = "picture"  # a column of paths, which only Browser can show


@dataclass(frozen=True)
class Parameter:
    """A value that a query can be given, as one of the lines at its start declares it."""

    name: str
    default: str  # as Cypher
    help: str

    @property
    def is_number(self) -> bool:
        """Whether the parameter takes a whole number, as its default shows."""
        return self.default.isdigit()


@dataclass(frozen=True)
class Query:
    """One query of the library: its file's `name` without the ending, and the file's `text`."""

    name: str
    text: str

    @property
    def title(self) -> str:
        """The query's first line of comment, which says what it shows."""
        return self.text.partition("\n")[0].removeprefix("// ")

    @property
    def description(self) -> str:
        """The comment between the title and the query, as one paragraph."""
        comments = self.text.partition("\nWITH ")[0].splitlines()
        return " ".join(line.removeprefix("// ") for line in comments[1:])

    @property
    def parameters(self) -> list[Parameter]:
        """The query's parameters, with `limit` and without the corpus."""
        declared = [Parameter(*line.group("name", "default", "help")) for line in _DEFAULT.finditer(self.text)]
        if all(parameter.name != "limit" for parameter in declared):
            declared.append(Parameter("limit", _LAST_LIMIT.findall(self.text)[0], "the most rows"))
        return declared[1:]

    @property
    def reads_predictions(self) -> bool:
        """Whether the query needs a corpus that has been propagated."""
        return "predicted_label IS NOT NULL" in self.text

    def for_browser(self, corpus: str | None = None, **strings: str) -> str:
        """Return the text to paste into Neo4j Browser, with this `corpus` and these `strings` as its defaults."""
        given = strings if corpus is None else {**strings, "corpus": corpus}
        return self._with_defaults({name: _string_literal(value) for name, value in given.items()})

    def run(self, reader: Reader, values: Mapping[str, Any]) -> tuple[list[str], list[list[Any]]]:
        """Run the query on the reader's corpus, and return the header and rows.

        Parameters not in `values` keep their defaults.
        """
        known = [parameter.name for parameter in self.parameters]
        if unknown := values.keys() - known:
            raise InputError(f"Query {self.name!r} has no parameter {some(sorted(unknown))}. It has {some(known)}.")
        given = {**values, "corpus": reader.record.name}
        if self.reads_predictions and reader.record.predictions == "none":
            raise NotReadyError(f"Corpus {reader.record.name!r} has no predictions yet. Run `gssl propagate` first.")
        if ":similar_to" in self.text and not reader.record.stores_neighbours:
            raise NotReadyError(
                f"Corpus {reader.record.name!r} stores no neighbours. Run `gssl propagate --store-neighbours` first."
            )
        if "node_label" in self.text and not reader.record.node_label:
            raise InputError(f"Corpus {reader.record.name!r} was not read from your own nodes, with --nodes.")
        if "word" in given:
            given["word"] = stored_word(reader, given["word"])
        if "document" in given and not reader.value("library.has_document", name=given["document"]):
            raise NotFoundError(f"Corpus {reader.record.name!r} has no document with the id {given['document']!r}.")
        text = self._with_defaults({name: f"${name}" for name in given})
        if "limit" in given:
            text = _LAST_LIMIT.sub("LIMIT $limit", text)

        def table(transaction: ManagedTransaction) -> tuple[list[str], list[list[Any]]]:
            result = transaction.run(text, given)
            header = [column for column in result.keys() if column != PICTURE]  # noqa: SIM118 - not a dict
            return header, result.values(*header)

        return reader.connection.transact(table)

    def _with_defaults(self, defaults: Mapping[str, str]) -> str:
        return _DEFAULT.sub(
            lambda line: f"{line['lead']}{defaults.get(line['name'], line['default'])} AS {line['name']}{line['rest']}",
            self.text,
        )


@cache
def queries() -> dict[str, Query]:
    """Return the queries in cypher/queries by their names, in alphabetical order."""
    files = sorted((DIRECTORY / "queries").glob("*.cypher"))
    return {file.stem: Query(file.stem, file.read_text(encoding="utf-8")) for file in files}


def stored_word(reader: Reader, typed: str) -> str:
    """Return the corpus's spelling of a word or phrase that the user `typed`, or raise an error if it has none.

    That is the word itself if it is stored, so that one copied from a result finds itself, and else its lemma.
    """
    plain = typed.strip().lower()
    plain = {"$start$": "$Start$", "$end$": "$End$"}.get(plain, plain)
    if reader.value("features.find", keys=[plain]):
        return plain
    lemmas = Analyzer(reader.record.settings).lemmas(typed)
    phrase = spell_phrase(lemmas)
    if len(lemmas) > 1 and reader.value("features.find", keys=[phrase]):
        return phrase
    if len(lemmas) != 1:
        raise InputError(f"Give one word: {some([typed])} has {len(lemmas)}.")
    if not reader.value("features.find", keys=lemmas):
        raise NotFoundError(f"Corpus {reader.record.name!r} does not have the word {typed!r}. Try another.")
    note(f"{typed!r} is stored as {lemmas[0]!r}.")
    return lemmas[0]


def _string_literal(text: str) -> str:
    """Spells out all punctuation as escapes, which also survive Browser's decoding a link twice."""

    def escape(found: re.Match[str]) -> str:
        if found[0] in "'\\":  # Cypher reads \u0027 as the quote itself
            return f"\\{found[0]}"
        return found[0] if ord(found[0]) > 0xFFFF else f"\\u{ord(found[0]):04x}"

    return "'" + re.sub(r"[^\w .-]", escape, text) + "'"

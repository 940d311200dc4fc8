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
    name: str
    default: str  # as Cypher
    help: str

    @property
    def is_number(self) -> bool:
        return self.default.isdigit()


@dataclass(frozen=True)
class Query:
    name: str
    text: str

    @property
    def title(self) -> str:
        return self.text.partition("\n")[0].removeprefix("// ")

    @property
    def description(self) -> str:
        comments = self.text.partition("\nWITH ")[0].splitlines()
        return " ".join(line.removeprefix("// ") for line in comments[1:])

    @property
    def parameters(self) -> list[Parameter]:
        """All but the corpus."""
        declared = [Parameter(*line.group("name", "default", "help")) for line in _DEFAULT.finditer(self.text)]
        if all(parameter.name != "limit" for parameter in declared):
            declared.append(Parameter("limit", _LAST_LIMIT.findall(self.text)[0], "the most rows"))
        return declared[1:]

    @property
    def reads_predictions(self) -> bool:
        return "predicted_label IS NOT NULL" in self.text

    def for_browser(self, corpus: str | None = None, **strings: str) -> str:
        """The text to paste, with this corpus and these strings as its defaults."""
        given = strings if corpus is None else {**strings, "corpus": corpus}
        return self._with_defaults({name: _string_literal(value) for name, value in given.items()})

    def run(self, reader: Reader, values: Mapping[str, Any]) -> tuple[list[str], list[list[Any]]]:
        """The header and rows for the reader's corpus. Parameters without a value keep their defaults."""
        known = [parameter.name for parameter in self.parameters]
        if unknown := values.keys() - known:
            raise InputError(f"Query {self.name!r} has no parameter {some(sorted(unknown))}. It has {some(known)}.")
        given = {**values, "corpus": reader.record.name}
        if self.reads_predictions and reader.record.predictions == "none":
            raise NotReadyError(f"Corpus {reader.record.name!r} has no predictions yet. Run `gssl propagate` first.")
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
    files = sorted((DIRECTORY / "queries").glob("*.cypher"))
    return {file.stem: Query(file.stem, file.read_text(encoding="utf-8")) for file in files}


def stored_word(reader: Reader, typed: str) -> str:
    """The word itself if it is stored, so that a word copied from a result finds itself, or else its lemma."""
    plain = typed.strip().lower()
    plain = {"$start$": "$Start$", "$end$": "$End$"}.get(plain, plain)
    if reader.value("features.find", keys=[plain]):
        return plain
    lemmas = Analyzer(reader.record.settings).lemmas(typed)
    if len(lemmas) > 1 and reader.value("features.find", keys=[phrase := spell_phrase(lemmas)]):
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

"""Each class's words, and a word's transitions."""

from collections import defaultdict
from itertools import groupby, islice
from operator import itemgetter
from typing import Annotated

from fastapi import APIRouter, Query

from gssl.corpus import Prediction
from gssl.errors import InputError, NotFoundError
from gssl.service.context import TheCorpus, TheService
from gssl.service.marks import lemmas
from gssl.service.schemas import ClassWord, ClassWords, Transition, Word
from gssl.sources.values import MAX_CLASSES
from gssl.store.access import Reader
from gssl.store.library import queries
from gssl.store.search import StoredWord, one_word, seed_words
from gssl.text import Analyzer
from gssl.text.stop_words import stop_words

router = APIRouter(tags=["words"])

_SPARE = 50  # words, to take the place of stop words
_DIRECTIONS = ("precedes", "follows")
Top = Annotated[int, Query(ge=1, le=200)]


@router.get("/words")
def class_words(corpus: TheCorpus, top: Top = 20) -> list[ClassWords]:
    """For each class, its seed words and then its `top` most typical ones, without stop words."""

    def read(reader: Reader) -> list[ClassWords]:
        seeds, by_label = seed_words(reader), defaultdict(list)
        for word, label, count in seeds:
            by_label[label].append(ClassWord(word=word, count=count, confidence=1, given=True))
        if reader.record.predictions != "none":
            left_out = {word for word, _, _ in seeds} | stop_words(reader.record.settings)
            most = top + _SPARE
            _, rows = queries()["typical-words"].run(reader, {"per_class": most, "limit": most * MAX_CLASSES})
            for label, ranked in groupby((row for row in rows if row[2] not in left_out), itemgetter(0)):
                for _, _, word, count, confidence in islice(ranked, top):
                    by_label[label].append(ClassWord(word=word, count=count, confidence=confidence, given=False))
        return [ClassWords(label=label, words=words) for label, words in sorted(by_label.items())]

    return corpus.read(read, predictions=False)


@router.get("/word")
def get_word(
    service: TheService, corpus: TheCorpus, word: Annotated[str, Query(max_length=500)], top: Top = 12
) -> Word:
    """A word in any form, with the words that stand before and after it most often."""

    def read(reader: Reader) -> Word:
        stored, found = _find(reader, word.strip())
        before, after = (
            [Transition(word=other, count=count, share=share) for other, count, share, *_ in rows]
            for _, rows in (queries()[name].run(reader, {"word": stored, "limit": top}) for name in _DIRECTIONS)
        )
        _, label, confidence, source = Prediction.of(stored, found.given, found.predicted, found.confidence)
        cypher = queries()["follows"].for_browser(corpus.name, word=stored)
        return Word(
            word=stored,
            label=label,
            confidence=confidence,
            source=source,
            count=found.uses,
            documents=found.documents,
            before=before,
            after=after,
            cypher=cypher,
            browser_url=service.browser_link(cypher),
        )

    return corpus.read(read, predictions=False)


def _find(reader: Reader, typed: str) -> tuple[str, StoredWord]:
    words = lemmas(Analyzer(reader.record.settings), typed)
    for word in [typed, *(words if len(words) == 1 else [])]:
        if found := one_word(reader, word):
            return word, found
    if len(words) != 1:
        raise InputError("Give one word.")
    raise NotFoundError(f"No document has the word {typed!r}. Try another.")

"""Each class's words, and a word's transitions."""

from typing import Annotated

from fastapi import APIRouter, Query

from gssl.corpus.browsing import words as stored_words
from gssl.corpus.browsing.overview import queries
from gssl.service.context import TheCorpus, TheService
from gssl.service.schemas import ClassWords, WordDetails

router = APIRouter(tags=["words"])

Top = Annotated[int, Query(ge=1, le=200)]


@router.get("/words")
def class_words(corpus: TheCorpus, top: Top = 20) -> list[ClassWords]:
    """List each class's seed words and then its `top` most typical ones, without stop words."""
    return [
        ClassWords(label=label, words=[word._asdict() | {"given": given} for word, given in words])
        for label, words in corpus.browse(stored_words.class_words, top).items()
    ]


@router.get("/word")
def get_word(
    service: TheService, corpus: TheCorpus, word: Annotated[str, Query(max_length=500)], top: Top = 12
) -> WordDetails:
    """Look up a phrase or a word in any form, with the words that most often stand before and after it."""
    corpus.reader()  # a graph of an earlier format gets its probabilities
    found = corpus.browse(stored_words.look_up, word, top)
    cypher = queries()["follows"].for_browser(corpus.name, word=[found["word"], *found["parts"]][-1])
    return WordDetails(**found, cypher=cypher, browser_url=service.browser_link(cypher))

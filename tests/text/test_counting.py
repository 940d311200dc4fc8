from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gssl.errors import InputError
from gssl.graph import Blocks, count, tokenize
from gssl.text import Analyzer, TextSettings, analyzer, stop_words

PLAIN = TextSettings(lemmatizer="none")


def sentences(text, **settings):
    return Analyzer(TextSettings(**settings)).sentences(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The Cats were running. Dogs bark!", [["the", "cat", "be", "run"], ["dog", "bark"]]),
        ("Dr. Smith paid 3.50 in the U.S. today", [["dr", "smith", "pay", "3.50", "in", "the", "u.s.", "today"]]),
        ("a title\n\nits body\ngoes on", [["a", "title"], ["its", "body", "go", "on"]]),
        ("$Start$ $End$", [["start", "end"]]),
        (" ... \n", []),
    ],
)
def test_sentences_of_lemmas(text, expected):
    assert sentences(text) == expected


def test_hindi_keeps_its_vowel_signs():
    assert sentences("हिन्दी भाषा है। किताबें", lemmatizer="none") == [["हिन्दी", "भाषा", "है"], ["किताबें"]]


def test_composed_and_decomposed_letters_are_one_word():
    assert sentences("caf\u00e9") == sentences("cafe\u0301")


@pytest.mark.parametrize("language", ["de", "DE", "de-AT", "German"])
def test_another_language(language):
    assert sentences("Häuser, Haus, ging", language=language) == [["haus", "haus", "gehen"]]
    assert "und" in stop_words(TextSettings(language=language))


def test_an_unknown_language_is_refused_with_the_choices():
    with pytest.raises(InputError, match="klingon.*de, el, en"):
        TextSettings(language="klingon")


def test_snowball():
    assert sentences("generously running", lemmatizer="snowball") == [["generous", "run"]]


def test_missing_wordnet_data_names_the_command(monkeypatch):
    import nltk

    monkeypatch.setattr(nltk.data, "path", [])
    with pytest.raises(InputError, match="-m nltk.downloader wordnet"):
        sentences("words", lemmatizer="wordnet")


def test_a_very_long_word_is_cut_to_fit_an_index():
    (words,) = sentences("é" * 4500)
    assert "".join(words) == "é" * 4500
    assert max(len(word.encode()) for word in words) < 1000


def test_the_thesis_preset_cuts_words_and_closes_the_gaps():
    texts = ["apple the rare%d pear. everywhere" % i for i in range(10)] + ["everywhere"] * 10  # noqa: UP031
    blocks = count(tokenize(texts, TextSettings(preset="thesis")))
    assert blocks.words == ["apple", "pear"]
    assert blocks.FF.toarray().tolist() == [[0, 10], [0, 0]]
    assert blocks.sentences.tolist() == [1] * 10 + [0] * 10


@given(st.lists(st.text("ab é.!\n\0क़ा'", max_size=30) | st.text(max_size=20), max_size=6))
def test_blocks_hold_the_counts_of_the_sentences(texts):
    blocks, documents = count(tokenize(texts, PLAIN)), [Analyzer(PLAIN).sentences(text) for text in texts]
    words, every_sentence = blocks.words, [sentence for document in documents for sentence in document]
    assert words == sorted({word for sentence in every_sentence for word in sentence})
    in_documents = Counter(
        (i, word) for i, document in enumerate(documents) for sentence in document for word in sentence
    )
    assert {(i, words[j]): n for (i, j), n in blocks.DF.todok().items()} == in_documents
    pairs = Counter(pair for sentence in every_sentence for pair in pairwise(sentence))
    assert {(words[i], words[j]): n for (i, j), n in blocks.FF.todok().items()} == pairs
    assert blocks.sentences.tolist() == list(map(len, documents))
    again = Blocks.from_markers(*blocks.with_markers())
    assert np.array_equal(again.starts, [sum(sentence[0] == word for sentence in every_sentence) for word in words])
    assert np.array_equal(again.ends, [sum(sentence[-1] == word for sentence in every_sentence) for word in words])


@given(st.lists(st.sampled_from([*"aAlu.s'09,;!?-_$", "dell", "qu", "u.s."]), max_size=12).map("".join))
def test_the_quick_pattern_for_ascii_finds_the_same_words(chunk):
    assert analyzer._PLAIN_TOKEN.findall(chunk) == analyzer._TOKEN.findall(chunk)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("The US, US-led, the US's and the U.S.", "the u.s. u.s. lead the u.s. and the u.s."),
        ("Tell us. CALL US NOW", "tell us call us now"),
        ("Red Sox, AI, UPS and iOS were gone", "red sox ai ups and ios be go"),
        ("C++, C#/F# and C; a+b, item#3", "c++ c# f# and c a b item 3"),
    ],
)
def test_short_names_keep_their_spelling(text, words):
    assert Analyzer(TextSettings()).lemmas(text) == words.split()

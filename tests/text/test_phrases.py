from hypothesis import given
from hypothesis import strategies as st

from gssl.text import Analyzer, TextSettings
from gssl.text.phrases import count_phrases, spell_phrase

PLAIN = TextSettings(lemmatizer="none")
WORDS = st.sampled_from(["a", "b", "ab", "😍"])
CHARACTERS = "股票市场信用卡"


@given(st.lists(st.lists(st.lists(WORDS, max_size=6), max_size=3), max_size=4), st.lists(WORDS, min_size=2, max_size=3))
def test_a_phrase_is_found_just_where_its_words_follow_each_other_in_a_sentence(documents, phrase):
    texts = [". ".join(map(" ".join, sentences)) for sentences in documents]
    expected = [
        any(words[i : i + len(phrase)] == phrase for words in sentences for i in range(len(words)))
        for sentences in documents
    ]
    assert (count_phrases(texts, PLAIN, [spell_phrase(phrase)]).sum(axis=1) > 0).tolist() == expected


@given(st.lists(st.text(CHARACTERS, max_size=12), max_size=4), st.text(CHARACTERS, min_size=1, max_size=3))
def test_characters_are_found_wherever_the_dictionary_cuts(texts, typed):
    assert spell_phrase(Analyzer(PLAIN).lemmas(typed)) == typed
    assert count_phrases(texts, PLAIN, [typed]).sum(axis=1).tolist() == [text.count(typed) for text in texts]


def test_a_phrase_may_mix_scripts():
    phrase = spell_phrase(Analyzer(PLAIN).lemmas("A股"))
    assert count_phrases(["今天A股上涨", "NBA股票", "a 股"], PLAIN, [phrase]).sum(axis=1).tolist() == [1, 0, 1]

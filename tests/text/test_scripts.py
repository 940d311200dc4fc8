"""Emoji, and scripts without spaces."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gssl.text import Analyzer, TextSettings, stop_words

PLAIN = Analyzer(TextSettings(lemmatizer="none"))
EMOJI = ["😍", "😡", "❤\ufe0f", "👨\u200d👩\u200d👧", "🇩🇪", "1\ufe0f\u20e3", "🏳\ufe0f\u200d🌈"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("great😍😍order", ["great", "😍", "😍", "order"]),
        ("👍🏽 👍", ["👍", "👍"]),
        ("❤ ❤\ufe0f ❤\ufe0e", ["❤\ufe0f"] * 3),
        ("Acme™ ©2020 #1 ↔", ["acme", "2020", "1"]),
        ("今天股票市场上涨📈", ["今天", "股票", "市场", "上涨", "📈"]),
        ("iPhone手机", ["iphone", "手机"]),
        ("東京でラーメン", ["東京", "で", "ラーメン"]),
        ("ฉันชอบกินข้าว", ["ฉัน", "ชอบ", "กิน", "ข้าว"]),
    ],
)
def test_words(text, expected):
    assert PLAIN.lemmas(text) == expected


@given(st.lists(st.sampled_from([*EMOJI, " cat "])), st.sampled_from(["", " ", ","]))
def test_each_emoji_is_one_word_whatever_stands_between(words, between):
    assert PLAIN.lemmas(between.join(words)) == [word.strip() for word in words]


@given(st.text("股票市场今天𠮷でラーメンกขาน", max_size=300))
def test_cutting_a_run_into_words_loses_no_character(text):
    assert "".join(PLAIN.lemmas(text)) == text


def test_a_chain_of_joined_emoji_is_cut_to_fit_an_index():
    assert max(map(len, PLAIN.lemmas("👨\u200d" * 3000))) < 20


def test_the_thesis_preset_keeps_its_words_and_its_stop_list():
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    thesis = TextSettings(preset="thesis", lemmatizer="none")
    assert Analyzer(thesis).lemmas("great😍order 股票市场") == ["great", "order", "股票市场"]
    assert stop_words(thesis) == ENGLISH_STOP_WORDS

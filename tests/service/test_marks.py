import pytest
from hypothesis import given
from hypothesis import strategies as st

from gssl.service.marks import Marker
from gssl.text import Analyzer, TextSettings

ENGLISH = TextSettings()


@pytest.mark.parametrize(
    ("language", "text", "words", "marked"),
    [
        ("en", "😀 (Returned!) returns, unreturnable", ["return"], ["Returned", "returns"]),
        ("en", "The child’s well-boxed/kettles", ["child", "kettle"], ["child’s", "kettles"]),
        ("en", "In the U.S., 1,000.50 is due.", ["u.s.", "1,000.50"], ["U.S", "1,000.50"]),
        ("de", "Zwei Ha\u0308user", ["haus"], ["Ha\u0308user"]),
        ("fr", "L'homme arrive", ["homme"], ["homme"]),
        ("zh", "我的包裹还没到", ["包裹"], ["包裹"]),
        ("zh", "我的iPhone手机", ["iphone"], ["iPhone"]),
        ("en", "so😡late 👍🏽!", ["😡", "late", "👍"], ["😡", "late", "👍🏽"]),
    ],
)
def test_words_are_marked_as_they_were_written(language, text, words, marked):
    pieces = Marker(TextSettings(language=language), words).pieces(text)
    assert [piece.text for piece in pieces if piece.word] == marked


def test_an_excerpt_shows_the_first_match():
    pieces = Marker(ENGLISH, ["kettle"]).excerpt("word " * 500 + "kettles" + " word" * 500, 100)
    assert [piece.text for piece in pieces if piece.word] == ["kettles"]
    assert sum(len(piece.text) for piece in pieces) == 101


@given(st.text(), st.text(max_size=2))
def test_the_pieces_add_up_to_the_text(text, literal):
    words = {word for sentence in Analyzer(ENGLISH).sentences(text) for word in sentence}
    pieces = Marker(ENGLISH, words, [literal] * bool(literal)).pieces(text)
    assert "".join(piece.text for piece in pieces) == text
    assert {piece.word for piece in pieces} <= {None, literal, *words}


def test_a_spelling_that_only_the_signature_has_gets_no_mark():
    pieces = Marker(ENGLISH, ["good"]).pieces("Very good care.\nBest wishes", "Very good care.")
    assert [piece.text for piece in pieces if piece.word] == ["good"]

import html

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gssl.features import Features
from gssl.graph import tokenize
from gssl.text import TextSettings
from gssl.text.boilerplate import Boilerplate

SIGNATURES = [
    "Sent from my phone",
    "Kind regards,\nThe front desk\nThis message is private. If it is not for you, please delete it now.",
    "Thanks,\nStores and buying\nVisit our new shop by the river, open every day.",
]
BANNER = "This message comes from outside the company, so take care with links."


def messages(count, subject="any"):
    rng = np.random.default_rng(count)
    words = [subject + first + second for first in "abcdefgh" for second in "klmnop"]
    return [" ".join(rng.choice(words, 6)) for _ in range(count)]


def bodies(texts):
    return list(map(Boilerplate.of(texts).body, texts))


@pytest.mark.parametrize("entity", ["#39;", "#151;", "#8217;", "quot;", "amp;", "lt;", "gt;", "nbsp;"])
def test_an_entity_is_decoded_with_or_without_its_ampersand(entity):
    assert bodies([f"one {entity} two", f"one &{entity} two"]) == [f"one {html.unescape('&' + entity)} two"] * 2


@pytest.mark.parametrize("line_break", ["\n", "\r\n", "<br>", " "])
def test_signatures_are_left_out(line_break):
    own = messages(60)
    signed = [f"{text}\n\n{SIGNATURES[i % 6]}" if i % 6 < 3 else text for i, text in enumerate(own)]
    found = bodies([text.replace("\n", line_break) for text in signed])
    assert found == own


def test_a_long_text_loses_its_banner_and_its_signature_alone():
    own = ["\n".join(f"{line} {number}" for line in messages(100)) for number in range(12)] + messages(40)
    assert bodies([f"{BANNER}\n{text}\n{SIGNATURES[1]}" for text in own]) == own


def test_a_signature_is_left_out_in_a_script_without_spaces():
    rng = np.random.default_rng(0)
    own = ["".join(rng.choice(list("包裹没有到账单错误退款质量很好"), 10)) for _ in range(40)]
    assert bodies([f"{text}\n此致敬礼\n本邮件仅供收件人使用，如有误收请立即删除。" for text in own]) == own


def test_a_banner_is_left_out():
    own = messages(60)
    assert bodies([f"{BANNER}\n{text}" if i % 2 else text for i, text in enumerate(own)]) == own


def test_a_signature_is_left_out_though_its_sender_keeps_to_one_subject():
    own = messages(20, "parcel") + messages(100)
    assert bodies([f"{text}\n{SIGNATURES[1]}" for text in own[:20]] + own[20:]) == own


def test_an_answer_that_many_give_is_no_boilerplate():
    answer = "The price is far too high for us."
    texts = [answer] * 30 + [f"{text}. {answer}" for text in messages(30)] + [f"Too slow. Box {i}." for i in range(30)]
    assert bodies(texts) == texts
    assert bodies([f"{text}\n{SIGNATURES[i % 3]}" for i, text in enumerate(texts)]) == texts


@pytest.mark.parametrize("layout", ["{own}\n\nBilling", "Billing\n\n{own}", "{own}. The payment could not be taken."])
def test_what_only_texts_of_one_subject_repeat_stays(layout):
    texts = [layout.format(own=text) for text in messages(30, "invoice")] + messages(90)
    assert bodies(texts) == texts


def test_a_repeated_message_under_a_number_stays():
    texts = [f"Alert {i}\nThe disk of the server is nearly full, and must be cleared." for i in range(20)] + messages(
        40
    )
    assert bodies(texts) == texts


@pytest.mark.parametrize(
    "earlier",
    [
        "> Your order has left.\n> > When does it leave?",
        "On 3 May 2026, the shop <shop@example.org> wrote:\n> Your order has left.",
        "On 3 May 2026, the shop wrote:\nYour order has left.",
        "-----Original Message-----\nYour order has left.",
        "From: The shop\nSent: 3 May 2026\nTo: Me\n\nYour order has left.",
        "-- \nA signature that nobody else has",
    ],
)
def test_a_quoted_reply_is_left_out_unless_it_is_all(earlier):
    assert bodies([f"It never came.\n\n{earlier}", earlier]) == ["It never came.", earlier]


@pytest.mark.parametrize("text", ["Waiting time:\n> 5 days", "<no comment>", "a <b and c> d", "One\n\nTwo.  Three "])
def test_other_texts_stay_as_they_are(text):
    assert bodies([text]) == [text]


PIECES = st.sampled_from(["cat", "dogs bark", "ran.", "\n", "\n> quoted", "<b>", "\0", "\ud800", SIGNATURES[1]])


@given(st.lists(st.lists(PIECES, max_size=6).map(" ".join), min_size=1, max_size=30))
def test_the_features_count_the_bodies(texts):
    features = Features.from_texts(texts, TextSettings())
    expected = tokenize(features.bodies, TextSettings()).over(features.blocks.words)
    assert (features.counts != expected.counts).nnz == 0
    for part in ("ids", "opens_sentence", "offsets"):
        np.testing.assert_array_equal(getattr(features.tokens, part), getattr(expected, part))
    assert all(body.strip(" \0\n") for text, body in zip(texts, features.bodies, strict=True) if "cat" in text)

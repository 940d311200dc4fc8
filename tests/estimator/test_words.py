"""Every kind of word counts: emoji, those of scripts without spaces, phrases, and stop words that are evidence."""

from itertools import product

import pytest

from gssl import GraphClassifier
from gssl.errors import InputError
from gssl.features import Features
from gssl.methods.base import Labels
from gssl.methods.examples import examples
from gssl.text import TextSettings

MONEY = [f"{when}股票{what}" for when, what in product(["今天", "昨天", "上海"], ["市场上涨", "价格下跌", "投资增加"])]
SPORT = [f"{when}足球{what}" for when, what in product(["今天", "昨天", "上海"], ["比赛开始", "球员受伤", "教练辞职"])]


def test_emoji_alone_decide():
    texts = ["order 😍😍", "order 😡😡", "my order 😍", "my order 😡", "😡😡"]
    model = GraphClassifier().fit(texts, ["happy", "angry", None, None, None])
    assert model.transduction_[2:].tolist() == ["happy", "angry", "angry"]
    assert model.predict(["😍", "😡!", "🐸"]).tolist() == ["happy", "angry", None]


def test_chinese_typical_words_are_words():
    model = GraphClassifier(language="zh").fit(MONEY + SPORT, ["money", *[None] * 16, "sport"])
    assert list(model.word_labels_.items())[:2] in (
        [("股票", "money"), ("足球", "sport")],
        [("足球", "sport"), ("股票", "money")],
    )
    assert max(map(len, model.word_labels_)) <= 4
    reasons = [word for word, _ in model.explain(4).words]
    assert "股票" in reasons[:2] and set(reasons) <= {"昨天", "股票", "价格", "下跌"}


CARDS = [f"{start} {kind}" for kind in ("credit cards", "card credit") for start in ("new", "old", "lost")]


def test_a_seed_phrase_counts_in_any_form_but_only_in_its_order():
    features = Features.from_texts([*CARDS, "credit. Card", "Credit-card, credit card"], TextSettings())
    labels = Labels.of([None] * 8, {"credit card": "a", "card credit": "b"}, features.blocks.words)
    assert examples(features, labels).toarray().T.tolist() == [[1, 1, 1, 0, 0, 0, 0, 1], [0, 0, 0, 1, 1, 1, 0, 1]]


def test_seed_phrases_need_no_labelled_text():
    texts = ["Credit cards have fees", "hidden fees", "Birthday card with cake", "lemon cake"]
    model = GraphClassifier(seed_words={"bank": ["credit card"], "party": ["Birthday cards", "no such phrase"]})
    assert model.fit_predict(texts).tolist() == ["bank", "bank", "party", "party"]


@pytest.mark.filterwarnings("ignore:The texts look like")
@pytest.mark.parametrize("language", ["zh", "en"])
@pytest.mark.parametrize("seeds", [("股票", "足球"), ("股票市场", "足球 比赛"), ("股", "球")])
def test_chinese_seed_words(seeds, language):
    model = GraphClassifier(language=language, seed_words=dict(zip(seeds, ["money", "sport"], strict=True)))
    assert model.fit_predict(MONEY + SPORT).tolist() == ["money"] * 9 + ["sport"] * 9


@pytest.mark.parametrize(("method", "message"), [("thesis", "not 'credit card'"), ("spreading", "cannot use seed")])
def test_a_method_that_cannot_use_a_phrase_refuses_it(method, message):
    with pytest.raises(InputError, match=message):
        GraphClassifier(method=method, seed_words={"credit card": "a"}).fit(CARDS, ["a", *[None] * 4, "b"])


@pytest.mark.filterwarnings("error")
def test_texts_in_another_language_get_a_warning_that_names_it():
    labels = ["money", *[None] * 16, "sport"]
    with pytest.warns(UserWarning, match="look like Chinese, but are read as English. Try language='zh'") as caught:
        GraphClassifier(embedding=None).fit(MONEY + SPORT, labels)
    assert caught[0].filename == __file__
    GraphClassifier(language="Chinese", embedding=None).fit(MONEY + SPORT, labels)


def test_in_a_handful_of_texts_a_shared_stop_word_does_not_outweigh_a_shared_word():
    texts = ["Credit cards have fees", "fees and interest", "The birthday card has cake", "cake and candles"]
    model = GraphClassifier().fit(texts, ["bank", None, "party", None])
    assert model.transduction_.tolist() == ["bank", "bank", "party", "party"]

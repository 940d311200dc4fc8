"""Every kind of word counts: emoji, those of scripts without spaces, phrases, and stop words that are evidence."""

from itertools import product

from gssl import GraphClassifier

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

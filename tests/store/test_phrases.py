"""Seed phrases in a stored corpus."""

import pytest

from gssl import Corpus
from gssl.corpus.loading import upkeep
from gssl.errors import InputError
from tests import stored

TEXTS = {
    "a": "Credit cards have fees",
    "b": "hidden fees",
    "c": "Birthday card with cake",
    "d": "lemon cake",
    "e": "股票市场上涨",
    "f": "股票下跌",
}
SEEDS = {"Credit Cards": "bank", "birthday card": "party", "股票市场": "shares"}
LABELS = ["bank", "bank", "party", "party", "shares", "shares"]


def by_run(corpus):
    corpus.run(list(TEXTS.values()), ids=list(TEXTS), seed_words=SEEDS)


def by_propagate(corpus):
    corpus.ingest(list(TEXTS.values()), ids=list(TEXTS))
    corpus.propagate(seed_words=SEEDS)


def by_label_words(corpus):
    corpus.ingest(list(TEXTS.values()), ids=list(TEXTS))
    assert corpus.label_words(SEEDS) == 3
    corpus.propagate()


def needs_recount(corpus):
    with corpus.writing() as writer:
        return upkeep.needs_recount(writer, texts_change=True)


@pytest.mark.parametrize("give", [by_run, by_propagate, by_label_words])
def test_phrases_are_stored_and_count_in_later_runs(corpus, driver, give):
    give(corpus)
    assert [row.label for row in corpus.predictions()] == LABELS
    features = stored.nodes(driver, corpus.name, "Feature")
    assert (features["credit card"]["label"], features["股票市场"]["label"]) == ("bank", "shares")
    assert len({node["id"] for node in features.values()}) == len(features)
    assert not needs_recount(corpus)

    later = Corpus(corpus.name, driver)
    assert later.explain("b").label == "bank"
    later.ingest(["one credit card"], ids=["g"])
    later.rebuild()
    assert later.propagate().seed_words == 3
    assert [row.label for row in later.predictions()] == [*LABELS, "bank"]


@pytest.mark.parametrize("clear", [Corpus.label_words, lambda corpus, seeds: corpus.propagate(seed_words=seeds)])
def test_clearing_phrases_leaves_the_graph_of_the_texts(corpus, driver, clear):
    by_run(corpus)
    corpus.label({"a": "bank", "c": "party"})
    clear(corpus, dict.fromkeys(SEEDS))
    assert stored.counts(driver, corpus.name) == stored.expected_counts(TEXTS)
    assert not needs_recount(corpus)
    assert corpus.propagate().seed_words == 0


def test_a_phrase_that_no_text_holds_is_refused_or_once_stored_makes_no_class(corpus):
    by_run(corpus)
    with pytest.raises(InputError, match="No document holds"):
        corpus.label_words({"card credit": "other"})
    corpus.remove("e")
    assert [row.label for row in corpus.propagate().classes] == ["bank", "party"]

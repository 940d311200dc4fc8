"""The estimator as a user meets it, on texts in real words."""

import csv
import warnings
from pathlib import Path

import huggingface_hub
import numpy as np
import pytest

import gssl
from gssl import GraphClassifier
from gssl.features import automatic, embedding

with (Path(__file__).parents[2] / "examples/messages.csv").open(encoding="utf-8") as file:
    ROWS = list(csv.DictReader(file))
TEXTS = [row["text"] for row in ROWS]
LABELS = [row["label"] or None for row in ROWS]
SIGNATURES = [
    "Sent from my phone",
    "Kind regards,\nThe invoice office\nThis message is private. If it is not for you, please delete it now.",
    "Thanks,\nStores and buying\nVisit our new shop by the river, with free delivery every day.",
    "> We have your request.\n> Somebody will answer before the weekend.",
]
GERMAN = [
    f"{start} {end}"
    for start in ("Die App ist nicht gut und", "Mein Account ist weg und", "Das Update war für mich neu, aber")
    for end in ("ich will mein Geld zurück", "der Support hat sich nicht gemeldet", "das Paket kam noch nicht")
]
KITTENS = ["My cat sleeps all day.", "Shares fell sharply.", "A kitten purrs.", "Investors sold their stocks."]
FIRST_TWO = ["pets", "money", None, None]


def signed(texts):
    return [f"{text}\n\n{SIGNATURES[i % 8]}" if i % 8 < 4 else text for i, text in enumerate(texts)]


@pytest.fixture(scope="module", params=["auto", None])
def fitted(request):
    return GraphClassifier(embedding=request.param).fit(TEXTS, LABELS)


def test_by_default_meanings_count_and_nothing_is_written(tmp_path, monkeypatch):
    monkeypatch.setenv("GSSL_HOME", str(tmp_path))
    with warnings.catch_warnings(action="error"):
        model = GraphClassifier().fit(KITTENS, FIRST_TWO)
    assert model.transduction_.tolist() == ["pets", "money"] * 2
    assert model.predict(["Hamsters and rabbits"]).tolist() == ["pets"]
    assert not list(tmp_path.iterdir())
    for words_alone in (None, "none", "None"):
        assert GraphClassifier(embedding=words_alone).fit(KITTENS, FIRST_TWO).transduction_[2] is None


def test_another_language_gets_words_alone():
    with pytest.warns(UserWarning, match="Words alone count.*only English.*embedding='MODEL'"):
        model = GraphClassifier(language="de").fit(GERMAN, ["a", "b"] + [None] * 7)
    assert model.predict(["Hamster"]).tolist() == [None]


def test_much_text_gets_words_alone_but_copies_count_once():
    long_texts = [f"{number} {'word ' * 300}" for number in range(4000)]
    assert "so much text" in automatic.reason_against_model(long_texts, "en").reason
    assert automatic.reason_against_model(long_texts[:3800] * 2, "en") is None


def test_without_the_model_words_alone_count(tmp_path, monkeypatch):
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(embedding, "_from_hub", embedding._from_hub.__wrapped__)
    monkeypatch.setattr(automatic, "_model_is_at_hand", automatic._model_is_at_hand.__wrapped__)
    with pytest.warns(UserWarning, match="could not be fetched.*embedding='default'"):
        assert GraphClassifier().fit(KITTENS, FIRST_TWO).transduction_[2] is None
    with pytest.raises(gssl.errors.InputError, match="Check the name and the connection"):
        GraphClassifier(embedding="default").fit(KITTENS, FIRST_TWO)


def test_signatures_change_no_label_in_fit_or_in_a_saved_model(fitted, tmp_path):
    model = GraphClassifier(embedding=fitted.embedding).fit(signed(TEXTS), LABELS)
    assert np.mean(model.transduction_ == fitted.transduction_) > 0.95
    assert not {"river", "weekend", "regard"} & model.word_labels_.keys()
    assert not {"river", "shop", "store"} & dict(model.explain(2).words).keys()

    model.save(tmp_path / "model")
    loaded = gssl.load(tmp_path / "model")
    np.testing.assert_array_equal(loaded.predict_proba(signed(TEXTS[3:43])), loaded.predict_proba(TEXTS[3:43]))


def test_a_seed_word_that_only_signatures_have_still_leads_somewhere():
    model = GraphClassifier(embedding=None, seed_words={"river": "stores"}).fit(signed(TEXTS), LABELS)
    assert "stores" in model.transduction_


def test_predict_repeats_the_fitted_labels(fitted):
    has_label = np.not_equal(fitted.transduction_, None)
    assert np.mean((fitted.predict(TEXTS) == fitted.transduction_)[has_label]) > 0.95


@pytest.mark.parametrize("foreign", [GERMAN, [f"Мой account не работает уже {days} дней" for days in range(5, 14)]])
def test_a_language_without_examples_gets_a_low_confidence(fitted, foreign):
    model = GraphClassifier(embedding=fitted.embedding).fit(TEXTS + foreign, LABELS + [None] * 9)
    assert model.confidence_[-9:].max() < 0.5 < np.median(model.confidence_[:-9])
    assert fitted.predict_proba(foreign).max() < 0.5

    label = next(filter(None, LABELS))
    taught = GraphClassifier(embedding=fitted.embedding).fit(TEXTS + foreign, LABELS + [label] * 3 + [None] * 6)
    assert taught.confidence_[-6:].mean() > 0.6
    assert taught.predict_proba(foreign).max(axis=1).mean() > 0.6


def test_another_language_is_unsure_though_its_words_lead_to_one_class_only():
    texts = ["late parcel", "parcel lost", "wrong invoice", "invoice twice", "app crash", "app frozen", *GERMAN]
    model = GraphClassifier(embedding=None).fit(texts, ["post", None, "bill", None, "app", None] + [None] * 9)
    assert model.confidence_[6:].max() < 0.5


def test_typical_words_are_no_numbers_or_masks():
    texts = [f"{text} XXXX 0 x" if i % 2 else text for i, text in enumerate(TEXTS)]
    labels = [("masked" if i % 2 else "plain") if i < 20 else None for i in range(len(texts))]
    masked, _ = GraphClassifier(embedding=None).fit(texts, labels)._model.summary().classes
    assert len(masked.words) == 6 and not {"xxxx", "0", "x"} & set(masked.words)

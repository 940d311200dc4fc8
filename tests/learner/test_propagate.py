import numpy as np
import pytest
from scipy import sparse

from gssl.features import Features
from gssl.methods.base import Labels
from gssl.methods.default import method
from gssl.methods.wrappers import subsampled
from gssl.model.model import Model
from gssl.model.settings import LearningSettings
from gssl.progress import listening
from gssl.review.explain import explain
from gssl.text import TextSettings


def members(values):
    return {"column": sparse.csr_array(np.eye(max(values) + 1, dtype=np.int32)[values])}


def test_one_label_a_class_is_enough_for_clear_topics(task):
    given = task([100] * 4)
    model = given.learn(1)
    assert given.accuracy(model.probabilities) > 0.95
    assert not model.held_out.any()


def test_an_untypical_example_is_corrected_by_elimination(task):
    given = task([100] * 3, own=0.6)
    given.texts[np.flatnonzero(given.truth == 2)[0]] = "c0w1 c0w2 c0w3 c3w1 c3w2 c3w3"
    assert given.accuracy(given.learn(1).probabilities) > 0.95


@pytest.mark.parametrize("per_class", [1, 5])
def test_unequal_classes_keep_their_sizes(task, per_class):
    given = task([500, 60, 40], own=0.6)
    assert given.accuracy(given.learn(per_class).probabilities) > 0.95


def test_confidence_and_held_out_labels_tell_the_accuracy(task):
    given = task([400] * 3, own=0.2, length=8)
    model = given.learn(60)
    hidden = ~model.labels.observed
    right = model.probabilities.argmax(axis=1) == given.truth
    assert 0.6 < right[hidden].mean() < 0.95
    assert model.probabilities[hidden].max(axis=1).mean() == pytest.approx(right[hidden].mean(), abs=0.06)
    held_out = np.mean(model.held_out.argmax(axis=1) == given.truth[~hidden])
    assert held_out == pytest.approx(right[hidden].mean(), abs=0.08)


def test_labels_that_mean_nothing_give_chance_held_out_and_low_confidence(task):
    hits = []
    for seed in range(4):
        given = task([300] * 3, own=0, seed=seed)
        model = given.learn(60, groups=members(np.arange(900) // 3))
        known = model.labels.observed
        hits += list(model.held_out.argmax(axis=1) == given.truth[known])
        assert model.probabilities[~known].max(axis=1).mean() < 0.45
    assert np.mean(hits) < 0.39


def test_seed_words_alone_may_be_rare_or_stop_words(task):
    given = task([80] * 3, own=0.6)
    given.texts[np.flatnonzero(given.truth == 1)[0]] += " quagga"
    for place in np.flatnonzero(given.truth == 2)[:5]:
        given.texts[place] += " nevertheless"
    model = given.learn(0, {"c0w0": 0, "quagga": 1, "nevertheless": 2})
    assert given.accuracy(model.probabilities) > 0.95
    assert model.held_out.shape == (0, 4)


def test_words_take_the_class_of_their_documents(task):
    given = task([80] * 2, own=0.6)
    given.texts += ["far away", "far off"]
    features = given.features()
    words = dict(zip(features.blocks.words, given.learn(3).word_probabilities, strict=True))
    assert words["c0w1"][0] > 0.9 and words["c1w1"][1] > 0.9
    assert np.mean([words[f"c2w{number}"].max() for number in range(60)]) < 0.7
    assert not words["far"].any()


def test_a_class_that_nothing_leads_to_changes_no_words_scores(task):
    given = task([40] * 2)
    features, labels = given.features(), given.labels(3)
    plain, with_idle = (
        Model.learn(features, Labels.of(labels, {}, features.blocks.words, named), LearningSettings(), range(80))
        for named in ({}, {-1: "idle"})
    )
    assert not with_idle.word_probabilities[:, 0].any()
    np.testing.assert_allclose(with_idle.word_probabilities[:, 1:], plain.word_probabilities, atol=1e-6)


@pytest.mark.parametrize("length", [300, 3000])
def test_the_gist_keeps_much_of_a_long_texts_weight_in_far_fewer_entries(length):
    rng = np.random.default_rng(0)
    texts = [" ".join(f"w{n}" for n in rng.zipf(1.3, length) % (3 * length)) for _ in range(60)]
    features = Features.from_texts(texts, TextSettings(lemmatizer="none"))
    assert features.heavy_terms.power(2).sum(axis=1).min() > 1 / 3
    assert features.heavy_terms.nnz < 0.7 * features.topical.nnz


def test_a_telling_column_helps_and_a_useless_one_does_no_harm(task):
    given = task([200] * 3, own=0.25, length=6)
    rng = np.random.default_rng(0)
    columns = [{}, members(given.truth * 20 + rng.integers(20, size=600)), members(rng.integers(60, size=600))]
    for per_class in (1, 10):
        plain, telling, useless = (given.accuracy(given.learn(per_class, groups=g).probabilities) for g in columns)
        assert telling > plain + 0.05
        assert useless > plain - 0.01


def test_vectors_help_where_words_are_weak(task):
    given = task([100] * 3, own=0.1)
    vectors = (np.eye(3, 16)[given.truth] + np.random.default_rng(0).normal(0, 0.2, (300, 16))).astype(np.float32)
    assert given.accuracy(given.learn(2).probabilities) < 0.7
    assert given.accuracy(given.learn(2, vectors=vectors).probabilities) > 0.95


@pytest.mark.parametrize("script", ["".join(map(chr, range(0x4E00, 0x5000))), "กขคฆงจฉชซญฎฐณดตถทธนบปผพฟภมยรลวศสหอฮ"])
def test_scripts_without_spaces(task, script):
    def spell(label, number):
        return "".join(np.random.default_rng([label, number]).choice(list(script), 3))

    given = task([60] * 3, own=0.6, spell=spell, separator="")
    assert given.accuracy(given.learn(3).probabilities) > 0.95


def test_pieces_join_the_forms_of_a_word(task):
    given = task([2, 2])
    given.texts = ["lieferung kommt", "rechnungen kommt", "lieferungen heute", "rechnung heute", "kommt heute"]
    rows = given.features().topical
    cosines = (rows @ rows.T).toarray()
    assert cosines[0, 2] > cosines[0, 3] and cosines[1, 3] > cosines[1, 2]


def test_phrases_tell_apart_texts_of_the_same_words(task):
    given = task([40, 40], own=0, length=4)
    orders = ("card to account", "account to card")
    given.texts = [f"{text}. {orders[label]}" for text, label in zip(given.texts, given.truth, strict=True)]
    assert given.accuracy(given.learn(15).probabilities) > 0.95


def test_blank_and_lonely_documents_have_no_scores_topics_or_neighbours(task):
    given = task([40, 40])
    given.texts += ["", "quagga zebra"]
    features = given.features()
    assert not given.learn(2).probabilities[80:].any()
    np.testing.assert_allclose(np.linalg.norm(features.topics, axis=1), [1] * 80 + [0, 0], atol=1e-4)
    assert features.graph[80:].nnz == 0
    assert abs(features.graph - features.graph.T).max() < 1e-6


def test_the_answer_depends_on_neither_threads_nor_earlier_runs(task, monkeypatch):
    given = task([60] * 3, own=0.3)
    first, features = given.learn(4), given.features()
    given.learn(1, features=features)
    monkeypatch.setattr(method, "cpu_count", lambda: 1)
    monkeypatch.setattr("gssl.features.neighbours.nearest", None)  # the second run must not search again
    second = given.learn(4, features=features)
    np.testing.assert_array_equal(first.probabilities, second.probabilities)
    np.testing.assert_array_equal(first.held_out, second.held_out)


def test_past_the_limit_a_sample_labels_the_rest(task, monkeypatch):
    given = task([200] * 4, own=0.6)
    given.texts += ["", "far away", "far off"]
    sizes = []
    views_of = method.views_of
    monkeypatch.setattr(subsampled, "MAX_CELLS", 300 * 4)
    monkeypatch.setattr(method, "views_of", lambda problem: sizes.append(len(problem.features)) or views_of(problem))
    model = given.learn(3, {"c0w0": 0})
    assert set(sizes) == {300}
    assert given.accuracy(model.probabilities) > 0.97
    assert not model.probabilities[800:].any()
    assert model.held_out.any(axis=1).tolist() == [True] * 12


def test_a_labelled_blank_document_barely_changes_the_others(task):
    given = task([50, 50], own=0.6)
    given.texts.append("")
    model = given.learn(3, changes={100: 1})
    np.testing.assert_allclose(model.probabilities[:-1], given.learn(3).probabilities[:-1], atol=0.1)
    assert model.probabilities[-1].tolist() == [0, 1, 0] and not model.held_out[-1].any()


def test_a_listener_can_cancel_between_rounds(task):
    class Impatient:
        def update(self, name, done, total):
            if name == "Propagating labels" and done > 2:
                raise TimeoutError

        def finish(self, name):
            pass

    with listening(Impatient()), pytest.raises(TimeoutError):
        task([20, 20]).learn(3)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "texts", [["cat", "stock", "sun"], ["the cat", "the stock", "the sun"], ["", "", "cat", "cat"], ["cat", "dog"]]
)
def test_labels_that_reach_nothing_stay_alone(task, texts):
    given = task([1, 1])
    given.texts = texts
    model = given.learn(1)
    assert model.probabilities.any(axis=1).tolist() == model.labels.observed.tolist()
    assert np.isfinite(model.predictor.probabilities(texts)).all()
    assert explain(model, 0, 3).label == given.truth[0]

import numpy as np
import pytest

from gssl.errors import InputError
from gssl.review.explain import explain


@pytest.fixture(scope="module")
def learned(task):
    given = task([80] * 3, own=0.3, length=12)
    given.texts.append("")
    return given, given.learn(5)


def test_removing_the_named_words_lowers_the_score_more_than_removing_others(learned, task):
    given, model = learned
    falls = []
    for document in range(100, 108):
        why, words = explain(model, document, 2), given.texts[document].split()
        named = {word for word, _ in why.words}
        for removed in (named, sorted(set(words) - named)[: len(named)]):
            cut = task([80] * 3)
            cut.texts, cut.truth = given.texts.copy(), given.truth
            cut.texts[document] = " ".join(word for word in words if word not in removed)
            before, after = model.probabilities[document], cut.learn(5).probabilities[document]
            falls.append(np.log(before[why.label] / before[why.runner_up] * after[why.runner_up] / after[why.label]))
    named_falls, other_falls = np.reshape(falls, (-1, 2)).T
    assert named_falls.mean() > 1
    assert np.mean(named_falls > other_falls) >= 7 / 8


def test_reasons_are_the_documents_own_words_and_labelled_documents_of_the_winner(learned):
    given, model = learned
    why = explain(model, 120, 3)
    assert [why.label, why.runner_up] == np.argsort(-model.probabilities[120])[:2].tolist()
    assert {word for word, _ in why.words + why.against} <= set(given.texts[120].split())
    assert {given.labels(5)[example.id] for example in why.documents} == {why.label}
    for weights in ([weight for _, weight in why.words], [example.weight for example in why.documents]):
        assert weights == sorted(weights, reverse=True) and weights[-1] > 0


def test_a_wrong_label_has_the_true_class_as_its_runner_up(learned):
    given, model = learned
    for document in np.flatnonzero(given.truth == 2)[20:23]:
        why = explain(given.learn(5, features=model.features, changes={document: 0}), document, 3)
        assert (why.label, why.runner_up) == (0, 2)
        assert why.against[0][0].startswith("c2w")


def test_a_document_without_a_label_has_no_reasons(learned):
    with pytest.raises(InputError, match="nothing to explain"):
        explain(learned[1], 240, 3)

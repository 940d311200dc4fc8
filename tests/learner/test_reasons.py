from dataclasses import replace

import numpy as np
import pytest

from gssl.learn.default import explain, propagate


@pytest.fixture(scope="module")
def learned(task):
    given = task([80] * 3, own=0.3, length=12)
    given.texts.append("")
    evidence = given.evidence()
    known = given.known(evidence, 5)
    return given, evidence, known, propagate(evidence, known)


def test_removing_the_named_words_lowers_the_score_more_than_removing_others(learned, task):
    given, evidence, known, scores = learned
    falls = []
    for document in range(100, 108):
        why, words = explain(evidence, known, scores, document, 2), given.texts[document].split()
        named = {word for word, _ in why.words}
        for removed in (named, sorted(set(words) - named)[: len(named)]):
            cut = task([80] * 3)
            cut.texts, cut.truth = given.texts.copy(), given.truth
            cut.texts[document] = " ".join(word for word in words if word not in removed)
            changed = cut.evidence()
            after = propagate(changed, cut.known(changed, 5)).documents[document]
            before = scores.documents[document]
            falls.append(np.log(before[why.winner] / before[why.runner_up] * after[why.runner_up] / after[why.winner]))
    named_falls, other_falls = np.reshape(falls, (-1, 2)).T
    assert named_falls.mean() > 1
    assert np.mean(named_falls > other_falls) >= 7 / 8


def test_reasons_are_the_documents_own_words_and_labelled_documents_of_the_winner(learned):
    given, evidence, known, scores = learned
    why = explain(evidence, known, scores, 120, 3)
    assert [why.winner, why.runner_up] == np.argsort(-scores.documents[120])[:2].tolist()
    assert {word for word, _ in why.words + why.against} <= set(given.texts[120].split())
    assert {known.documents[document] for document, _ in why.documents} == {why.winner}
    for reasons in (why.words, why.documents):
        weights = [weight for _, weight in reasons]
        assert weights == sorted(weights, reverse=True) and weights[-1] > 0


def test_a_wrong_label_has_the_true_class_as_its_runner_up(learned):
    given, evidence, known, _ = learned
    for document in np.flatnonzero(given.truth == 2)[20:23]:
        wrong = replace(known, documents=np.where(np.arange(241) == document, 0, known.documents))
        why = explain(evidence, wrong, propagate(evidence, wrong), document, 3)
        assert (why.winner, why.runner_up) == (0, 2)
        assert why.against[0][0].startswith("c2w")


def test_a_document_without_a_label_has_no_reasons(learned):
    why = explain(*learned[1:], 240, 3)
    assert why.words == why.against == why.documents == []

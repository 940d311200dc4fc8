"""A teacher's answers through all that can happen to a corpus."""

from collections import Counter

import pytest

from gssl import GsslError
from gssl.progress import Listener, listening
from tests.stored import tagged, topic_of, topical

ROWS = topical(60, labelled=3)
TRUTH = {row["text"]: topic_of(number) for number, row in enumerate(ROWS)}


def oracle(texts, classes):
    return [TRUTH[text] for text in texts]


def answers(corpus):
    query = (
        "MATCH (d:Document {corpus: $corpus}) WHERE d.asked_label IS NOT NULL RETURN d.name AS id, d.asked_label AS l"
    )
    return {row["id"]: row["l"] for row in corpus.query(query)}


def sources(corpus):
    return {row.id: row.source for row in corpus.predictions()}


def is_out_of_date(corpus):
    with listening(listener := Listener()):
        corpus.predictions()
    return any("out of date" in note for note in listener.notes)


@pytest.fixture
def asked(corpus, small_batches):
    corpus.ingest(ROWS)
    assert corpus.ask(oracle, 15, embedding=None).asked == (15, 0, 0, 1, False)
    return corpus


def test_an_answer_yields_to_a_label_and_goes_with_its_text(asked):
    (first, answer), (second, _), *_ = answers(asked).items()
    assert not is_out_of_date(asked)
    with pytest.raises(GsslError, match="a model's answer"):
        asked.confirm(first)
    other = "red" if answer != "red" else "blue"
    asked.label({first: other})
    asked.ingest([{"id": second, "text": "red1 red2 red3."}])
    assert asked.propagate().answers == 13 and not is_out_of_date(asked)
    assert (first, other, 1, "given") in asked.predictions() and sources(asked)[second] == "predicted"
    asked.label({first: None})
    asked.propagate()
    assert sources(asked)[first] == "asked" and asked.explain(first).answer == answer


def test_a_teacher_that_fails_its_control_questions_leaves_no_answer(corpus):
    corpus.ingest(ROWS)
    with listening(listener := Listener()):
        summary = corpus.ask(lambda texts, _: ["red"] * len(texts), 50, embedding=None)
    assert summary.asked == (0, 22, 0, 1, False) and any("It is guessing" in note for note in listener.notes)
    assert not answers(corpus) and corpus.history(1)[0].labels == 0
    assert [row.label for row in corpus.predictions()] == list(TRUTH.values())
    assert corpus.ask(oracle, 57).asked.answers == 57


@pytest.mark.filterwarnings("ignore:The teacher answered")
@pytest.mark.parametrize("calls", [1, 2])
def test_guesses_from_before_an_interruption_are_dropped_with_the_others(corpus, calls):
    corpus.ingest(ROWS)
    batches = []

    def guesser(texts, _):
        batches.append(texts)
        if len(batches) == calls + 1:
            raise ConnectionError
        return ["red"] * len(texts)

    with pytest.raises(ConnectionError):
        corpus.ask(guesser, 50, embedding=None)
    assert len(answers(corpus)) == 10 * calls
    assert corpus.ask(guesser, 50).asked[:3] == (0, 22, 0)
    assert not answers(corpus) and corpus.history(1)[0].labels == 0
    assert [row.label for row in corpus.predictions()] == list(TRUTH.values())


def test_answers_follow_their_classes_and_a_backup(asked, new_corpus, tmp_path):
    before = answers(asked)
    asked.rename_class("red", "crimson")
    asked.rename_class("green", "blue")
    assert answers(asked) == {id: "crimson" if label == "red" else "blue" for id, label in before.items()}
    asked.rename_class("blue", None)
    assert set(answers(asked).values()) == {"crimson"}
    asked.backup(tmp_path / "backup")
    copy = new_corpus()
    copy.restore(tmp_path / "backup")
    for _ in range(3):
        copy.undo()
    assert answers(copy) == before
    assert copy.undo().restored == 15 and not answers(copy)
    assert is_out_of_date(copy) and "asked" not in sources(copy).values()


def test_each_finished_run_has_its_own_budget_and_undo(asked):
    first = answers(asked)
    asked.ask(oracle, 10)
    assert len(answers(asked)) == 25
    asked.undo()
    assert answers(asked) == first


def test_a_teacher_that_fails_keeps_what_it_answered(corpus):
    seen = []

    def flaky(texts, classes):
        if len(seen) == 10 and not seen.append(None):
            raise KeyboardInterrupt
        seen.extend(texts)
        return oracle(texts, classes)

    corpus.ingest(ROWS)
    with pytest.raises(KeyboardInterrupt):
        corpus.ask(flaky, 25, embedding=None)
    assert len(answers(corpus)) == 10 and is_out_of_date(corpus)
    corpus.ask(flaky, 25)
    assert len(set(seen)) == len(seen) == 26 and len(answers(corpus)) == 25


def test_only_people_answer_a_check(corpus):
    corpus.ingest(ROWS)
    drawn = [question.id for question in corpus.check(10, seed=0)]
    corpus.ask(oracle, 1000, embedding=None)
    assert len(answers(corpus)) == 47 and answers(corpus).keys().isdisjoint(drawn)
    later = [question.id for question in corpus.check(5, seed=0)]
    assert len(corpus.check()) == 15 and not corpus.report().checked
    corpus.label({id: topic_of(int(id[1:])) for id in drawn + later})
    assert corpus.report().checked == 15


def test_tags(corpus):
    truth = dict(tagged(80))
    corpus.ingest(list(truth))
    corpus.allow_tags()
    corpus.ask(lambda texts, _: map(truth.get, texts), 30, classes=["red", "green", "blue"], embedding=None)
    assert all(isinstance(tags, list) for tags in answers(corpus).values()) and not is_out_of_date(corpus)
    assert Counter(sources(corpus).values())["asked"] >= 20
    assert sum(row.label == tags for row, tags in zip(corpus.predictions(), truth.values(), strict=True)) >= 72

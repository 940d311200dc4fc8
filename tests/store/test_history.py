"""Each change of labels is recorded, and can be taken back."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from gssl import Corpus
from gssl.corpus.labelling.classes import declare
from gssl.corpus.labelling.history import Author
from gssl.errors import InputError, NotFoundError
from gssl.labels.label import as_label
from gssl.progress import Listener, listening
from gssl.store.ledger import Ledger
from tests import stored

CLASSES = st.sampled_from(["red", "green", "blue", "gold"])
LABELS = st.none() | CLASSES
STEPS = st.one_of(
    st.tuples(
        st.sampled_from(["label", "load"]),
        st.dictionaries(st.sampled_from([f"d{i}" for i in range(12)]), LABELS, min_size=1),
    ),
    st.tuples(st.just("words"), st.dictionaries(st.sampled_from(["red0", "common0 common0"]), LABELS, min_size=1)),
    st.tuples(st.just("rename"), st.tuples(CLASSES, LABELS)),
    st.tuples(st.just("declare"), st.dictionaries(CLASSES, st.sampled_from(["", "red0", "blue0"]), max_size=2)),
    st.tuples(
        st.just("label"), st.dictionaries(st.sampled_from(["d0", "d7"]), st.lists(CLASSES, max_size=3), min_size=1)
    ),
)
ROWS = stored.topical(12, vocabulary=2)


def state(corpus, driver):
    nodes = stored.nodes(driver, corpus.name, "Document") | stored.nodes(driver, corpus.name, "Feature")
    ledger = corpus.read(Ledger.read)
    return (
        {key: as_label(node.get("label")) for key, node in nodes.items()},
        ledger.classes.order,
        ledger.classes.wordings,
    )


@settings(max_examples=15, suppress_health_check=list(HealthCheck))
@given(st.lists(STEPS, min_size=3, max_size=6))
def test_undoing_each_change_in_turn_passes_through_the_same_states(new_corpus, driver, small_batches, steps):
    corpus = new_corpus()
    corpus.ingest(ROWS)
    states = {1: state(corpus, driver)}
    for action, argument in steps:
        if action == "load":
            corpus.ingest([row | {"label": argument.get(row["id"])} for row in ROWS])
        elif action == "rename" and argument[0] in state(corpus, driver)[1]:
            corpus.rename_class(*argument)
        elif action == "declare":
            declare(corpus.change(corpus.author), argument, replacing=True)
        elif action != "rename":
            {"label": corpus.label, "words": corpus.label_words}[action](argument)
        assert states.setdefault(corpus.history(1)[0].number, now := state(corpus, driver)) == now
    for number in sorted(states, reverse=True):
        assert state(corpus, driver) == states[number]
        assert corpus.undo().step.number == number
    assert set(state(corpus, driver)[0].values()) == {()}
    with pytest.raises(NotFoundError, match="nothing to undo"):
        corpus.undo()


def test_an_older_change_leaves_later_labels_alone(corpus, driver):
    corpus.ingest(ROWS)
    corpus.label({"d7": "red", "d8": "red", "d9": "red"})
    corpus.label({"d7": "blue"})
    corpus.label({"d7": "red"})
    corpus.remove("d8")
    corpus.ingest(ROWS[8:9], labels=["red"])
    assert corpus.undo(2)[1:] == (1, 2)
    assert [state(corpus, driver)[0][name] for name in ("d7", "d8", "d9")] == [("red",), ("red",), ()]
    assert [step.change for step in corpus.history(id="d7")][:2] == [
        "labelled d7 'red' (was 'blue')",
        "labelled d7 'blue' (was 'red')",
    ]
    with pytest.raises(InputError, match="undone already"):
        corpus.undo(2)


def test_a_change_that_is_sent_twice_is_made_once(corpus):
    corpus.ingest(ROWS)
    for label in ("blue", None):
        change = corpus.change(Author("page", "B"), key="once")
        change.relabel("documents", {"d7": ("red",)}, expected={"d7": ()})
        assert (change.number, change.changed, change.refused) == (2, 1, {})
        corpus.label({"d7": label})
    assert [(step.origin, step.who) for step in corpus.history()][2] == ("page", "B")
    assert len(corpus.history()) == 4


def test_writers_who_spell_a_new_class_differently_at_once_make_one(corpus, driver):
    corpus.ingest(ROWS)
    names, together = ["Refund", "refund", "REFUND", "re-fund"], Barrier(4)

    def write(number):
        together.wait()
        Corpus(corpus.name, driver).label({f"d{6 + number}": names[number]})

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(write, range(4)))
    assert [size.given for size in corpus.classes()] == [2, 2, 2, 4]
    corpus.query("MATCH (d:Document {corpus: $corpus, name: 'd11'}) SET d.label = 'Re Fund'")
    assert [row.given for row in corpus.propagate().classes if row.label in names] == [5]


def test_a_near_miss_is_pointed_out(corpus):
    corpus.ingest(ROWS)
    with listening(listener := Listener()):
        corpus.label({"d7": "grean"})
    assert "'grean' looks like 'green' mistyped" in listener.notes[0]


def test_predictions_follow_a_rename_a_merge_and_a_removal(corpus):
    corpus.run(stored.topical(60))

    def names():
        found = corpus.predictions() + corpus.predict(["red0 red1", "green0 green1", "blue0 blue1"]) + corpus.words()
        return {row.label for row in found} - {None}

    corpus.rename_class("RED", "Red")
    assert names() == {"Red", "green", "blue"}
    assert corpus.explain("d9").label == "Red"
    assert corpus.propagate().changed == 0
    corpus.rename_class("Red", "GREEN")
    assert names() == {"green", "blue"}
    assert corpus.predict(["red0 red1 green0"])[0].confidence > 0.8
    corpus.rename_class("blue", None)
    assert names() == {"green"}
    with pytest.raises(InputError, match="First undo change 3, which merged 'Red' into 'green'"):
        corpus.undo(2)


def test_the_summary_counts_the_predictions_that_changed(corpus):
    assert corpus.run(stored.topical(60)).changed is None
    before = corpus.predictions()
    corpus.label({"d2": "green", "d5": "green"})
    corpus.ingest(stored.topical(5, first=60))
    changed = corpus.propagate().changed
    assert (
        changed
        == sum(old.label != new.label for old, new in zip(before[6:], corpus.predictions()[6:], strict=False))
        > 9
    )


def test_a_drop_leaves_no_history(corpus, driver):
    corpus.run(ROWS)
    corpus.drop()
    assert stored.rows(driver, "MATCH (n {corpus: $name}) RETURN n", name=corpus.name) == []

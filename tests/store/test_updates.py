"""Living with a corpus: new files, corrections and removals."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from gssl.corpus import Changes
from gssl.errors import InputError, NotFoundError
from tests import stored

NAMES = st.sampled_from("abcde")
LABELS = st.sampled_from([None, "x", "y"])
TEXTS = st.lists(st.sampled_from(["cat", "dogs", "the", "owl", "eel", "."]), max_size=7).map(" ".join)
STEPS = st.one_of(
    st.tuples(st.just("ingest"), st.dictionaries(NAMES, st.tuples(TEXTS, LABELS, LABELS), min_size=1)),
    st.tuples(st.just("remove"), st.sets(NAMES, min_size=1)),
    st.tuples(st.just("label"), st.dictionaries(NAMES, LABELS, min_size=1)),
)


def given_labels(corpus):
    return {row.id: row.label for row in corpus.predictions() if row.source == "given"}


@settings(max_examples=25, suppress_health_check=list(HealthCheck))
@given(st.lists(STEPS, min_size=3, max_size=7))
def test_any_sequence_of_updates_ends_as_a_fresh_load(new_corpus, driver, small_batches, steps):
    corpus, texts, labels, last_in_file, groups = new_corpus(), {"a": "cat owl"}, {}, {}, {}
    corpus.ingest(["cat owl"], ids=["a"])
    for action, argument in steps:
        if action == "ingest":
            fields = ["id", "text", "label", "group"]
            corpus.ingest(
                [dict(zip(fields, [name, *row], strict=True)) for name, row in argument.items()],
                link="group",
                replace_texts="keep-labels",
            )
            for name, (text, label, group) in argument.items():
                texts[name], groups[name] = text, group
                if label not in (None, last_in_file.get(name)):
                    labels[name] = last_in_file[name] = label
        elif action == "remove":
            corpus.remove(sorted(argument & set(texts)))
            for name in argument:
                for by_name in (texts, labels, last_in_file, groups):
                    by_name.pop(name, None)
        else:
            corpus.label(changes := {name: label for name, label in argument.items() if name in texts})
            labels |= changes
        assert stored.counts(driver, corpus.name) == stored.expected_counts(texts)
    assert given_labels(corpus) == {name: label for name, label in labels.items() if label}
    assert [row.id for row in corpus.predictions()] == list(texts)
    assert stored.memberships(driver, corpus.name) == sorted(("group", g, name) for name, g in groups.items() if g)


def test_the_thesis_preset_follows_its_documents(new_corpus, driver):
    documents, corpus, fresh = stored.topical(90, vocabulary=12), new_corpus(), new_corpus()
    corpus.ingest(documents[:50], preset="thesis")
    words_at_first = corpus.blocks().words
    corpus.ingest(documents[50:])
    corpus.remove([row["id"] for row in documents[:10]])
    fresh.ingest(documents[10:], preset="thesis")
    assert stored.counts(driver, corpus.name) == stored.counts(driver, fresh.name)
    assert corpus.blocks().words != words_at_first


def test_the_same_file_twice_changes_nothing(corpus, driver):
    documents = stored.topical(15)
    corpus.run(documents, link="label")
    corpus.label({"d0": "blue", "d1": None})
    before = stored.everything(driver, corpus.name), corpus.record()
    assert corpus.ingest(documents, link="label") == Changes(added=0, changed=0, unchanged=15)
    assert (stored.everything(driver, corpus.name), corpus.record()) == before


def test_a_files_label_counts_only_when_it_changes(corpus):
    for in_file, correction, expected in [
        ("a", "b", "b"),
        ("a", None, "b"),
        (None, None, "b"),
        ("a", None, "b"),
        ("c", None, "c"),
    ]:
        corpus.ingest(["text"], ids=["1"], labels=[in_file])
        if correction:
            corpus.label({"1": correction})
        assert given_labels(corpus) == {"1": expected}


def test_rows_without_ids_keep_their_labels_through_reordering(corpus, driver):
    corpus.ingest(["one", "two", "two", "three"])
    corpus.label({corpus.predictions()[0].id: "first"})
    assert corpus.ingest(["new", "two", "three!", "one", "two"]) == Changes(added=2, changed=0, unchanged=3)
    labelled = [node["text"] for node in stored.nodes(driver, corpus.name, "Document").values() if "label" in node]
    assert labelled == ["one"]


def test_unknown_ids_change_nothing(corpus):
    corpus.ingest(["a", "b"], ids=["1", "2"])
    with pytest.raises(NotFoundError, match="'3'"):
        corpus.label({"1": "x", "3": "y"})
    with pytest.raises(NotFoundError, match="'3'"):
        corpus.remove(["1", "3"])
    assert [(row.id, row.label) for row in corpus.predictions()] == [("1", None), ("2", None)]


def test_a_stored_class_keeps_its_spelling(corpus):
    corpus.ingest(["a", "b"], ids=["1", "2"], labels=["Top up", None])
    corpus.label({"2": "top-up"})
    corpus.ingest(["c"], ids=["3"], labels=["TOP_UP"])
    assert given_labels(corpus) == dict.fromkeys("123", "Top up")


def test_other_text_settings_need_a_rebuild_which_keeps_labels(corpus, driver):
    corpus.ingest(["Die Häuser"], ids=["1"], labels=["x"])
    with pytest.raises(InputError, match="gssl rebuild --corpus .* --language de"):
        corpus.ingest(["Bäume"], language="de")
    corpus.rebuild(language="de")
    corpus.ingest(["Bäume"], ids=["2"])
    assert stored.counts(driver, corpus.name) == stored.expected_counts(
        {"1": "Die Häuser", "2": "Bäume"}, language="de"
    )
    assert given_labels(corpus) == {"1": "x"}


def test_a_words_label_outlives_its_last_document(corpus):
    corpus.ingest(["rare owl", "owl"], ids=["1", "2"])
    corpus.label_words({"Rare": "x"})
    corpus.remove("1")
    assert corpus.blocks().words == ["owl"]
    corpus.ingest(["rare again"])
    assert {word.word: word.label for word in corpus.words()}["rare"] == "x"


@pytest.mark.parametrize(
    "edit",
    [
        "MATCH (d:Document {corpus: $corpus, name: '1'}) SET d.text = 'typed by hand'",
        "MATCH (d:Document {corpus: $corpus, name: '1'}) DETACH DELETE d",
        "MATCH (f:Feature {corpus: $corpus, word: 'cat'}) DETACH DELETE f",
        "MATCH (:Feature {corpus: $corpus, word: 'cat'})-[r:followed_by]->() DELETE r",
        "MATCH (c:Corpus {name: $corpus}) SET c.lemmatizer_version = 'older'",
    ],
)
def test_an_update_after_an_edit_by_hand_still_ends_as_a_fresh_load(corpus, driver, edit):
    corpus.ingest(["cat owl", "owl eel"], ids=["1", "2"])
    corpus.query(edit)
    corpus.ingest(["eel eel"], ids=["1"])
    assert stored.counts(driver, corpus.name) == stored.expected_counts({"1": "eel eel", "2": "owl eel"})

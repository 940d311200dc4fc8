"""Classes keep their identity through renames and merges, and an undo takes back one change alone."""

import pytest

from gssl.errors import InputError
from gssl.progress import Listener, listening
from tests import stored

ROWS = stored.topical(12, vocabulary=2)


def given(corpus):
    return {row.id: row.label for row in corpus.predictions() if row.source == "given"}


def names(corpus):
    return [size.label for size in corpus.classes()]


@pytest.fixture
def colours(corpus):
    """d0 to d5 are red, green, blue, red, green and blue."""
    corpus.ingest(ROWS)
    return corpus


def test_an_undone_label_comes_back_under_its_classs_new_name(colours):
    colours.label({"d0": "green"})
    colours.rename_class("red", "rust")
    colours.undo(2)
    assert (given(colours)["d0"], names(colours)) == ("rust", ["rust", "green", "blue"])


@pytest.mark.parametrize("new", ["rust", "blue", None])
def test_a_label_goes_whatever_became_of_its_class(colours, new):
    colours.label({"d6": "red"})
    colours.rename_class("red", new)
    assert colours.undo(2).restored == 1
    assert "d6" not in given(colours)
    colours.undo()
    assert given(colours) == {row["id"]: row["label"] for row in ROWS[:6]}


def test_two_labels_undone_in_their_own_order_leave_none(colours):
    colours.label({"d6": "red"})
    colours.label({"d6": "green"})
    assert (colours.undo(2).kept, given(colours)["d6"]) == (1, "green")
    colours.undo(3)
    assert "d6" not in given(colours)


def test_a_rename_undone_after_a_later_label_is_no_merge(colours):
    colours.rename_class("red", "rust")
    colours.label({"d6": "rust"})
    colours.undo(2)
    assert [step.change for step in colours.history()][:2] == ["labelled d6 'red'", "renamed 'red' to 'rust'"]
    assert given(colours)["d6"] == given(colours)["d0"] == "red"
    colours.undo()
    assert (names(colours), "d6" in given(colours)) == (["red", "green", "blue"], False)


def test_a_former_name_is_a_new_class_when_typed_and_the_old_one_in_a_file(colours, tmp_path):
    colours.rename_class("red", "rust")
    (file := tmp_path / "labels.csv").write_text("id,label\nd6,red\n")
    colours.label(file)
    with listening(listener := Listener()):
        colours.label({"d7": "red"})
    assert (given(colours)["d6"], given(colours)["d7"]) == ("rust", "red")
    assert "is now 'rust'" in listener.notes[0]
    with pytest.raises(InputError, match="another class 'red'"):
        colours.undo(2)


def test_labels_typed_in_browser_follow_their_class_and_outlive_an_undo(colours):
    colours.query("MATCH (d:Document {corpus: $corpus}) WHERE d.name IN ['d1', 'd6'] SET d.label = 'RED'")
    assert colours.rename_class("red", "blue") == 4
    colours.undo()
    colours.undo()
    assert given(colours) == {"d1": "red", "d6": "red"}


def test_a_documents_history_has_the_changes_of_its_classes(colours):
    colours.rename_class("red", "green")
    colours.rename_class("blue", "navy")
    colours.rename_class("green", "moss")
    assert [step.number for step in colours.history(id="d0")] == [4, 2, 1]


def test_the_none_label_can_be_made_a_class(colours):
    colours.label({"d6": "(none)", "d7": "(none)"})
    assert colours.rename_class("(none)", "other") == 2
    assert given(colours)["d7"] == "other"
    colours.undo()
    assert given(colours)["d7"] == "(none)"


@pytest.mark.parametrize("labelled", [(), ("green", "blue")])
def test_documents_follow_a_class_that_has_only_a_name(corpus, labelled):
    rows = [row | {"label": row["label"] if row["label"] in labelled else None} for row in stored.topical(150)]
    classes = {"first": "red0 red1", "green": "green0 green1", "blue": "blue0 blue1"}
    corpus.run(rows, classes=classes, embedding=None)
    corpus.rename_class("first", "common0")
    assert corpus.propagate().changed == 0
    corpus.rename_class("common0", "green")
    corpus.propagate()
    wanted = ["blue" if stored.topic_of(number) == "blue" else "green" for number in range(150)]
    assert [row.label for row in corpus.predictions()] == wanted
    corpus.propagate(classes=classes)  # a list from before these changes brings no class back
    assert names(corpus) == ["green", "blue"]


def test_a_mistyped_name_that_leads_nowhere_is_mended_by_a_rename(corpus):
    corpus.run(stored.topical(60, labelled=0), classes=["zzz", "green0", "blue0"], embedding=None)
    corpus.rename_class("zzz", "red0")
    corpus.propagate()
    assert corpus.predictions()[0].label == "red0"

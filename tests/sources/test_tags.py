"""Cells that hold several labels, and files of classes."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gssl import sources
from gssl.errors import InputError
from gssl.labels.label import label_of, listed
from gssl.sources.classes import read_classes
from gssl.sources.tag_cells import split_cell

TAGS = [["bug", "login"], ["bug"], None, [], ["billing", "login"]]


def read(save, cells, name="data.csv", **options):
    found = sources.read(save([["text", "label"], *([f"t{i}", cell] for i, cell in enumerate(cells))], name), **options)
    return [listed(label, found.tags) for label in found.labels]


@pytest.mark.parametrize(
    ("name", "separator", "cells"),
    [
        ("a.csv", ";", ["bug;login", "bug", "", "(None)", "billing;login"]),
        ("a.xlsx", ", ", ["login, bug,", "bug,Bug", None, "(none)", " billing ,login"]),
        ("a.tsv", "\\n", ["bug\r\nlogin", "bug", "", "(none)", "billing\nlogin"]),
        ("a.csv", " ", ["bug  login", "bug", " ", "(none)", "billing login"]),
        ("a.csv", "/", ["bug/login", "bug", "#N/A", "(none)", "billing/login"]),
        ("a.csv", None, ["['bug', 'login']", "['bug']", "[]", "['(none)']", '["billing","login"]']),
        ("a.csv", None, ["['bug' 'login']", "bug", "", "(none)", "['billing' 'login']"]),
        ("a.jsonl", None, [["login", "bug"], "bug", [], ["(none)"], ["billing", "login", None]]),
        ("a.parquet", None, [["bug", "login"], ["bug"], None, ["(none)"], ["billing", "login"]]),
    ],
)
def test_tags_as_people_save_them(save, name, separator, cells):
    assert read(save, cells, name, label_separator=separator) == TAGS


def test_lists_of_one_are_ordinary_labels_in_a_file_and_tags_in_python(save):
    cells = [["a"], [], None, ["b", "B"]]
    assert read(save, cells, "a.json") == ["a", None, None, "B"]
    found = sources.read(["w", "x", "y", "z"], labels=cells)
    assert found.tags and [listed(label, tags=True) for label in found.labels] == [["a"], [], None, ["B"]]


@pytest.mark.parametrize(
    ("cells", "separator"),
    [
        (["a;b", "a"], "';'"),
        (["a | b", "c | a"], "'|'"),
        (["a, b", "A", "b"], "','"),
        (["a/b", "b/c", "c/d", "a/c"], "'/'"),
        ([f"t{i % 40};u{i // 40}" for i in range(1200)], "';'"),
        (["long tag", ";".join(["long tag", *(f"tag number {i}" for i in range(20))])], "';'"),
    ],
)
def test_joined_tags_get_a_message_that_names_the_option(save, cells, separator):
    with pytest.raises(InputError, match="several tags") as refusal:
        read(save, cells)
    assert f"--label-separator {separator}" in str(refusal.value)


@pytest.mark.parametrize(
    "cells",
    [
        ["Billing", "Billing/Refund", "Tech/Other", "Sales/Other", "Other", "Tech/Login"],
        ["Health, safety and environment", "Health", "C++", "C", "I/O"],
        ["yes; mostly", "no"],
    ],
)
def test_names_that_merely_hold_a_separator_stay_whole(save, cells):
    assert read(save, cells) == cells


def test_cells_can_be_declared_whole(save):
    assert read(save, ["a;b", "a", "['b']"], label_separator="") == ["a;b", "a", "['b']"]


def test_annotators_who_disagree_make_no_tags(save):
    def task(*verdicts):
        annotations = [{"result": [{"value": {"choices": verdict}}]} for verdict in verdicts]
        return save(json.dumps([{"data": {"text": "a"}, "annotations": annotations}]), "a.json")

    assert sources.read(task(["x", "y"], ["y", "x"])).labels[0] == ("x", "y")
    with pytest.raises(InputError, match="disputed between 'x', 'y'"):
        sources.read(task(["x"], ["y"]))


def test_a_seed_word_has_one_class():
    with pytest.raises(InputError, match="has one class"):
        sources.read_labels({"word": ["a", "b"]}, "word")


@given(st.lists(st.text("abc", min_size=1), unique=True), st.sampled_from(["x;y", "z;;w"]))
def test_a_known_tag_that_holds_the_separator_comes_back_whole(plain, odd):
    tags = list(label_of([*plain, odd]))
    assert split_cell(";".join(tags), ";", tags) == tags


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "class,description\nbilling,Money matters\n\nlogin,\n"),
        ("a.csv", "Our classes\n\nDescription;Name\nMoney matters;billing\n;login\n;Login\n"),
        ("a.xlsx", [["Class", "Description"], ["billing", "Money matters"], [" login ", None]]),
        ("a.jsonl", '{"class": "billing", "description": "Money matters"}\n{"class": "login"}\n'),
    ],
)
def test_classes_as_people_save_them(save, name, content):
    assert read_classes(save(content, name)) == [("billing", "Money matters", None), ("login", "", None)]


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.txt", "billing\nlogin\n"), ("a.txt", "Class\nbilling\nlogin"), ("a.csv", "class\nbilling\nlogin")],
)
def test_a_plain_list_of_classes(save, name, content):
    assert read_classes(save(content, name)) == [("billing", "", None), ("login", "", None)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("billing,Money\nlogin,Passwords\n", "header that names the columns class"),
        ("class,description\na,x\nA,y\n", "Line 3.*twice"),
        ("class,description\n,x\n", "has no class"),
        ("class\n(none)\n", "always there"),
    ],
)
def test_a_bad_file_of_classes_is_refused_with_its_cause(save, content, message):
    with pytest.raises(InputError, match=message):
        read_classes(save(content))

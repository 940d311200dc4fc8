import csv
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gssl import sources
from gssl.errors import InputError
from gssl.labels.frame import CodeFrame
from gssl.labels.spelling import class_key, near_misses
from gssl.limits import MAX_CLASSES
from tests.sources.conftest import read_labels

EXAMPLES = Path(__file__).parents[2] / "examples"


def column(save, labels):
    return save([["id", "text", "label"], *([number, "a", label] for number, label in enumerate(labels))])


@pytest.mark.parametrize(
    ("usual", "other"),
    [
        ("Spam", "spam"),
        ("in stock", "in  stock"),
        ("Top up", "top-up"),
        ("top_up", "TopUp"),
        ("1", "1.0"),
        ("Straße", "STRASSE"),
    ],
)
def test_two_spellings_are_one_class_under_the_commoner(save, notes, usual, other):
    path = column(save, [other, usual, usual, None])
    assert sources.read(path).single_labels == list(read_labels(path).values()) == [usual] * 3 + [None]
    assert notes[0] == f"Read the label {other!r} as {usual!r}."


def test_signs_and_digits_keep_classes_apart(save):
    labels = ["C", "C++", "C#", "A-", "A", "-1", "1", "1-2", "12", "1 2", "_a", None]
    assert sources.read(column(save, labels)).single_labels == labels


@given(st.lists(st.sampled_from(["a b", "A-B", "ab", "b", "B", "a_", None]), min_size=1), st.data())
def test_the_order_of_rows_chooses_no_spelling(labels, draws):
    found, again = (
        sources.read(["x"] * len(labels), labels=each).single_labels
        for each in (labels, draws.draw(st.permutations(labels)))
    )
    assert Counter(found) == Counter(again)
    assert [class_key(label or "") for label in found] == [class_key(label or "") for label in labels]
    assert len(set(found)) == len({class_key(label or "") for label in labels})


@pytest.mark.parametrize(
    ("new", "stored", "expected"),
    [
        ({"billig": 1, "billing": 9}, {}, {"billig": "billing"}),
        ({"card arival": 1}, {"card_arrival": 1}, {"card arival": "card_arrival"}),
        ({"refnud": 5}, {"refund": 2}, {"refnud": "refund"}),
        ({"tier 1": 1, "tier 2": 9, "cat": 1, "cut": 9, "relevant": 1, "irrelevant": 9}, {}, {}),
        ({"class a": 9, "class b": 12}, {}, {}),
    ],
)
def test_near_misses(new, stored, expected):
    assert near_misses(Counter(new), Counter(stored)) == expected


@pytest.mark.parametrize("mark", ["NA", "\\N", "nan", "NULL", "<NA>"])
def test_a_mark_on_most_rows_is_no_label_unless_a_cell_is_empty(save, notes, mark):
    labels = ["a", "b", mark, mark, mark]
    assert sources.read(column(save, labels)).single_labels == ["a", "b", None, None, None]
    assert f"Read {mark!r} as no label, in 3 rows" in notes[0]
    for kept, options in [([*labels, mark, None], {}), (labels[:4], {}), (labels, {"unlabelled": ""})]:
        assert sources.read(column(save, kept), **options).single_labels == kept
    assert sources.read(column(save, labels), frame=CodeFrame([mark])).single_labels == labels


@pytest.mark.parametrize("mark", ["-1", "-1.0"])
def test_minus_one_on_most_rows_needs_a_word(save, mark):
    path = column(save, ["0", "1", mark, mark, mark])
    for read in (sources.read, read_labels):
        with pytest.raises(InputError, match="--unlabelled -1.*--unlabelled ''"):
            read(path)
    assert sources.read(path, unlabelled=-1).single_labels == ["0", "1", None, None, None]
    assert sources.read(path, unlabelled="").single_labels == ["0", "1", mark, mark, mark]
    assert sources.read(column(save, ["1", mark, mark, mark, None])).single_labels == ["1", mark, mark, mark, None]


def test_spellings_that_look_the_same_are_one_class(notes):
    labels = read_labels({1: "café x", 2: "cafe\u0301\xa0x", " 3 ": "café x ", 4.0: " ", 5: float("nan")})
    assert labels == {"1": "café x", "2": "café x", "3": "café x", "4": None, "5": None}
    assert "'café x '" in notes[0]


def test_too_many_classes_are_refused_at_the_first_one_over(save):
    rows = [["text", "label"], *(["a", f"c{number}"] for number in range(2 * MAX_CLASSES))]
    assert len(set(sources.read(save(rows[: MAX_CLASSES + 1])).single_labels)) == MAX_CLASSES
    with pytest.raises(InputError, match=f"Line {MAX_CLASSES + 2}: .*limit is 1,000 classes"):
        sources.read(save(rows))


def test_seed_words_are_read_like_any_file(save):
    path = save(f"Seeds\n\nWord; LABEL \ncafé;NA\n\nnull;None\ncafé;NA\n{'w' * 9000};0\n".encode("cp1252"))
    assert read_labels(path, key="word", encoding="cp1252") == {"café": "NA", "null": "None", "w" * 9000: "0"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,label\n1,a\n1,b\n", "Line 3: The id '1' comes twice, with the labels 'a', 'b'"),
        ("id,label\n,a\n", "Line 2: The label 'a' has no id"),
        ("id,class\n1,a\n", "no column 'label'"),
        ("1,a\n2,b\n", "header that names the columns id and label"),
    ],
)
def test_a_bad_label_file_is_refused(save, content, message):
    with pytest.raises(InputError, match=message):
        read_labels(save(content))


def test_the_examples_agree():
    messages = sources.read(EXAMPLES / "messages.csv", link=["thread"])
    truth = read_labels(EXAMPLES / "messages-truth.csv")
    with (EXAMPLES / "messages.csv").open(encoding="utf-8", newline="") as file:
        assert list(messages.texts) == [row["text"] for row in csv.DictReader(file)]
    assert list(truth) == messages.ids
    assert all(label in (None, truth[name]) for name, label in zip(messages.ids, messages.single_labels, strict=True))
    seeds = read_labels(EXAMPLES / "seed-words.csv", key="word")
    assert set(seeds.values()) == set(truth.values()) == set(messages.single_labels) - {None}

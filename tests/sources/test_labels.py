import csv
from pathlib import Path

import pytest

from gssl import sources
from gssl.errors import InputError
from gssl.sources.values import MAX_CLASSES

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.mark.parametrize("pair", [("Spam", "spam"), ("in  stock", "in stock"), ("in stock", "instock"), ("1", "1.0")])
def test_two_spellings_of_a_class_are_named(save, pair):
    path = save([["id", "text", "label"], *([label, "a", label] for label in pair)])
    for attempt in (lambda: sources.read(path), lambda: sources.read_labels(path), lambda: sources.check_classes(pair)):
        with pytest.raises(InputError, match=f"'{pair[0]}', '{pair[1]}'"):
            attempt()


def test_spellings_that_look_the_same_are_one_class(notes):
    labels = sources.read_labels({1: "café x", 2: "cafe\u0301\xa0x", " 3 ": "café x ", 4.0: " ", 5: float("nan")})
    assert labels == {"1": "café x", "2": "café x", "3": "café x", "4": None, "5": None}
    assert "'café x '" in notes[0]


def test_too_many_classes_are_refused_at_the_first_one_over(save):
    rows = [["text", "label"], *(["a", f"c{number}"] for number in range(2 * MAX_CLASSES))]
    assert len(set(sources.read(save(rows[: MAX_CLASSES + 1])).labels)) == MAX_CLASSES
    with pytest.raises(InputError, match=f"Line {MAX_CLASSES + 2}: .*limit is 1,000 classes"):
        sources.read(save(rows))


def test_seed_words_are_read_like_any_file(save):
    path = save(f"Seeds\n\nWord; LABEL \ncafé;NA\n\nnull;None\ncafé;NA\n{'w' * 9000};0\n".encode("cp1252"))
    assert sources.read_labels(path, key="word", encoding="cp1252") == {"café": "NA", "null": "None", "w" * 9000: "0"}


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
        sources.read_labels(save(content))


def test_the_examples_agree():
    messages = sources.read(EXAMPLES / "messages.csv", link=["thread"])
    truth = sources.read_labels(EXAMPLES / "messages-truth.csv")
    with (EXAMPLES / "messages.csv").open(encoding="utf-8", newline="") as file:
        assert list(messages.texts) == [row["text"] for row in csv.DictReader(file)]
    assert list(truth) == messages.ids
    assert all(label in (None, truth[name]) for name, label in zip(messages.ids, messages.labels, strict=True))
    seeds = sources.read_labels(EXAMPLES / "seed-words.csv", key="word")
    assert set(seeds.values()) == set(truth.values()) == set(messages.labels) - {None}

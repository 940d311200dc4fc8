import numpy as np
import pandas as pd
import pytest

from gssl import sources
from gssl.errors import InputError


@pytest.mark.parametrize("dtype", ["float64", "float32", "Int64", "category", "object"])
def test_a_column_of_numbers_with_gaps(dtype):
    frame = pd.DataFrame({"Id": [7.0, 8.0, 9.0], "text": ["a", None, "c"], "label": [1, None, -1]}, index=[5, 5, 0])
    documents = sources.read(frame.astype({"label": dtype}))
    assert (documents.ids, documents.single_labels) == (["7", "8", "9"], ["1", None, "-1"])
    assert list(documents.texts) == ["a", "", "c"]


def test_an_index_named_id_gives_the_ids():
    assert sources.read(pd.DataFrame({"id": ["p", "q"], "text": ["a", "b"]}).set_index("id")).ids == ["p", "q"]


@pytest.mark.parametrize("container", [list, tuple, iter, np.array, lambda items: pd.Series(items, index=[2, 1, 0])])
def test_labels_and_ids_go_by_position(container):
    documents = sources.read(container(["a", "", "c"]), labels=container([0, np.nan, 2]), ids=container([10, 11, 12]))
    assert (documents.ids, documents.single_labels) == (["10", "11", "12"], ["0", None, "2"])
    assert list(documents.texts) == ["a", "", "c"]


def test_blank_texts_keep_their_places():
    assert list(sources.read(["", "a", None, ""]).texts) == ["", "a", "", ""]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((["a", "b"], ["x"]), "2 documents but 1 labels"),
        ((["a"], {"id": "x"}), "labels must be in a list"),
        ((b"a text",), "documents must be in a list"),
        (([["a", "b"]],), "Item 0: The text .* is a list"),
        ((pd.DataFrame({"body": ["a"]}),), "no column 'text'"),
        (([],), "no documents"),
    ],
)
def test_mistakes_are_named(arguments, message):
    with pytest.raises(InputError, match=message):
        sources.read(arguments[0], labels=next(iter(arguments[1:]), None))

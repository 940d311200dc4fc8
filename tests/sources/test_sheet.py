"""The user's table written back, and read again."""

from datetime import date, datetime, time, timedelta
from decimal import Decimal

import openpyxl
import pyarrow
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pyarrow import parquet

from gssl import sources
from gssl.sources.cells import spelled, typed
from gssl.sources.sheet import Result

RESULTS = [
    Result(("1",), 1.0, "given", ("1",)),
    Result(("0",), 0.8, "predicted", ("0",)),
    Result((), 0.4, "none", ("1",)),
]
OURS = ["confidence", "source", "best_guess"]


def test_a_workbook_keeps_its_columns_and_types(save, tmp_path):
    header = ["No", "When", "label", "text", "Paid", "Zip", "At", "Took", "Sum"]
    rows = [
        [n, datetime(2026, 1, n, 9, 30), None, f"t{n}", n > 1, "007", time(8), timedelta(hours=30), n / 4]
        for n in (1, 2, 3)
    ]
    rows[0][2] = 1
    sources.read(save([header, *rows], "in.xlsx")).sheet.write(RESULTS, out := tmp_path / "out.xlsx")
    found = [list(row) for row in openpyxl.load_workbook(out).active.values]
    rows[1][2] = 0
    ours = [[1, "given", 1], [0.8, "predicted", 0], [0.4, "none", 1]]
    assert found == [header + OURS, *(row + more for row, more in zip(rows, ours, strict=True))]
    assert [list(map(type, row[:9])) for row in found[1:]] == [list(map(type, row)) for row in rows]


def test_parquet_keeps_its_schema(tmp_path):
    types = {
        "n": pyarrow.int16(),
        "f": pyarrow.float32(),
        "at": pyarrow.timestamp("ms", "Europe/Paris"),
        "label": pyarrow.int8(),
    }
    table = pyarrow.table({name: pyarrow.array([1, None, None]).cast(kind) for name, kind in types.items()})
    table = table.append_column("text", [["a", "b", "c"]]).append_column("tags", [[["x"], [], None]])
    parquet.write_table(table, path := tmp_path / "in.parquet")
    sources.read(path).sheet.write(RESULTS, out := tmp_path / "out.parquet")
    back = parquet.read_table(out)
    assert back.drop_columns(["label", *OURS]) == parquet.read_table(path).drop_columns(["label"])
    assert back["label"].combine_chunks() == pyarrow.array([1, 0, None], pyarrow.int8())


def test_a_csv_file_is_marked_for_excel_and_keeps_its_semicolons(save, tmp_path):
    sources.read(save("text;by\ncafé;a\n=b;b\nc;c\n")).sheet.write(RESULTS, out := tmp_path / "out.csv")
    lines = ["\ufefftext;by;label;confidence;source;best_guess", "café;a;1;1.0;given;1", "'=b;b;0;0.8;predicted;0"]
    assert out.read_text("utf-8").splitlines()[:3] == lines


@settings(max_examples=60)
@given(
    st.lists(st.sampled_from([*OURS, "Source ", "gssl_source", "note", "note", "label"]), max_size=5).filter(
        lambda names: names.count("label") < 2
    ),
    st.lists(st.sampled_from(["=a", "'=a", "-b", "é", "x\ny"]), min_size=3, max_size=3),
    st.sampled_from(["csv", "tsv", "xlsx"]),
)
def test_own_columns_survive_two_rounds_and_guesses_never_count(save, tmp_path_factory, names, texts, suffix):
    cells = [["" if name == "label" else value for name in names] for value in ("mail", "none", "phone")]
    first = sources.read(save([["text", *names], *([text, *row] for text, row in zip(texts, cells, strict=True))]))
    folder = tmp_path_factory.mktemp("rounds")
    first.sheet.write(RESULTS, folder / f"1.{suffix}")
    second = sources.read(folder / f"1.{suffix}")
    assert (list(second.texts), second.single_labels) == (texts, ["1", None, None])
    assert second.sheet.names[: len(names) + 1] == ["text", *names]
    for documents, name in ((first, "a.csv"), (second, "b.csv")):
        documents.sheet.write(RESULTS, folder / name)
    assert (folder / "a.csv").read_bytes() == (folder / "b.csv").read_bytes()


@pytest.mark.parametrize(
    ("row", "label"),
    [
        ("a,0.8,predicted,a", None),
        ("A,80%,Predicted,a", None),
        ("b,0.8,predicted,a", "b"),
        ("a,0.8,GIVEN,a", "a"),
        ("a,0.3,none,a", "a"),
        (",0.3,none,a", None),
        ("b,,,", "b"),
        ("b,0.8,predicted,", None),
    ],
)
def test_which_returned_rows_count(save, row, label):
    documents = sources.read(save(f"text,label,confidence,source,best_guess\nx,a,0.9,predicted,a\ny,{row}\n"))
    assert documents.single_labels == [None, label]


@pytest.mark.parametrize(
    "own", ["confidence,source\n{}high,predicted", "source\n{}given", "confidence,source\n{}0.5,mail"]
)
def test_the_users_own_columns_are_not_taken_for_ours(save, own):
    assert sources.read(save("text,label," + own.format("x,a,"))).single_labels == ["a"]


@given(
    st.one_of(
        st.text(min_size=1),
        st.booleans(),
        st.integers(),
        st.floats(allow_nan=False),
        st.dates(),
        st.datetimes(),
        st.times(),
    )
    | st.sampled_from([Decimal("1.50"), timedelta(hours=30), b"\xff", [1, {"a": None}], date.min, None])
)
def test_a_stored_cell_comes_back_with_its_type(cell):
    back = typed(*spelled(cell))
    assert (back, type(back)) == (cell, type(cell))


@pytest.mark.parametrize("suffix", ["jsonl", "parquet", "csv", "xlsx"])
def test_labels_in_lists_come_back_as_they_went(save, tmp_path, suffix):
    source = save([["text", "label"], ["a", ["1"]], ["b", []], ["c", []]], "in.jsonl")
    sources.read(source).sheet.write(RESULTS, out := tmp_path / f"out.{suffix}")
    assert sources.read(out).single_labels == ["1", None, None]
    assert suffix != "jsonl" or '"label": ["0"]' in out.read_text()

import io
import os
import sys
from itertools import repeat

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pyarrow import parquet

from gssl.errors import InputError
from gssl.sources import tables
from tests.sources.conftest import read_labels

SUFFIXES = ["csv", "tsv", "jsonl", "json", "xlsx", "parquet", "CSV.gz", "jsonl.gz"]
FORMULAS = ["=1+1", "+A1", "-1+A1", "@SUM(A1)", "\t=1", "\r=1", " =1", "＝1"]
AWKWARD = [*FORMULAS[:4], "'=1", "''", "-1", "+1", "007", "7", "NA", "a\0b", "a\rb", 'a"\t,\n;b', "_x0041_", "<r>&</r>"]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_ids_and_labels_read_back(tmp_path, suffix):
    labels = {**{value: value for value in AWKWARD}, "none": None}
    path = tmp_path / f"out.{suffix}"
    tables.write_table(["id", "label", "score"], ([*pair, np.float32(0.5)] for pair in labels.items()), path)
    assert read_labels(path) == labels


@settings(max_examples=60)
@given(
    st.lists(st.text("'=+-@1.e,;\t\r\n\" \0é", min_size=1).map(str.strip).filter(bool), min_size=1, unique=True),
    st.sampled_from(SUFFIXES),
)
def test_any_id_reads_back(tmp_path_factory, ids, suffix):
    path = tmp_path_factory.mktemp("out") / f"out.{suffix}"
    tables.write_table(["id", "label", "confidence", "source"], ([name, ids[0], 1.0, "given"] for name in ids), path)
    assert read_labels(path) == dict.fromkeys(ids, ids[0])


def test_in_csv_formulas_are_guarded_and_numbers_are_not():
    out = io.StringIO()
    tables.write_table(["=a"], [[cell] for cell in [*FORMULAS, "-1", "+1", "-2.5e3", -0.5, np.float32(0.1)]], out)
    lines = [line.strip('"') for line in out.getvalue().split("\n")]
    assert lines == ["'=a", *(f"'{cell}" for cell in FORMULAS), "-1", "+1", "-2.5e3", "-0.5", "0.1", ""]


def test_in_excel_text_is_text_and_numbers_are_numbers(tmp_path):
    texts = ["=1+1", "{=A1}", "http://example.invalid", "007", "<r><t>a</t></r>"]
    tables.write_table(list("abcdefgh"), [[*texts, np.int64(0), 0.25, 10**17 + 1]], tmp_path / "out.xlsx")
    cells = openpyxl.load_workbook(tmp_path / "out.xlsx").active[2]
    assert [cell.value for cell in cells] == [*texts, 0, 0.25, str(10**17 + 1)]
    assert "".join(cell.data_type for cell in cells) == "sssssnns"


def test_standard_output_is_utf8_in_any_locale(monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "ascii"))
    tables.write_table(["a", "b", "c"], [["é\ud800", float("nan"), ["x", 1]]], None)
    assert sys.stdout.buffer.getvalue().decode() == 'a,b,c\né\ufffd,,"[""x"", 1]"\n'


def test_parquet_keeps_types(tmp_path):
    tables.write_table(["n", "mixed", "gaps"], [[1.5, 1, None], [None, "a", None]], path := tmp_path / "out.parquet")
    assert parquet.read_table(path).to_pydict() == {"n": [1.5, None], "mixed": ["1", "a"], "gaps": [None, None]}


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_table_without_rows(tmp_path, suffix):
    tables.write_table(["id", "label"], [], path := tmp_path / f"out.{suffix}")
    assert list(tmp_path.iterdir()) == [path]
    if not suffix.startswith("jsonl"):
        assert read_labels(path) == {}


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([["🙂" * 16_384]], "text in row 2 is longer than the 32,767"),
        ([["_x0041_x0042_"]], "another character"),
        (repeat(()), "1,048,576 rows"),
    ],
)
def test_what_excel_cannot_hold_is_refused_and_the_old_file_stays(tmp_path, rows, message):
    (path := tmp_path / "out.xlsx").write_text("old")
    with pytest.raises(InputError, match=message):
        tables.write_table(["text"], rows, path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_replacing_a_file_keeps_its_permissions_and_links(tmp_path):
    (real := tmp_path / "real.csv").touch(0o600)
    (link := tmp_path / "link.csv").symlink_to(real)
    tables.write_table(["a"], [["b"]], link)
    assert (real.read_text(), real.stat().st_mode & 0o777, link.is_symlink()) == ("a\nb\n", 0o600, True)


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        tables.write_table(["a"], [["b"]], pipe)
        assert reader.read() == b"a\nb\n"


@pytest.mark.parametrize(
    ("name", "message"), [("", "is a folder"), ("out.pdf", "End it in .csv"), ("absent/out.csv", "does not exist")]
)
def test_a_bad_path_is_refused_beforehand(tmp_path, name, message):
    with pytest.raises(InputError, match=message):
        tables.check_output(tmp_path / name)

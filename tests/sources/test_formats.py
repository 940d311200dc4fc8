"""What holds in every format."""

import gzip
import io
import random
import sys
from datetime import date

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gssl import sources
from gssl.errors import InputError
from gssl.sources import json_values, values
from tests.sources.conftest import read_labels

TEXT_FORMATS = ["csv", "tsv", "jsonl", "json"]
TYPED_FORMATS = ["jsonl", "json", "xlsx", "parquet"]
FORMATS = [*TEXT_FORMATS, "xlsx", "parquet", "csv.gz", "tsv.gz", "jsonl.gz", "json.gz"]
HEADER = ["id", "text", "label"]
ROWS = [
    ["007", 'Two lines,\n"quoted"; and\ta tab', "NA"],
    ["7", "हिन्दी 日本語 🙂", "None"],
    ["c", "", None],
    ["d", "w" * 9000, "-1"],
]


def rows_of(documents):
    return [list(row) for row in zip(documents.ids, documents.texts, documents.single_labels, strict=True)]


@pytest.mark.parametrize("suffix", FORMATS)
def test_a_file_and_standard_input_give_the_same_documents(save, suffix, monkeypatch):
    path = save([["ID", "Text", " LABEL "], ROWS[0], [None, None, None], *ROWS[1:]], f"data.{suffix}")
    assert rows_of(sources.read(path)) == ROWS
    assert read_labels(path) == {name: label for name, _, label in ROWS}
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(path.read_bytes())))
    assert rows_of(sources.read("-")) == ROWS


@pytest.mark.parametrize("suffix", [*TEXT_FORMATS, "parquet"])
def test_a_long_cell_and_nul_survive(save, suffix):
    rows = [["a", "x\0y", "k"], ["b", "long " * 40_000, "k"], ["c", "padded" + "\0" * 50, None]]
    assert rows_of(sources.read(save([HEADER, *rows], f"data.{suffix}"))) == rows


@pytest.mark.parametrize("suffix", TEXT_FORMATS)
def test_lone_surrogates_are_replaced(save, suffix):
    path = save([[*HEADER, "by"], ["a\ud800", "cut \ud83d here", "\udc00k", "\udfff"]], f"data.{suffix}")
    documents = sources.read(path, link=["by"])
    assert rows_of(documents) == [["a\ufffd", "cut \ufffd here", "\ufffdk"]]
    assert documents.links == {"by": [("\ufffd",)]}


@pytest.mark.parametrize("suffix", TYPED_FORMATS)
def test_numbers_are_spelt_as_in_csv(save, suffix):
    path = save([HEADER, [1.0, 12, 0.0], [20.0, 5, None], [300000000000.0, 6, -1.0], [4.5, 7, 2.5]], f"data.{suffix}")
    assert rows_of(sources.read(path)) == [
        ["1", "12", "0"],
        ["20", "5", None],
        ["300000000000", "6", "-1"],
        ["4.5", "7", "2.5"],
    ]


@pytest.mark.parametrize("suffix", TYPED_FORMATS)
def test_an_id_that_lost_digits_is_refused(save, suffix):
    with pytest.raises(InputError, match="lost digits"):
        sources.read(save([["id", "text"], [1.234567890123456e18, "a"]], f"data.{suffix}"))


@pytest.mark.parametrize("suffix", FORMATS[:6])
def test_named_columns(save, suffix):
    rows = [["Key", "subject", "body", "topic", "by"], ["a", "Hi", "there", "x", " ann "], ["b", None, "so", None, ""]]
    path = save(rows, f"data.{suffix}")
    named = {"text_column": ["subject", "BODY"], "id_column": "key", "label_column": "topic", "link": ["by"]}
    documents = sources.read(path, **named)
    assert rows_of(documents) == [["a", "Hi\n\nthere", "x"], ["b", "so", None]]
    assert documents.links == {"by": [("ann",), ()]}
    for option, value in named.items():
        with pytest.raises(InputError, match="no column 'absent'.*'Key', 'subject', 'body'"):
            sources.read(path, **{**named, option: ["absent"] if isinstance(value, list) else "absent"})


@pytest.mark.parametrize("suffix", FORMATS[:6])
def test_without_ids_or_labels_a_row_that_is_not_wholly_empty_stays(save, suffix, notes):
    documents = sources.read(save([["text", "topic"], ["a", "x"], ["", "y"], ["", ""]], f"data.{suffix}"))
    assert (list(documents.texts), documents.single_labels) == (["a", ""], [None, None])
    assert "'topic'" in notes[0] and "--label-column" in notes[0]


@pytest.mark.parametrize("suffix", FORMATS)
def test_a_file_cut_anywhere_is_refused_or_gives_the_rows_before_the_cut(save, suffix):
    rows = [[f"m{number}", f"one,\ttwo\n{number}", "k"] for number in range(4)]
    path = save([HEADER, *rows], f"data.{suffix}")
    whole = path.read_bytes()
    for length in range(0, len(whole), 1 + len(whole) // 150):
        path.write_bytes(whole[:length])
        try:
            documents = sources.read(path)
        except InputError:
            continue
        assert suffix in ("csv", "tsv", "jsonl")  # only these cannot show that they were cut between rows
        assert list(documents.texts) == [text for _, text, _ in rows[: len(documents.ids)]]


@pytest.mark.parametrize("suffix", FORMATS[:7])
def test_damage_gives_a_message_and_never_a_crash(save, suffix):
    path = save([HEADER, *ROWS[:3]], f"data.{suffix}")
    whole, chance, refused = path.read_bytes(), random.Random(0), 0
    for _ in range(100):
        damaged = bytearray(whole)
        damaged[chance.randrange(len(whole))] = chance.randrange(256)
        path.write_bytes(damaged)
        try:
            sources.read(path)
        except InputError as error:
            refused += str(error).startswith(str(path))
    assert refused > 10


def test_a_cut_gzip_is_named(save):
    with pytest.raises(InputError, match="gzip data is cut short"):
        sources.read(save(gzip.compress(b"text\n" + b"a\n" * 1000)[:-4]))


@settings(max_examples=40)
@given(st.lists(st.text(), min_size=1, max_size=5), st.sampled_from([*TEXT_FORMATS, "parquet"]))
def test_any_text_is_read_as_written(save, texts, suffix):
    rows = [[f"document {'i' * number}x", text, "some class"] for number, text in enumerate(texts)]
    assert rows_of(sources.read(save([HEADER, *rows], f"data.{suffix}"))) == rows


@pytest.mark.parametrize("block", [1, 2, 7, 50])
@pytest.mark.parametrize("suffix", ["json", "jsonl"])
def test_json_does_not_depend_on_where_blocks_end(save, monkeypatch, block, suffix):
    monkeypatch.setattr(json_values, "_BLOCK", block)
    assert rows_of(sources.read(save([HEADER, *ROWS], f"data.{suffix}"))) == ROWS


def test_json_records_may_differ_in_their_fields(save):
    path = save('{"text": "a", "id": 1}\n\n{"ID": 2, "Label": true, "more": [{}]}\n{\n "id": 3\n}', "data.jsonl")
    assert rows_of(sources.read(path)) == [["1", "a", None], ["2", "", "True"], ["3", "", None]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"text": "a"}\n{"text": "b"\n{"text": "c"}\n', "line 2 is not valid JSON"),
        ('{"text": "a"}\n\n"b"\n', "Line 3 holds 'b', not a JSON object"),
        ('[{"text": "a"},', "no closing"),
        ('{"text": "a", "label": [["x", "y"]]}', r"Line 1: The label \['x', 'y'\] is a list"),
        ('{"data": [{"body": "a"}]}', "no column 'text'; the columns are: 'body'"),
        ('{"text": {"en": "a"}}\n{"text": {"en": "b"}}', "is a dict. Name one of its fields after a dot"),
        ('{"id": 1, "text": "a"}\n{"text": "b"}', "'id' is empty in line 2"),
        ('{"text": ' + "[" * 100_000, "nests too deep"),
        ("[]", "no documents"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_json_is_refused_with_its_place(save, content, message):
    with pytest.raises(InputError, match=message):
        sources.read(save(content, "data.json"))


def test_a_workbook_as_people_lay_it_out(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Read me first"])
    workbook.create_sheet("Empty")
    sheet = workbook.create_sheet("March")
    sheet["C70"] = "Messages in March"
    for row in ([], [None, None, *HEADER, "day"], [None, None, 1, "a", "#N/A", date(2024, 3, 1)], [None] * 7 + ["sum"]):
        sheet.append(row)
    workbook.save(path := tmp_path / "book.xlsx")
    documents = sources.read(path, link=["day"])
    assert (rows_of(documents), documents.links) == ([["1", "a", None]], {"day": [("2024-03-01",)]})

    april = workbook.create_sheet("April")
    for row in ([], HEADER, [2, "b"], [None, "c"]):
        april.append(row)
    workbook.save(path)
    assert sources.read(path, sheet="march").ids == ["1"]
    for name, message in [(None, "'March', 'April'.*--sheet"), ("May", "no sheet 'May'"), ("April", "empty in row 4")]:
        with pytest.raises(InputError, match=message):
            sources.read(path, sheet=name)


def test_format_overrides_the_name(save):
    path = save("id\ttext\n1\ta\n", "export.xls")
    assert sources.read(path, format="TSV").ids == ["1"]
    for options, message in [({}, "--format"), ({"format": "pdf"}, "not a format")]:
        with pytest.raises(InputError, match=message):
            sources.read(path, **options)


@pytest.mark.parametrize(
    ("column", "limit"), [(0, values.MAX_ID), (1, values.MAX_TEXT), (2, values.MAX_LABEL), (3, values.MAX_LINK)]
)
def test_each_limit_is_exact(save, column, limit):
    def read(length):
        row = ["a", "b", "c", "d"]
        row[column] = "x" * length
        documents = sources.read(save([[*HEADER, "by"], row]), link=["by"])
        return [*rows_of(documents)[0], *documents.links["by"][0]]

    assert len(read(limit)[column]) == limit
    with pytest.raises(InputError, match=f"Line 2: .* the limit is {limit:,}") as refusal:
        read(limit + 1)
    assert len(str(refusal.value)) < 400


@pytest.mark.parametrize(("start", "name"), [("text\n", "data.csv"), ('{"text": "', "data.json")])
def test_an_endless_row_is_refused(save, start, name):
    with pytest.raises(InputError, match=f"limit of {values.MAX_ROW:,}"):
        sources.read(save(start + "x" * (values.MAX_ROW + 9), name))


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match="no file or folder .*absent.csv"):
        sources.read(tmp_path / "absent.csv")


def test_default_name(tmp_path):
    (tmp_path / "mail.2024").mkdir()
    given = ["a/news.csv", "news.v2.JSONL.GZ", "-", tmp_path / "mail.2024"]
    assert [sources.default_name(source) for source in given] == ["news", "news.v2", "stdin", "mail.2024"]

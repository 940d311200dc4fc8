"""Files as other programs export them."""

import json

import openpyxl
import pandas as pd
import pytest
import xlsxwriter

from gssl import sources
from gssl.errors import InputError

TEXTS = ["my card was declined today", "where is the parcel", "the app keeps crashing"]
LABELS = ["cards", None, "app"]
FRAME = pd.DataFrame({"text": TEXTS, "label": LABELS})


def content(documents):
    return list(documents.texts), documents.single_labels


def task(text, *choices, **annotation):
    result = [{"type": "choices", "value": {"choices": list(choices)}}]
    guess = [{"result": [{"value": {"choices": ["a guess"]}}]}]
    return {"data": {"message": text}, "annotations": [{"result": result, **annotation}], "predictions": guess}


EXPORTS = {
    **{f"{orient}.json": FRAME.to_json(orient=orient) for orient in ["columns", "index", "split", "table", "records"]},
    "lists.json": json.dumps({"text": TEXTS, "label": LABELS}),
    "wrapped.json": json.dumps(
        {"count": 3, "users": [{"name": "x"}], "tickets": json.loads(FRAME.to_json(orient="records"))}
    ),
    "doccano.jsonl": [
        ["text", "label"],
        *([text, [label] if label else []] for text, label in zip(TEXTS, LABELS, strict=True)),
    ],
    "studio.json": json.dumps(
        [task(TEXTS[0], "cards"), task(TEXTS[1], "x", was_cancelled=True), task(TEXTS[2], "app")]
    ),
    "data.train": f"__label__cards {TEXTS[0]}\n{TEXTS[1]}\n\n__label__app {TEXTS[2]}",
    "late.txt": f"{TEXTS[0]} __label__cards\r\n{TEXTS[1]}\r\n__label__app {TEXTS[2]}\r\n",
    "from Excel.txt": FRAME.to_csv(sep="\t", index=False),
    "r.tsv": f"text\tlabel\n1\t{TEXTS[0]}\tcards\n2\t{TEXTS[1]}\t\n3\t{TEXTS[2]}\tapp\n",
    "short.csv": f"text,label\n{TEXTS[0]},cards\n{TEXTS[1]}\n{TEXTS[2]},app\n",
    "qualtrics.csv": [
        ["text", "label"],
        ["Why?", "Who?"],
        ['{"ImportId":"QID1"}'] * 2,
        *zip(TEXTS, LABELS, strict=True),
    ],
    "qualtrics.xlsx": [
        ["ResponseId", "text", "label"],
        ["Response ID", "Why?", "Who?"],
        *zip("abc", TEXTS, LABELS, strict=True),
    ],
    "surveymonkey.csv": [["text", "label"], ["Open-Ended Response", "Response"], *zip(TEXTS, LABELS, strict=True)],
}


@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_gives_its_documents(save, name):
    assert content(sources.read(save(EXPORTS[name], name))) == (TEXTS, LABELS)


def test_a_nested_field_is_named_with_a_dot(save):
    rows = [["a", "b"], *([{"b": {"c": text}}, {"tag": label}] for text, label in zip(TEXTS, LABELS, strict=True))]
    for name in ("data.jsonl", "data.parquet"):
        assert content(sources.read(save(rows, name), text_column="a.b.c", label_column="b.tag")) == (TEXTS, LABELS)


def test_rs_escaped_quotes(save):
    assert list(sources.read(save('"text" "n"\n"1" "a \\"big\\" one" 2\n', "r.txt")).texts) == ['a "big" one']


def test_columns_of_one_name_are_joined(save):
    path = save("Key,Summary,Comment,Comment,Comment\nS-1,Late,Asked,,Found\nS-2,Wrong\n")
    assert list(sources.read(path, text_column=["Summary", "comment"]).texts) == ["Late\n\nAsked\n\nFound", "Wrong"]


def test_an_id_column_can_be_ignored(save):
    path = save("id,text\n7,a\n7,b\n")
    with pytest.raises(InputError, match="--id-column ''"):
        sources.read(path)
    assert sources.read(path, id_column="").ids == sources.read(["a", "b"]).ids


@pytest.mark.parametrize("name", ["data.tsv", "data.csv", "data.xlsx"])
def test_a_missing_header_is_named_with_options_that_work(save, name):
    path = save([[7, None, "so, where is my parcel"], [8, "cards", "it was declined"], [9, "cards", "lost it"]], name)
    with pytest.raises(InputError, match="header is missing.* --no-header --text-column 3 --label-column 2,"):
        sources.read(path)
    documents = sources.read(path, no_header=True, text_column="3", label_column="2", id_column=1)
    assert (documents.ids, documents.single_labels) == (["7", "8", "9"], [None, "cards", "cards"])
    assert documents.texts[0] == "so, where is my parcel"
    assert content(sources.read(path, documents.columns)) == content(documents)


def test_a_text_on_each_line(save):
    lines = ['yes, "please', "no; thanks, really, no", "text", "last"]
    assert list(sources.read(save("\n".join(lines), "notes.txt")).texts) == lines
    assert list(sources.read(save("a,b\nc,d\n", "notes.csv"), format="txt").texts) == ["a,b", "c,d"]
    assert list(sources.read(save("text\na\n", "notes.txt")).texts) == ["a"]
    with pytest.raises(InputError, match="header is missing"):
        sources.read(save(f"{TEXTS[0]}\tcards\n{TEXTS[1]}\t\n", "notes.txt"))


RIS = "\ufeffProvider: x\r\n\r\nTY  - JOUR\r\nID  - 1\r\n"
RIS += "T1  - Vans\r\nAU  - A\r\nAU  - B\r\nN2  - One,\r\ntwo.\r\nER  -\r\n\r\n"
RIS += "TY  - BOOK\r\nID  - 1\r\nTI  - Bills\r\nLB  - mine\r\nER  - \r\n"


@pytest.mark.parametrize("name", ["list.ris", "list.txt"])
def test_a_reference_list(save, name):
    documents = sources.read(save(RIS, name), link="authors")
    assert content(documents) == (["Vans\n\nOne, two.", "Bills"], [None, None])
    assert documents.links == {"authors": [("A; B",), ()]}
    with pytest.raises(InputError, match="reference on line 12 has no end"):
        sources.read(save(RIS.removesuffix("ER  - \r\n"), name))


def test_a_folder_of_parquet_parts(tmp_path):
    for number, row in zip([2, 9, 10], [1, 0, 2], strict=True):
        (folder := tmp_path / "team=a").mkdir(exist_ok=True)
        part = pd.DataFrame({"text": [TEXTS[row]], "label": [LABELS[row]]})
        part.to_parquet(folder / f"part-{number}.parquet")
    (tmp_path / "_SUCCESS").touch()
    documents = sources.read(tmp_path, link="team")
    assert (documents.single_labels, documents.links) == ([None, "cards", "app"], {"team": [("a",)] * 3})


def workbook_by_openpyxl(path, rows):
    book = openpyxl.Workbook()
    for row in [[], *rows]:
        book.active.append([None, *row])
    book.save(path)


def workbook_by_xlsxwriter(path, rows):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows, 1):
            sheet.write_row(number, 1, row)


@pytest.mark.parametrize("write", [workbook_by_openpyxl, workbook_by_xlsxwriter])
@pytest.mark.parametrize("place", range(3))
def test_a_formula_without_a_value_is_refused_where_it_matters(tmp_path, write, place, notes):
    header, row = ["id", "text", "label", "sum"], ["2", "b", "x", "=1+1"]
    write(path := tmp_path / "book.xlsx", [header, ["1", "a", 0, 0], row])
    assert sources.read(path).single_labels == ["0", "x"]
    assert "1 formulas" in notes[0]
    row[place] = "=E4&E3"
    write(path, [header, ["1", "a", 0, 0], row])
    with pytest.raises(InputError, match=f"Row 4: The {header[place]} is the formula '=E4&E3', with no stored value"):
        sources.read(path)


def test_a_formulas_stored_value_is_read(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "book.xlsx") as book:
        (sheet := book.add_worksheet()).write_row(0, 0, ["text", "label"])
        sheet.write_formula(1, 0, '="a"&"b"', None, "ab")
        sheet.write_formula(1, 1, "=1+1", None, 2)
    assert content(sources.read(path)) == (["ab"], ["2"])


@pytest.mark.parametrize("row", [["#NAME?", "x"], ["a", "#REF!"], ["#N/A", "x"]])
def test_an_error_cell_is_named(save, row):
    with pytest.raises(InputError, match="Row 2: The (text|label) is the error #"):
        sources.read(save([["text", "label"], row], "book.xlsx"))

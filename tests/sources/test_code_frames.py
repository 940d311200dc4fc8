"""Two levels, and tags in each layout that sheets have: read, written back, corrected and read again."""

import csv
import io
import json
import zipfile
from datetime import UTC, datetime

import openpyxl
import pyarrow
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pyarrow import parquet

from gssl import sources
from gssl.errors import InputError
from gssl.labels.classes import TYPED_NOW, Classes
from gssl.labels.frame import NO_CLASSES, CodeFrame
from gssl.sources.classes import in_frame, read_classes
from gssl.sources.sheet import Result
from gssl.sources.tag_cells import TagStyle

TAGS = [("noise",), ("noise", "rent"), ("damp", "rent"), ("damp",), ()]
CODES = ["noise", "rent", "damp"]
TWO_LEVELS = {"label_column": "Sub", "parent_column": "Theme"}


def table(header, *rows):
    return [["id", "text", *header], *([f"r{i}", f"text {i}", *row] for i, row in enumerate(rows))]


def ticked(yes, no):
    return table(CODES, *([yes if code in tags else no if tags else None for code in CODES] for tags in TAGS))


def spelled(spell):
    return table(["label"], *([spell(list(tags)) if tags else None] for tags in TAGS))


def rows_of(path):
    return list(csv.reader(io.StringIO(path.read_text("utf-8-sig"))))


def written(documents, labels, path, frame=NO_CLASSES):
    """Write the sheet with these labels, as given where the source had one and else as predicted."""
    results = [
        Result(label, 1.0 if own else 0.8, "given" if own else "predicted", label)
        for label, own in zip(labels, documents.labels, strict=True)
    ]
    style = TagStyle(documents.columns.label_separator or ";") if documents.tags else None
    documents.sheet.write(results, path, style, frame.with_parents(documents.parents))
    return path


def stored(documents):
    """The columns and the classes, as a corpus has them after this load."""
    columns = sources.Columns.from_json(documents.columns.to_json())
    columns = sources.Columns(**vars(columns) | {"names": tuple(documents.sheet.names)})
    return columns, CodeFrame({name for label in documents.labels for name in label}).with_parents(documents.parents)


LAYOUTS = {
    "1 and 0": (ticked(1, 0), {"label_column": CODES}, ["0", "1", "1"]),
    "x": (ticked("x", None), {"label_column": CODES}, ["", "x", "x"]),
    "yes and no": (ticked("Yes", "No"), {"label_column": CODES}, ["No", "Yes", "Yes"]),
    "truth values": (ticked(True, False), {"label_column": CODES}, ["False", "True", "True"]),
    "boxes under numbers": (
        table(["Q1", "Q2", "Q3"], *([code if code in tags else None for code in CODES] for tags in TAGS)),
        {"label_column": ["Q1", "Q2", "Q3"]},
        ["", "rent", "damp"],
    ),
    "names": (
        table(["A", "B"], *([*tags, None, None][:2] for tags in TAGS)),
        {"label_column": ["A", "B"]},
        ["damp", "rent"],
    ),
    "one name twice": (
        table(["Labels", "Labels"], *([*tags, None, None][:2] for tags in TAGS)),
        {"label_column": "Labels"},
        ["damp", "rent"],
    ),
    "Python": (spelled(repr), {}, ["['damp', 'rent']"]),
    "JSON": (spelled(json.dumps), {}, ['["damp", "rent"]']),
    "bare": (spelled(lambda tags: f"[{', '.join(tags)}]"), {}, ["[damp, rent]"]),
    "PostgreSQL": (spelled(lambda tags: "{" + ",".join(tags) + "}"), {}, ["{damp,rent}"]),
    "R": (spelled(lambda tags: f"c({json.dumps(tags)[1:-1]})"), {}, ['c("damp", "rent")']),
    "tuple": (spelled(lambda tags: repr(tuple(tags))), {}, ["('damp', 'rent')"]),
    "comma and space": (spelled(", ".join), {"label_separator": ","}, ["damp, rent"]),
}


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_tags_come_back_in_their_layout_and_no_guess_becomes_a_label(save, tmp_path, layout, suffix):
    rows, options, filled = LAYOUTS[layout]
    documents = sources.read(save(rows, f"data.{suffix}"), **options)
    assert documents.labels == TAGS and documents.tags
    back = written(documents, [*TAGS[:-1], ("damp", "rent")], tmp_path / "back.csv")
    assert rows_of(back)[0][:-3] == rows[0]
    assert rows_of(back)[-1][2:-3] == filled
    assert sources.read(back, *stored(documents)).labels == TAGS
    assert sources.read(back, **options).labels == TAGS


@settings(max_examples=40)
@given(
    layout=st.sampled_from(sorted(LAYOUTS)),
    guess=st.sets(st.sampled_from([*CODES, "new", "a, b", "it's"]), min_size=1).map(sorted).map(tuple),
)
def test_any_guess_is_read_back_as_it_was_written(save, layout, guess):
    rows, options, _ = LAYOUTS[layout]
    path = save(rows)
    documents = sources.read(path, **options)
    columns, frame = stored(documents)
    columns = sources.Columns(**vars(columns) | {"label_separator": columns.label_separator or ";"})
    frame = CodeFrame({*frame.names, *guess})
    results = [Result(label or guess, 0.8, "predicted", label or guess) for label in TAGS]
    documents.sheet.write(results, path, TagStyle(columns.label_separator, frame.names), frame)
    again = sources.read(path, columns, frame)
    assert again.returned[4].label == guess and not any(again.labels)


def test_a_renamed_tag_keeps_its_column(save, tmp_path):
    documents = sources.read(save(ticked(1, 0)), label_column=CODES)
    frame = CodeFrame(["din", "rent", "damp"], new_names={"noise": "din"})
    back = written(documents, [("din",)] * 5, tmp_path / "back.csv", frame)
    assert rows_of(back)[-1][2:] == ["1", "0", "0", "0.8", "predicted", "noise"]


def test_a_row_of_zeros_has_no_tag_unless_nearly_all_rows_are_such(save):
    assert sources.read(save([*ticked(1, 0), ["z", "z", 0, 0, 0]]), label_column=CODES).labels[-1] == ("(none)",)
    path = save(table(CODES, [1, 0, 1], *[[0, 0, 0]] * 3))
    with pytest.raises(InputError, match="add --unlabelled 0"):
        sources.read(path, label_column=CODES)
    assert sources.read(path, label_column=CODES, unlabelled="0").labels == [("damp", "noise"), (), (), ()]
    assert sources.read(path, label_column=CODES, unlabelled="").labels[1] == ("(none)",)


@pytest.mark.parametrize("rows", [[*ticked(1, 0), ["z", "z", 1, "?", 0]], ticked(1, 2)])
def test_ticks_with_another_value_are_refused(save, rows):
    with pytest.raises(InputError, match="look like ticks"):
        sources.read(save(rows), label_column=CODES)


def test_numbered_codes_and_missing_values_in_columns_of_names(save):
    numbered = save(table(["A", "B"], [1, 0], [1, 7], [3, 0], [0, 0]))
    assert sources.read(numbered, label_column=["A", "B"], unlabelled=0).labels == [("1",), ("1", "7"), ("3",), ()]
    from_r = save(table(["A", "B"], ["a", "NA"], ["b", "a"], ["NA", "NA"], ["NA", "NA"]))
    assert sources.read(from_r, label_column=["A", "B"]).labels == [("a",), ("a", "b"), (), ()]


def test_a_survey_question_with_tick_boxes_and_free_text(save, tmp_path, notes):
    header = ["id", "text", "Why?", "", "", ""]
    second = ["", "Open-Ended Response", "Price", "Speed", "Range", "Other (please specify)"]
    rows = [header, second, ["1", "a", "", "Speed", "", "my own words"], ["2", "b", "", "", "", ""]]
    documents = sources.read(save(rows), label_column="Why?")
    assert documents.labels == [("Speed",), ()] and any("free text" in note for note in notes)
    back = rows_of(written(documents, [("Speed",), ("Price", "Range")], tmp_path / "back.csv"))
    assert [row[:6] for row in back] == [*rows[:3], ["2", "b", "Price", "", "Range", ""]]


def test_a_row_for_each_tag(save, tmp_path):
    rows = [["id", "text", "label"], [1, "a", "noise"], [2, "b", "rent"], [1, "a", "damp"], [3, "c", None]]
    documents = sources.read(save(rows))
    assert (documents.ids, documents.labels) == (["1", "2", "3"], [("damp", "noise"), ("rent",), ()])
    back = written(documents, [*documents.labels[:2], ("noise", "rent")], tmp_path / "back.csv")
    assert [row[0] + row[2] for row in rows_of(back)[1:]] == ["1damp", "1noise", "2rent", "3noise", "3rent"]
    assert sources.read(back, *stored(documents)).labels == documents.labels
    assert sources.read(save(rows_of(back)[:-1]), *stored(documents)).labels[-1] == ("noise",)
    with pytest.raises(InputError, match="differs from that id's first row in the column 'coder'"):
        sources.read(save([["id", "text", "label", "coder"], [1, "a", "noise", "A"], [1, "a", "damp", "B"]]))
    with pytest.raises(InputError, match="Duplicate ids"):
        sources.read(save([*rows, [2, "another text", "damp"]]))


@pytest.mark.parametrize("name", ["data.jsonl", "data.parquet", "data.csv"])
def test_lists_of_zero_and_one(save, tmp_path, name):
    documents = sources.read(save(table(["label"], [[0, 1, 1, 0]], [[0, 0, 0, 0]], [None]), name))
    assert documents.labels == [("1", "2"), ("(none)",), ()]
    back = written(documents, [*documents.labels[:2], ("3",)], tmp_path / "back.json")
    assert [row["label"] for row in json.loads(back.read_text())] == [[0, 1, 1, 0], [0, 0, 0, 0], [0, 0, 0, 1]]
    assert sources.read(back, *stored(documents)).labels == documents.labels


def test_lists_of_zero_and_one_as_text_or_with_a_stray(save):
    rows = table(["label"], [["0", "1", "0"]], [["1", "1", "0"]])
    assert sources.read(save(rows, "data.json")).labels == [("1",), ("0", "1")]
    with pytest.raises(InputError, match=r"but for \[None, 1, 0\]"):
        sources.read(save([*rows, ["z", "z", [None, 1, 0]]], "data.json"))


def test_lists_of_objects_keep_their_other_fields(save, tmp_path, notes):
    own = [{"key": 7, "title": "rent"}, {"key": 3, "title": "damp"}]
    path = save(table(["tags"], [own], [[]]), "data.json")
    documents = sources.read(path, label_column="tags.title")
    assert documents.labels == [("damp", "rent"), ()]
    back = written(documents, [("damp", "rent"), ("rent",)], tmp_path / "back.json")
    assert [row["tags"] for row in json.loads(back.read_text())] == [own, [{"title": "rent"}]]
    with pytest.raises(InputError, match="no field 'tags.name'"):
        sources.read(path, label_column="tags.name")
    sources.read(save(table(["Code"], [None])), label_column="Code")
    assert notes[-1] == "The label column 'Code' holds no label."


def test_options_of_a_form_may_hold_commas(save):
    cells = [
        "Pay (late, low)",
        "Hours, shifts or leave",
        "Hours, shifts or leave, Pay (late, low)",
        "Safety, Pay (late, low)",
    ]
    labels = sources.read(save(table(["label"], *zip(cells))), label_separator=",").labels
    assert {name for label in labels for name in label} == {*cells[:2], "Safety"}
    named = CodeFrame(["Cats, Dogs"])
    path = save(table(["label"], ["Cats, Dogs, Fish"]))
    assert sources.read(path, frame=named, label_separator=",").labels == [("Cats, Dogs", "Fish")]


FRAME = table(
    ["Theme", "Sub"],
    *[["Staff", "Manner"], ["Staff", "Other"], ["Site", "other"], ["Site", "Food"], ["Site", "Site"]],
    *[["Staff", None], [None, "Food"], ["Praise", None], [None, None]],
)


def test_a_name_under_two_themes_is_two_classes(save, tmp_path):
    documents = sources.read(save(FRAME), **TWO_LEVELS)
    names = ["Manner", "Staff > Other", "Site > other", "Food", "Site > Site", "Staff", "Food", "Praise"]
    assert documents.labels == [*zip(names), ()]
    assert documents.parents == dict(zip(names, ["Staff", "Staff", "Site", "Site", "Site"], strict=False))
    back = rows_of(written(documents, [*zip(names), ("Site > other",)], tmp_path / "back.csv"))
    assert [row[2:4] for row in back[5:]] == [
        ["Site", "Site"],
        ["Staff", ""],
        ["Site", "Food"],
        ["Praise", ""],
        ["Site", "other"],
    ]
    assert sources.read(tmp_path / "back.csv", **TWO_LEVELS).labels == documents.labels
    respelled = sources.read(save([*FRAME, ["z", "z", "STAFF.", "Other"]]), **TWO_LEVELS)
    assert respelled.labels[-1] == ("Staff > Other",)
    with pytest.raises(InputError, match="'Other' is a sub-theme of each of"):
        sources.read(save([*FRAME, ["z", "z", None, "Other"]]), **TWO_LEVELS)


@pytest.mark.parametrize(
    ("cells", "label"),
    [
        (["Staff", "Manner"], ()),
        (["Site", "Food"], ("Food",)),
        (["Staff", "Food"], ("Food",)),
        (["Site", "Manner"], ("Site",)),
        (["Staff", ""], ("Staff",)),
        (["Staff", "other"], ("Staff > Other",)),
        (["Staff", "Skill"], ("Skill",)),
        (["Staff", "Staff > Food"], ("Staff > Food",)),
        (["Staff", "(none)"], ("(none)",)),
    ],
)
def test_a_guess_is_corrected_in_either_column_or_both(save, tmp_path, cells, label):
    documents = sources.read(save(FRAME), **TWO_LEVELS)
    rows = rows_of(written(documents, [*documents.labels[:-1], ("Manner",)], tmp_path / "back.csv"))
    rows[-1][2:4] = cells
    assert sources.read(save(rows), *stored(documents)).labels == [*documents.labels[:-1], label]
    with pytest.raises(InputError, match="label column 'Theme' is missing"):
        sources.read(save([row[:2] + row[3:] for row in rows]), *stored(documents))


def test_tags_on_two_levels(save, tmp_path):
    rows = table(["Theme", "Sub"], ["Site", "Food"], ["Site;Staff", "Manner;Food"], ["Staff", "Manner"], [None, None])
    documents = sources.read(save(rows), label_separator=";", **TWO_LEVELS)
    assert documents.parents == {"Food": "Site", "Manner": "Staff"}
    back = written(documents, [*documents.labels[:3], ("Food", "Staff")], tmp_path / "back.csv")
    assert rows_of(back)[-1][2:4] == ["Site;Staff", "Food"]
    assert sources.read(back, *stored(documents)).labels == documents.labels


def test_an_older_file_means_the_same_classes_after_a_rename_and_a_move(save):
    documents = sources.read(save(FRAME), **TWO_LEVELS)
    classes = Classes()
    classes.move(documents.parents, TYPED_NOW)
    classes.rename(classes.find("Staff").id, "People")
    classes.move({"Food": "People"}, TYPED_NOW)
    again = sources.read(save(FRAME), frame=classes.frame, **TWO_LEVELS)
    assert again.labels == documents.labels and not again.parents
    with pytest.raises(InputError, match="two levels at most"):
        classes.move({"Soup": "Food"}, TYPED_NOW)


def test_a_list_of_classes_names_their_parents(save):
    rows = [
        ["class", "parent", "description"],
        ["Other", "A", ""],
        ["Other", "B", "b"],
        ["Food", "A", ""],
        ["", "B", "x"],
    ]
    described, frame = in_frame(read_classes(save(rows)), CodeFrame(["Food", "C"], {"Food": "C"}))
    assert described == {"A > Other": "", "B > Other": "b", "Food": "", "B": "x"}
    assert frame.parents == {"A > Other": "A", "B > Other": "B", "Food": "A"}


def label_studio(*answers):
    def result(question, value):
        return {"from_name": question, "value": value}

    annotations = [[{"result": [result(*pair) for pair in each.items()]}] for each in answers]
    return json.dumps([{"id": i, "data": {"body": f"t{i}"}, "annotations": each} for i, each in enumerate(annotations)])


def test_label_studio_with_a_taxonomy_or_several_questions(save):
    paths = [["Home", "Damp"], ["Home"], ["Money", "Rent", "Arrears"]]
    documents = sources.read(save(label_studio(*({"q": {"taxonomy": [path]}} for path in paths)), "data.json"))
    assert documents.labels == [("Damp",), ("Home",), ("Rent > Arrears",)]
    assert documents.parents == {"Damp": "Home", "Rent > Arrears": "Money"}
    path = save(label_studio({"mood": {"choices": ["sad"]}}, {"about": {"choices": ["rent"]}}), "data.json")
    with pytest.raises(InputError, match="several questions: 'mood', 'about'"):
        sources.read(path)
    assert sources.read(path, label_column="about").labels == [(), ("rent",)]


@pytest.mark.parametrize(
    "content",
    [
        "\nPMID- 1\nTI  - Tides of\n      the north\nAB  - They rise.\nAUID- x\n      y\n\nPMID- 2\nTI  - Dunes\n",
        "\ufeffFN Index\nVR 1.0\nPT J\nTI Tides of\n   the north\nAB They rise.\nER\n\nPT J\nTI Dunes\nER\n\nEF",
        "PT\tTI\tAB\r\nJ\tTides of the north\tThey rise.\t\r\nJ\tDunes\t\t\r\n",
    ],
)
def test_exports_of_literature_databases(save, content):
    assert list(sources.read(save(content, "export.txt")).texts) == ["Tides of the north\n\nThey rise.", "Dunes"]


def test_decisions_of_a_screening_tool(save, notes):
    reference = "TY  - JOUR\nTI  - {}\nN1  - Read twice\nN1  - ASReview_{}\nER  - \n"
    content = "".join(reference.format(word, word) for word in ("irrelevant", "not_seen", "relevant"))
    assert sources.read(save(content, "data.ris")).labels == [("irrelevant",), (), ("relevant",)]
    assert sources.read(save("id,text,label\n1,a,1\nstill to do\n2,b,\n")).ids == ["1", "2"]
    assert notes[-1] == "Skipped the heading on line 3: 'still to do'."


def test_quoted_fasttext_lines_in_a_zip_archive(save):
    def zipped(**files):
        data = io.BytesIO()
        with zipfile.ZipFile(data, "w") as archive:
            for name, content in files.items():
                archive.writestr(f"{name}.txt", content)
        return save(data.getvalue(), "export.zip")

    documents = sources.read(zipped(all='"so, so"\n"__label__a say ""hi"", then"\n__label__b bye\n'))
    assert (list(documents.texts), documents.labels) == (["so, so", 'say "hi", then', "bye"], [(), ("a",), ("b",)])
    with pytest.raises(InputError, match="several files: 'one.txt', 'two.txt'"):
        sources.read(zipped(one="a", two="b"))


def test_merged_cells_and_error_cells_that_mark_no_label(save):
    workbook = openpyxl.Workbook()
    for row in [[], *([None, *row] for row in table(["Theme", "Sub"], ["A", "a"], [None, "b"], ["#NULL!", "#NULL!"]))]:
        workbook.active.append(row)
    workbook.active.merge_cells("D3:D4")
    workbook.save(path := save(b"", "data.xlsx"))
    documents = sources.read(path, unlabelled="#NULL!", **TWO_LEVELS)
    assert (documents.labels[1:], documents.parents["b"]) == ([("b",), ()], "A")


def test_merged_cells_of_an_open_document(save):
    def cell(text, span=1):
        attributes = f'office:value-type="string" table:number-rows-spanned="{span}"'
        return f"<table:table-cell {attributes}><text:p>{text}</text:p></table:table-cell>"

    rows = [
        cell("text") + cell("label"),
        cell("a") + cell("x", 2),
        cell("b") + "<table:covered-table-cell/>",
        cell("c"),
    ]
    spaces = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text"))
    body = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    sheet = f'<office:spreadsheet><table:table table:name="S">{body}</table:table></office:spreadsheet>'
    with zipfile.ZipFile(path := save(b"", "data.ods"), "w") as package:
        package.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        package.writestr("META-INF/manifest.xml", "<manifest/>")
        package.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body>{sheet}</office:body></office:document-content>",
        )
    assert sources.read(path).labels == [("x",), ("x",), ()]


def test_times_in_nanoseconds_are_read_as_plain_ones(save):
    times = pyarrow.array([1_700_000_000_000_001_999], pyarrow.timestamp("ns", "UTC"))
    nested = pyarrow.ListArray.from_arrays([0, 1], times)
    parquet.write_table(pyarrow.table({"text": ["a"], "at": times, "all": nested}), path := save(b"", "data.parquet"))
    expected = datetime(2023, 11, 14, 22, 13, 20, 1, UTC)
    assert list(sources.read(path).sheet.rows) == [("a", expected, [expected])]

"""Files that come back: only what the user changed in them counts."""

import csv
from itertools import combinations

import pytest

from gssl.errors import InputError
from gssl.progress import Listener, listening
from tests import stored
from tests.labels.test_classes_and_undo import given

ROWS = stored.topical(18, vocabulary=3)
FIRST = {row["id"]: row["label"] for row in ROWS[:6]}
RESULTS = "confidence", "source", "best_guess"


def save(path, rows):
    path.parent.mkdir(exist_ok=True)
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return path


def read(path):
    with path.open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def edit(path, labels, to=None):
    return save(to or path, [row | {"label": labels.get(row["id"], row["label"])} for row in read(path)])


def without(rows, *columns):
    return [{name: cell for name, cell in row.items() if name not in columns} for row in rows]


@pytest.fixture
def sheet(corpus, tmp_path):
    corpus.run(save(tmp_path / "own.csv", ROWS), out=tmp_path / "sheet.csv", embedding=None)
    return tmp_path / "sheet.csv"


@pytest.fixture(params=["ingest", "label"])
def load(corpus, request):
    return getattr(corpus, request.param)


def test_an_unedited_sheet_brings_back_no_undone_label_or_merge(corpus, sheet, load):
    corpus.label({"d6": "blue"})
    corpus.rename_class("red", "green")
    corpus.sheet(sheet)
    corpus.undo()
    corpus.undo()
    load(sheet)
    assert given(corpus) == FIRST


def test_rows_follow_cells_that_are_put_back_or_emptied(corpus, sheet, load):
    load(edit(sheet, {"d0": "blue", "d6": "blue", "d1": "blue", "d7": "blue", "d9": "blue"}))
    load(edit(sheet, {"d0": "red", "d6": "red", "d1": "", "d7": ""}))
    assert given(corpus) == {id: label for id, label in FIRST.items() if id != "d1"} | {"d9": "blue"}


def test_a_colleagues_copy_of_the_same_name_takes_back_no_correction(corpus, sheet, tmp_path):
    corpus.ingest(edit(sheet, {"d6": "blue"}, to=tmp_path / "one" / "sheet.csv"))
    corpus.ingest(edit(sheet, {"d7": "blue"}, to=tmp_path / "other" / "sheet.csv"))
    corpus.ingest(sheet)
    assert given(corpus) == FIRST | {"d6": "blue", "d7": "blue"}


def test_a_sheet_whose_label_column_was_renamed_is_refused(corpus, sheet, load):
    save(sheet, [{"kind" if name == "label" else name: cell for name, cell in row.items()} for row in read(sheet)])
    with pytest.raises(InputError, match="column of labels is missing|no column 'label'"):
        load(sheet)
    assert given(corpus) == FIRST


def test_a_label_column_that_looks_like_a_formula_is_found_again(corpus, tmp_path):
    rows = [{"id": row["id"], "text": row["text"], "+/-": row["label"]} for row in ROWS]
    corpus.run(save(tmp_path / "own.csv", rows), label_column="+/-", out=tmp_path / "sheet.csv", embedding=None)
    assert (corpus.ingest(tmp_path / "sheet.csv").changed, given(corpus)) == (0, FIRST)


@pytest.mark.parametrize("deleted", [*combinations(RESULTS, 1), *combinations(RESULTS, 2)], ids=" ".join)
def test_guesses_stay_guesses_without_some_result_columns(corpus, new_corpus, sheet, deleted):
    save(sheet, without([row | {"confidence": "1.0"} if row["id"] == "d6" else row for row in read(sheet)], *deleted))
    for each, is_refused in [(new_corpus(), "source" in deleted), (corpus, deleted == RESULTS[1:])]:
        if is_refused:
            with pytest.raises(InputError, match="without the column 'source'"):
                each.ingest(sheet)
        else:
            each.ingest(sheet)
            assert given(each) == FIRST


def test_a_copied_row_counts_but_not_that_of_a_removed_document(corpus, sheet):
    rows = read(sheet)
    rows[12] |= {name: rows[9][name] for name in RESULTS}
    corpus.remove("d12")
    save(sheet, [*rows, rows[9] | {"id": "new", "text": "red1 red2"}])
    for _ in range(2):
        corpus.ingest(sheet)
        assert given(corpus) == FIRST | {"new": "red"}


def test_another_corpuss_guesses_do_not_count(corpus, sheet):
    rows = read(sheet)
    corpus.ingest(save(sheet, [*rows, rows[9] | {"id": "one"}, rows[10] | {"id": "other", "confidence": "0.123"}]))
    assert given(corpus) == FIRST


def test_an_emptied_label_is_cleared_only_if_that_file_gave_it(corpus, sheet, tmp_path):
    corpus.label({"d1": "blue", "d6": "blue"})
    corpus.ingest(edit(tmp_path / "own.csv", dict.fromkeys(FIRST, ""), to=tmp_path / "export.csv"))
    assert len(given(corpus)) == 7
    corpus.ingest(edit(tmp_path / "own.csv", {"d0": "", "d1": ""}))
    assert given(corpus) == {id: label for id, label in FIRST.items() if id != "d0"} | {"d1": "blue", "d6": "blue"}


def test_tags_beside_one_that_holds_the_separator_come_back_as_they_went(corpus, new_corpus, tmp_path):
    labels = [["a", "b"], ["a;b"], ["a"], ["b"]]
    corpus.ingest([row["text"] for row in ROWS[:4]], ids=range(4), labels=labels)
    corpus.sheet(sheet := tmp_path / "sheet.csv")
    assert corpus.ingest(sheet).changed == 0
    corpus.ingest(edit(sheet, {"2": read(sheet)[0]["label"]}))
    assert list(given(corpus).values()) == [["a", "b"], ["a;b"], ["a", "b"], ["b"]]


@pytest.mark.parametrize("id_column", ["No", ""])
def test_rows_keep_their_own_cells_beside_a_file_with_other_columns(corpus, sheet, tmp_path, id_column):
    other = save(tmp_path / "other.csv", [{"No": "n1", "Body": "red1 blue2", "Kind": "red"}])
    corpus.ingest(other, id_column=id_column, text_column="Body", label_column="Kind")
    corpus.sheet(sheet)
    first, *_, last = read(sheet)
    assert [first[name] for name in ROWS[0]] == list(ROWS[0].values())
    assert [last[name] for name in ("No", "Body", "Kind")] == ["n1", "red1 blue2", "red"]
    before = given(corpus)
    assert (corpus.ingest(sheet).added, given(corpus)) == (0, before)


def test_an_edit_stays_with_its_copy_of_a_text(corpus, tmp_path):
    rows = [{"text": text, "label": label} for text, label in [("cat", "a"), ("dog", "b"), *[("cat purr", "")] * 3]]
    corpus.run(save(tmp_path / "own.csv", rows), out=(sheet := tmp_path / "sheet.csv"), embedding=None)
    rows = read(sheet)
    rows[3]["label"] = "b"
    for each in (rows, rows, rows[::-1], rows[3:]):
        corpus.ingest(save(sheet, each))
        assert [row.source == "given" for row in corpus.predictions()] == [True, True, True, False, False]
    corpus.ingest(save(sheet, [row | {"label": row["best_guess"]} for row in rows]))
    assert len(given(corpus)) == 2


@pytest.mark.parametrize(("first", "later"), [("{}", "{}.0"), ("{}.0", "{}")])
def test_whole_numbers_as_ids_are_the_same_with_a_decimal_point(corpus, first, later):
    texts = [row["text"] for row in ROWS[:3]]
    corpus.ingest(texts, ids=[first.format(number) for number in (1001, 1002, 1003)])
    assert corpus.ingest(texts, ids=[later.format(number) for number in (1001, 1002, 1003)]).unchanged == 3
    corpus.label({later.format(1002): "red"})
    assert given(corpus) == {first.format(1002): "red"}


def test_an_unrelated_file_of_the_same_name_stops_and_asks(gssl, corpus, tmp_path):
    name = f"{corpus.name[-20:]}.csv"
    one = save(tmp_path / "one" / name, without(ROWS, "id"))
    other = save(tmp_path / "other" / name, without(stored.topical(9, seed=1), "id"))
    gssl("ingest", one)
    assert "--corpus NAME" in gssl("ingest", other, status=1).stderr
    assert "1 document" in gssl("ingest", save(one, without([*ROWS, {"text": "new", "label": ""}], "id"))).stdout
    assert "9 documents added" in gssl("ingest", other, "--corpus", one.stem).stdout


def test_parts_that_reuse_ids_are_refused_for_a_sample(corpus, tmp_path):
    for seed in (0, 1):
        save(tmp_path / "parts" / f"{seed}.csv", stored.topical(30, seed))
    with pytest.raises(InputError, match="Several parts have the ids"):
        corpus.run(tmp_path / "parts", sample=10)
    assert not corpus.exists()


def test_a_list_of_predictions_shows_its_corrections_until_the_next_propagation(gssl, corpus, sheet):
    gssl("predictions", "--corpus", corpus.name, "--out", sheet)
    corpus.rename_class("green", "moss")
    corpus.label(edit(sheet, {"d6": "blue", "d0": "blue"}))
    wanted = {id: label.replace("green", "moss") for id, label in FIRST.items()} | {"d0": "blue", "d6": "blue"}
    assert given(corpus) == wanted
    corpus.propagate()
    with listening(listener := Listener()):
        corpus.label(edit(sheet, {"d7": "blue"}))
    assert given(corpus) == wanted
    assert any("'d7'" in note and "set their source to `given`" in note for note in listener.notes)

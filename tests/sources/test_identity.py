from hypothesis import given
from hypothesis import strategies as st

from gssl import sources
from gssl.labels.label import as_label

rows = st.lists(
    st.fixed_dictionaries(
        {
            "text": st.sampled_from(["a", "b", "A", "a b", ""]),
            "label": st.sampled_from([None, "x", "y"]),
            "by": st.sampled_from([None, "ann", "bo"]),
        }
    ),
    min_size=1,
    max_size=12,
)


def by_id(data):
    documents = sources.read(data, link=["by"])
    details = zip(documents.texts, documents.single_labels, documents.links["by"], strict=True)
    return dict(zip(documents.ids, details, strict=True))


@given(rows, st.data())
def test_every_row_keeps_its_id_label_and_link_in_any_order(data, draws):
    assert list(by_id(data).values()) == [(row["text"], row["label"], as_label(row["by"])) for row in data]
    assert by_id(draws.draw(st.permutations(data))) == by_id(data)


@given(rows, rows)
def test_an_id_never_passes_to_another_text(first, second):
    before, after = by_id(first), by_id(second)
    assert all(before[name][0] == after[name][0] for name in before.keys() & after.keys())
    assert {before[name][0] for name in before.keys() & after.keys()} == (
        {row["text"] for row in first} & {row["text"] for row in second}
    )


def test_one_more_unlabelled_copy_moves_no_label():
    before = [{"text": "a", "label": "x", "by": None}]
    assert by_id([{"text": "a", "label": None, "by": None}, *before]).items() >= by_id(before).items()


def test_ids_never_change_because_stored_corpora_hold_them():
    assert sources.read(["a", "a"]).ids == ["teb1fc979bd34e716e325", "teb1fc979bd34e716e325-2"]


def test_saving_on_another_system_keeps_the_id():
    assert sources.read(["café x\ny"]).ids == sources.read([" cafe\u0301\xa0x\r\ny\n"]).ids


def test_an_empty_id_column_is_as_good_as_none(save):
    assert sources.read(save("id,text\n,a\n,b\n")).ids == sources.read(["a", "b"]).ids

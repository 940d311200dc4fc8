"""Each change of labels is stopped after every one of its transactions. The next reader finds all of it, or none."""

from itertools import count

import pytest

from gssl import Corpus
from gssl.store import Connection
from gssl.store.batches import Batch
from tests import stored

ROWS = stored.topical(9, vocabulary=2, labelled=5)
MANY = {f"d{number}": "gold" for number in range(3, 8)}
SEEDS = {"common0 common0": "gold", "red0": "red", "green0": "green", "blue0": "blue"}


def write_labels(folder):
    (file := folder / "labels.csv").write_text("id,label\n" + "".join(f"{id},{label}\n" for id, label in MANY.items()))
    return file


CHANGES = {
    "label --file": lambda corpus, folder: corpus.label(write_labels(folder)),
    "seed words": lambda corpus, _: corpus.label_words(SEEDS),
    "describe": lambda corpus, _: corpus.add_class("gold", "common0"),
    "rename": lambda corpus, _: corpus.rename_class("red", "rust"),
    "merge": lambda corpus, _: corpus.rename_class("red", "green"),
    "remove": lambda corpus, _: corpus.rename_class("red", None),
}


@pytest.fixture
def colours(corpus, monkeypatch):
    corpus.run(ROWS, embedding=None)
    corpus.label({"d6": "red", "d8": "red"})
    corpus.propagate(seed_words={"red1": "red"})
    monkeypatch.setattr(Batch, "nodes", 3)
    return corpus


def as_users_see_it(corpus, driver):
    """A merge leaves predictions that its undo does not part again, so those are only checked for their names."""
    reader = Corpus(corpus.name, driver)
    rows = reader.predictions()
    classes = [size.label for size in reader.classes()]
    nodes = stored.nodes(driver, corpus.name, "Document") | stored.nodes(driver, corpus.name, "Feature")
    assert {row.label for row in rows} <= {None, *classes}
    assert reader.record().features == len(nodes) - len(ROWS)
    standing = [step.change for step in reader.history() if not step.undone]
    return {key: node.get("label") for key, node in nodes.items()}, sorted(classes), standing


def is_stopped(act, last, monkeypatch):
    """Stops it after its `last` transaction that changes anything, if it has that many."""
    transact, writes = Connection.transact, count(1)

    def transact_and_stop(*arguments, **options):
        value = transact(*arguments, **options)
        if "timeout" in options and next(writes) == last:
            raise KeyboardInterrupt
        return value

    with monkeypatch.context() as patch:
        patch.setattr(Connection, "transact", transact_and_stop)
        try:
            act()
        except KeyboardInterrupt:
            return True
    return False


@pytest.mark.parametrize("name", CHANGES)
def test_a_change_and_its_undo_are_finished_or_taken_back(colours, driver, tmp_path, monkeypatch, name):
    def change():
        CHANGES[name](colours, tmp_path)

    before = as_users_see_it(colours, driver)
    change()
    after = as_users_see_it(colours, driver)
    colours.undo()
    assert as_users_see_it(colours, driver) == before != after

    for last in count(1):
        was_stopped = is_stopped(change, last, monkeypatch)
        now = as_users_see_it(colours, driver)
        assert now in (before, after)
        if not was_stopped:
            break
        if now == after:
            colours.undo()
    assert last > (1 if name == "describe" else 4)

    for last in count(1):
        was_stopped = is_stopped(colours.undo, last, monkeypatch)
        assert as_users_see_it(colours, driver) == before
        if not was_stopped:
            break
        change()


def test_a_sheet_whose_load_is_stopped_is_loaded_again_to_the_same_end(new_corpus, colours, tmp_path, monkeypatch):
    colours.sheet(sheet := tmp_path / "sheet.csv")
    wanted = {row.id: row.label for row in colours.predictions() if row.source == "given"}
    monkeypatch.setattr(Batch, "nodes", 6)
    for last in count(1):
        copy = new_corpus()
        was_stopped = is_stopped(lambda copy=copy: copy.ingest(sheet), last, monkeypatch)
        copy.ingest(sheet)
        assert {row.id: row.label for row in copy.predictions() if row.source == "given"} == wanted
        assert [step.labels for step in copy.history()] == [7]
        if not was_stopped or last > 8:  # its later writes are of words and edges
            break

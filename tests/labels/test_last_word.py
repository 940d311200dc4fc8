"""Whatever a user does, each label is their last word on that document.

GSSL_TEST_STEPS=10000 runs about that many steps on the server.
"""

import csv
import os
from uuid import uuid4

from hypothesis import HealthCheck, Phase, settings
from hypothesis.stateful import run_state_machine_as_test

from gssl import Corpus
from gssl.corpus.labelling import labels
from gssl.labels.classes import Naming
from gssl.labels.files import Returned
from gssl.labels.label import as_label, listed
from gssl.sources import LabelRows
from gssl.store.batches import Batch
from gssl.store.ledger import Ledger
from tests.labels.machine import TEXTS, User
from tests.labels.memory import MemoryCorpus

STEPS_AT_ONCE = 60


def run(new_subject, steps):
    """Returns how many steps it took."""
    before = User.steps_run
    options = settings(
        max_examples=steps // STEPS_AT_ONCE,
        stateful_step_count=STEPS_AT_ONCE,
        suppress_health_check=list(HealthCheck),
        phases=[Phase.generate],  # shrinking a failure takes minutes
    )
    run_state_machine_as_test(type("Machine", (User,), {"new_subject": staticmethod(new_subject)}), settings=options)
    return User.steps_run - before


def test_on_the_pure_functions():
    assert run(MemoryCorpus, 9000) > 5000


def test_on_a_server(driver, tmp_path, monkeypatch):
    monkeypatch.setattr(Batch, "nodes", 3)  # so that some changes take several transactions
    steps = int(os.environ.get("GSSL_TEST_STEPS", 360))
    taken = run(lambda tags: StoredCorpus(driver, tmp_path, tags), steps)
    print(f"{taken} steps")
    assert taken > steps / 2


class StoredCorpus:
    """Through the interfaces that users call, with real files."""

    def __init__(self, driver, folder, tags):
        self.driver, self.folder, self.tags = driver, folder, tags
        self.corpus = Corpus(uuid4().hex, driver)
        self.corpus.ingest([{"id": id, "text": text, "label": None} for id, text in TEXTS.items()])
        self.corpus.allow_tags(tags)

    def labels(self):
        rows = self.corpus.query(
            """CALL () { MATCH (n:Document {corpus: $corpus}) WHERE n.name IS NOT NULL RETURN n
                 UNION MATCH (n:Feature {corpus: $corpus}) WHERE n.word IS NOT NULL RETURN n }
               WITH n WHERE n.label IS NOT NULL RETURN coalesce(n.name, n.word) AS key, n.label AS label"""
        )
        return {row["key"]: as_label(row["label"]) for row in rows}

    def class_ids(self):
        return {each.name: each.id for each in Ledger.read(self.corpus.reader()).classes.listed}

    def label(self, given, class_ids=None):
        if class_ids is None:
            self.corpus.label({id: listed(label) for id, label in given.items()})
        else:
            change = self.corpus.change(self.corpus.author, naming=Naming(class_ids))
            labels.label_documents(change, LabelRows(given), self.corpus.writing)

    def label_word(self, word, label):
        self.corpus.label_words({word: listed(label)})

    def type_in_browser(self, id, label):
        values = {"id": id, "label": listed(label, self.tags)}
        self.corpus.query("MATCH (d:Document {corpus: $corpus, name: $id}) SET d.label = $label", values)

    def rename(self, old, new):
        self.corpus.rename_class(old, new)

    def undo(self, number):
        self.corpus.undo(number)

    def propagate(self):
        self.corpus.propagate(embedding=None)

    def write_sheet(self, path):
        self.corpus.sheet(file := self.folder / f"{path}.csv")
        with file.open(encoding="utf-8-sig", newline="") as lines:
            return {
                row["id"]: Returned(split(row["label"]), row["source"], row["confidence"], split(row["best_guess"]))
                for row in csv.DictReader(lines)
            }

    def load(self, file):
        rows = {id: [id, TEXTS[id], ";".join(label)] for id, label in file.cells.items()}
        for id, row in (file.written or {}).items():
            rows[id] += [row.confidence, row.source, ";".join(row.best_guess)]
        header = ["id", "text", "label", *["confidence", "source", "best_guess"] * bool(file.written)]
        with (path := self.folder / f"{file.path}.csv").open("w", newline="") as lines:
            csv.writer(lines).writerows([header, *rows.values()])
        self.corpus.ingest(path)

    def remove(self, id):
        self.corpus.remove(id)

    def move(self):
        self.corpus.backup(backup := self.folder / "backup.zip")
        self.corpus = Corpus(uuid4().hex, self.driver)
        self.corpus.restore(backup)


def split(cell):
    return tuple(cell.split(";")) if cell else ()

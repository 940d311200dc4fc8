"""Interruptions at chosen and at random moments."""

from itertools import count

import pytest

from gssl.errors import NotReadyError
from gssl.store.access import Writer
from tests import kills, stored

FIRST, SECOND = stored.topical(6, vocabulary=3), stored.topical(4, seed=1, first=4, vocabulary=5)
REPLACING = {"replace_texts": "drop-labels", "remove_missing": True}
STEPS = {
    "ingest": (lambda corpus: None, lambda corpus: corpus.ingest(FIRST, link="label")),
    "update": (lambda corpus: corpus.ingest(FIRST), lambda corpus: corpus.ingest(SECOND, link="label", **REPLACING)),
    "remove": (lambda corpus: corpus.ingest(FIRST + SECOND[2:]), lambda corpus: corpus.remove(["d1", "d7"])),
    "propagate": (lambda corpus: corpus.ingest(FIRST + SECOND[2:]), lambda corpus: corpus.propagate()),
    "drop": (lambda corpus: corpus.ingest(FIRST), lambda corpus: corpus.drop()),
}


@pytest.mark.parametrize("step", STEPS)
def test_an_interruption_after_any_write_is_noticed_and_a_rerun_finishes(new_corpus, driver, monkeypatch, step):
    prepare, act = STEPS[step]
    corpus, write = new_corpus(), Writer.transact
    prepare(corpus)
    act(corpus)
    undisturbed = stored.everything(driver, corpus.name)
    for last in count(1):
        if step != "drop":
            corpus.drop()
        prepare(corpus)
        writes = count(1)

        def write_and_stop(*arguments, last=last, writes=writes, **parameters):
            value = write(*arguments, **parameters)
            if next(writes) == last:
                raise KeyboardInterrupt
            return value

        try:
            with monkeypatch.context() as patch:
                patch.setattr(Writer, "transact", write_and_stop)
                act(corpus)
        except KeyboardInterrupt:
            with pytest.raises(NotReadyError, match="half-written.*again"):
                corpus.predictions()
            act(corpus)
            assert stored.everything(driver, corpus.name) == undisturbed
        else:
            assert last > 3
            return


def test_a_few_random_kills(tmp_path):
    tally = kills.run(tmp_path, kills=6, seed=1, server_share=1 / 6)
    assert (tally["client"], tally["server"]) == (5, 1)

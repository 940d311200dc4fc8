"""Many people's queues, dealt from one list of suggestions."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gssl import Corpus
from gssl.service.leases import Leases
from tests import stored


@pytest.mark.parametrize("find", [None, "red"])
def test_one_suggest_serves_twenty_queues_and_the_next_label_renews_it(api, client_of, name, monkeypatch, find):
    api.run("/jobs/ingest", {"documents": stored.topical(450)}, corpus=name)
    calls = []
    suggest = Corpus.suggest
    monkeypatch.setattr(Corpus, "suggest", lambda *given, **named: calls.append(1) or suggest(*given, **named))
    monkeypatch.setattr("gssl.service.suggesting.FRESH_SECONDS", 1000)  # however slow the machine is

    def queue(person):
        body = {"person": str(person), "find": find}
        return [row["id"] for row in client_of(api.url).post("/queue", body, corpus=name)]

    with ThreadPoolExecutor(20) as pool:
        queues = list(pool.map(queue, range(20)))
    assert (len(calls), len({id for ids in queues for id in ids})) == (1, 300)

    api.ask("PUT", "/labels", {"labels": {queues[0][0]: "red"}}, corpus=name)
    assert queues[0][0] not in queue(0)
    assert len(calls) == 2


def test_only_dealt_documents_count_in_a_search(api, name):
    api.run("/jobs/ingest", {"documents": stored.topical(90)}, corpus=name)
    dealt = [row["id"] for row in api.post("/queue", {"person": "a", "find": "RED", "top": 2}, corpus=name)]
    api.ask("PUT", "/labels", {"labels": dict.fromkeys(dealt, "red") | {"d88": "green"}}, corpus=name)
    (search,) = api.get("/searches", corpus=name)
    assert (search["label"], search["suggested"]) == ("red", 2)


@given(st.lists(st.tuples(st.sampled_from("abc"), st.integers(0, 5), st.booleans()), max_size=12))
def test_nobody_is_dealt_anothers_document_while_any_is_free(requests):
    ranked = [f"d{i}" for i in range(12)]
    leases = Leases()
    held = {person: set() for person in "abc"}
    for person, top, keeps in requests:
        kept = held[person] if keeps else set()
        others = set().union(*(ids for other, ids in held.items() if other != person))
        free = [id for id in ranked if id not in others | kept]
        dealt = leases.deal("corpus", person, kept, top, ranked)
        assert dealt == free[:top] or (not free and set(dealt) <= others - kept)
        held[person] = kept | set(dealt)

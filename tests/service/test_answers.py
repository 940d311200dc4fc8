import csv
import io
from collections import Counter

import pytest

from gssl import Corpus


def walk(api, path, **query):
    first = page = api.get(path, **query)
    items = list(page["items"])
    while page["next"]:
        page = api.get(path, **query, after=page["next"])
        items += page["items"]
    assert first["total"] == len(items)
    return items


def marked(pieces):
    return [piece["text"] for piece in pieces if piece["word"]]


@pytest.fixture(scope="module")
def predictions(driver, messages):
    return [row._asdict() for row in Corpus(messages, driver).predictions()]


@pytest.mark.parametrize(
    ("order", "key"),
    [
        ("id", lambda row: row["id"]),
        ("input", lambda row: 0),
        ("least-sure", lambda row: (row["confidence"] or 0, row["id"])),
        ("most-sure", lambda row: (-(row["confidence"] or 0), row["id"])),
    ],
)
def test_pages_add_up_to_the_predictions(api, messages, predictions, order, key):
    assert walk(api, "/predictions", corpus=messages, order=order, limit=100) == sorted(predictions, key=key)


def test_filters_combine(api, messages, predictions):
    wanted = {"label": "returns", "source": "predicted"}
    expected = [row for row in predictions if wanted.items() <= row.items() and 0.3 <= row["confidence"] <= 0.95]
    assert len(expected) > 7
    found = walk(api, "/predictions", corpus=messages, min_confidence=0.3, max_confidence=0.95, limit=7, **wanted)
    assert found == expected


def test_the_overview_counts_the_predictions(api, messages, predictions):
    overview = api.get("/corpus", corpus=messages)
    sizes = {(size["label"], source): size[source] for size in overview["classes"] for source in ("given", "predicted")}
    assert sizes == Counter((row["label"], row["source"]) for row in predictions if row["label"])
    tenths = Counter(min(int(10 * row["confidence"]), 9) for row in predictions if row["source"] == "predicted")
    assert overview["confidence"] == [tenths[tenth] for tenth in range(10)]
    assert (overview["given"], overview["new_labels"], overview["estimate"]) == (24, 0, None)
    assert "of your 24 labels were predicted right while hidden" in overview["no_estimate"]


def test_search(api, small):
    for typed, found in {
        "APPLE": {"f1": ["apples"], "f2": ["apples"]},
        "plum ripe": {"f2": ["ripe", "plums"], "f3": ["plums", "ripe"]},
        "eng": {"c1": ["eng"], "c3": ["eng"]},
        '"ripe a"': {"f1": ["Ripe a"]},
        "c2": {"c2": []},
        "' OR 1=1 //": {},
    }.items():
        items = walk(api, "/documents", corpus=small, q=typed, limit=1)
        assert {item["id"]: marked(item["excerpt"]) for item in items} == found, typed


def test_the_three_answers_are_the_librarys(api, driver, messages, examples):
    corpus = Corpus(messages, driver)
    suggestions = api.get("/suggest", corpus=messages, top=5)
    assert suggestions == [row._asdict() for row in corpus.suggest(5)]
    assert api.get("/audit", corpus=messages) == [row._asdict() | {"source": "given"} for row in corpus.audit()]
    why, expected = api.get("/explain", corpus=messages, id="m004"), corpus.explain("m004")
    assert [reason["word"] for reason in why["words"]] == [word for word, _ in expected.words]
    assert "".join(piece["text"] for piece in why["pieces"]) == examples["m004"]["text"]
    assert {"text": "charged", "word": "charge"} in why["pieces"]


def test_new_texts_are_labelled_and_not_stored(api, messages):
    rows = api.post("/predict", {"texts": ["The courier has not delivered my parcel", ""]}, corpus=messages)
    assert [(row["id"], row["label"]) for row in rows] == [("0", "delivery"), ("1", None)]
    assert api.get("/corpus", corpus=messages)["documents"] == 300


def test_odd_ids_and_texts_survive(api, name):
    documents = [{"id": key, "text": f"=cmd|{key} <b>😀\n"} for key in ("..", "a/b?c#d", "1:2", "語 %2F")]
    api.run("/jobs/ingest", {"documents": documents}, corpus=name)
    assert api.ask("PUT", "/labels", {"labels": {"..": "<i>/", "1:2": 0}}, corpus=name)["changed"] == 2
    assert [api.get("/document", corpus=name, id=row["id"])["text"] for row in documents] == [
        row["text"] for row in documents
    ]
    assert [row["label"] for row in walk(api, "/documents", corpus=name, order="input", limit=1)] == [
        "<i>/",
        None,
        "0",
        None,
    ]
    response = api.send("GET", "/download", corpus=name, texts=True)
    rows = list(csv.DictReader(io.StringIO(response.content.decode())))
    assert [row["id"] for row in rows] == [row["id"] for row in documents]
    assert rows[0]["text"] == "'" + documents[0]["text"]
    assert "/" not in response.headers["content-disposition"]


def test_a_download_is_the_table_of_predictions(api, messages, predictions):
    assert api.get("/download", corpus=messages, format="json") == predictions


def test_words_and_their_transitions(api, server, small):
    answer = api.ask("PUT", "/seed-words", {"labels": {"Plums": "fruit", "absent": "fruit"}}, corpus=small)
    assert (answer["changed"], "absent" in answer["notes"][0]) == (1, True)
    api.run("/jobs/propagate", corpus=small)
    words = {
        row["label"]: [(word["word"], word["given"]) for word in row["words"]]
        for row in api.get("/words", corpus=small)
    }
    assert words["fruit"][0] == ("plum", True)
    assert ("ripe", False) in words["fruit"]
    word = api.get("/word", corpus=small, word="Apples")
    assert (word["word"], word["count"], word["documents"], word["label"]) == ("apple", 2, 2, "fruit")
    assert word["before"] == [{"word": other, "count": 1, "share": 0.5} for other in ("ripe", "sweet")]
    assert [row["word"] for row in word["after"]] == ["and", "ripe"]
    assert word["browser_url"].startswith(server.browser_url)
    assert server.password not in str(word)


@pytest.mark.parametrize(
    ("method", "path", "body", "query", "status", "message"),
    [
        ("GET", "/corpus", None, {"corpus": "absent"}, 404, "There is no corpus 'absent'"),
        ("POST", "/jobs/propagate", None, {"corpus": "absent"}, 404, "There is no corpus 'absent'"),
        ("GET", "/document", None, {"id": "absent"}, 404, "no document"),
        ("GET", "/word", None, {"word": "two words"}, 404, "holds the phrase"),
        ("GET", "/predictions", None, {"after": "nan:a"}, 422, "`next`"),
        ("PUT", "/labels", {"labels": {"m002": "x" * 201}}, {}, 422, "the limit is 200"),
        ("PUT", "/labels", {"labels": {"\ud800": "a"}}, {}, 404, "no document"),
        ("POST", "/jobs/ingest", {"documents": [{"id": 1, "text": "a"}] * 2}, {}, 422, "Duplicate ids"),
        ("POST", "/jobs/ingest", {"documents": [{"text": "a"}], "language": "\ud800"}, {}, 422, "language"),
    ],
)
def test_mistakes_get_a_message(api, messages, method, path, body, query, status, message):
    response = api.send(method, path, body, **{"corpus": messages, **query})
    assert (response.status_code, message in response.json()["detail"]) == (status, True), response.text


def test_no_request_can_name_a_file(api, messages, tmp_path):
    file = tmp_path / "labels.csv"
    file.write_text("id,word,label,text\nm002,flask,faults,a\n")
    for method, path, body in [
        ("PUT", "/labels", {"labels": str(file)}),
        ("PUT", "/seed-words", {"labels": str(file)}),
        ("POST", "/predict", {"texts": str(file)}),
        ("POST", "/jobs/ingest", {"documents": str(file)}),
        ("POST", "/jobs/propagate", {"embedding": str(tmp_path)}),
        ("POST", "/jobs/propagate", {"seed_words": str(file)}),
    ]:
        assert api.send(method, path, body, corpus=messages).status_code == 422, path

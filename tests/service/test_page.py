import csv

from playwright.sync_api import expect

from gssl import Corpus
from tests.service.pages import (
    choose_file,
    current,
    download,
    given,
    press,
    shown,
    stored,
    tab,
    type_class,
    until,
    visit,
)


def test_the_whole_loop_from_a_file_without_labels(page, api, server, examples, tmp_path):
    corpus = tmp_path.name
    file = tmp_path / f"{corpus}.csv"
    with file.open("w", encoding="utf-8", newline="") as out:
        csv.writer(out).writerows([("id", "message"), *((key, row["text"]) for key, row in examples.items())])

    page.goto(api.url)
    choose_file(page, file)
    expect(page.get_by_label("Use of message")).to_have_value("text")
    press(page, "Load")

    # A class is typed once, and has a key from then on. Every tenth label starts a propagation.
    keys, labelled = [], {}
    while len(labelled) < 30:
        key = current(page)
        label = labelled[key] = examples[key]["truth"]
        if label in keys:
            page.keyboard.press(str(keys.index(label) + 1))
        else:
            type_class(page, label)
            keys.append(label)
            expect(page.locator(".offered button")).to_have_count(len(keys))
        expect(page.locator(".card .id")).not_to_have_text(key)
    api.until(lambda: given(api, corpus) == labelled)
    expect(page.locator(".estimate")).to_contain_text("predicted right while hidden")
    expect(page.locator(".sizes li")).to_have_count(len(keys))

    page.keyboard.press("u")
    expect(page.locator(".card .id")).to_have_text(key)
    del labelled[key]
    api.until(lambda: given(api, corpus) == labelled)
    page.keyboard.press("p")
    api.until(lambda: api.labels(corpus)[key] and api.get("/jobs", corpus=corpus)[0]["state"] == "succeeded")
    expect(page.locator(".progress-line")).to_be_hidden()

    page.keyboard.press("/")
    page.keyboard.type("parcels")
    page.keyboard.press("Enter")
    page.get_by_label("Source").select_option("predicted")
    found = api.get("/documents", corpus=corpus, q="parcel", source="predicted", order="input")
    first = found["items"][0]
    expect(page.locator(".list h2")).to_contain_text(f"{found['total']} documents")
    expect(page.locator(".card .id")).to_have_text(first["id"])
    deciding = api.get("/explain", corpus=corpus, id=first["id"], top=6)["pieces"]
    expect(page.locator(".text mark")).to_have_text([piece["text"] for piece in deciding if piece["word"]])
    page.keyboard.press("Enter")
    api.until(lambda: given(api, corpus) == labelled | {first["id"]: first["label"]})

    page.keyboard.press("w")
    page.locator(".class-words").get_by_role("link", name="parcel", exact=True).click()
    expect(page.locator(".word h2")).to_have_text("parcel")
    page.get_by_label("Before it").get_by_role("link", name="the", exact=True).click()
    expect(page.locator(".word h2")).to_have_text("the")
    address = page.get_by_role("link", name="Open in Neo4j Browser").get_attribute("href")
    assert address.startswith(server.browser_url)
    assert "'the'%20AS%20word" in address.replace("%27", "'")
    assert server.password not in page.content()

    header, *rows = download(page)
    assert header == ["id", "message", "label", "confidence", "source", "best_guess"]
    assert [row[0] for row in rows] == list(examples)
    assert sum(row[2] == examples[row[0]]["truth"] for row in rows) > len(rows) / 2


def test_the_tenth_label_is_answered_before_the_predictions_are_stored(page, api, name, examples):
    api.run(
        "/jobs/ingest", {"documents": [{"id": key, "text": row["text"]} for key, row in examples.items()]}, corpus=name
    )
    held = []
    page.route("**/jobs/propagate*", lambda route: held.append(route))
    visit(page, api, corpus=name)
    for _ in range(10):
        type_class(page, examples[key := current(page)]["truth"])
        expect(page.locator(".card .id")).not_to_have_text(key)
    until(page, lambda: held)
    foreseen = {key: row for key, row in shown(page).items() if row[1] == "predicted"}
    assert len(foreseen) > 5 and api.get("/corpus", corpus=name)["predictions"] == "none"

    held[0].continue_()
    until(page, lambda: api.get("/corpus", corpus=name)["predictions"] == "current")
    assert foreseen.items() <= stored(api, name).items()


def test_the_audit_corrects_one_label_and_keeps_another_for_good(page, api, messages, examples):
    truth = {key: row["truth"] for key, row in examples.items()}
    odd = next(key for key, label in truth.items() if label == "delivery" and key != "m004")
    api.ask("PUT", "/labels", {"labels": truth | {"m004": "faults", odd: "account"}}, corpus=messages)
    visit(page, api, corpus=messages, view="audit")
    page.locator(".rows [data-id=m004]").click()
    count = page.locator(".rows li").count()
    expect(page.locator(".card header")).to_contain_text("but looks like")
    page.keyboard.press("Enter")
    page.locator(f".rows [data-id={odd}]").click()
    press(page, "Keep")
    expect(page.locator(".list h2 span")).to_have_text(str(count - 2))
    page.locator(".rows li").last.click()
    page.keyboard.press("j")
    press(page, "Check again")
    expect(page.get_by_text("Hiding each label")).to_be_hidden()
    assert given(api, messages) == truth | {odd: "account"}
    doubts = [doubt["id"] for doubt in api.get("/audit", corpus=messages, top=100)]
    expect(page.locator(".rows li")).to_have_count(len(doubts))
    assert odd not in doubts
    for label in ("delivery", "account"):
        api.ask("PUT", "/labels", {"labels": {odd: label}}, corpus=messages)
    assert odd in [doubt["id"] for doubt in api.get("/audit", corpus=messages, top=100)]


def test_texts_ids_labels_and_names_stay_text(page, api):
    markup = "<img src=x onerror=alert(1)><script>alert(2)</script>&amp;"
    documents = [{"id": f"{markup}{i}", "text": f"{markup} 😀 {word}"} for i, word in enumerate(["cat", "dog"] * 2)]
    documents[0]["label"], documents[1]["label"] = markup, "__proto__"
    api.run("/jobs/ingest", {"documents": documents}, corpus=markup)
    api.run("/jobs/propagate", corpus=markup)
    page.set_viewport_size({"width": 360, "height": 700})
    visit(page, api, corpus=markup, view="documents")
    expect(page.locator(".why h3").first).to_contain_text(markup)
    assert page.locator(".text").text_content() == documents[0]["text"]
    assert (current(page), page.locator("h1").text_content()) == (documents[0]["id"], markup)
    assert page.locator("#app script, #app img:not(.brand img)").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_label_that_is_refused_goes_back(page, api, driver, small):
    visit(page, api, corpus=small, view="documents", q="f2")
    expect(page.locator(".card .id")).to_have_text("f2")
    for path in ("corpus", "pulse"):  # or the page may see the removal at work, and list the documents anew
        page.route(f"**/{path}?*", lambda route: route.abort())
    Corpus(small, driver).remove("f2")
    page.keyboard.press("1")
    expect(page.get_by_role("alert")).to_contain_text("The label of f2 was not saved")
    page.unroute_all()
    expect(page.locator(".rows li")).to_contain_text("removed")


def test_a_half_written_corpus_offers_ways_on(page, api, driver, small):
    driver.execute_query("MATCH (c:Corpus {name: $name}) SET c.state = 'ingesting'", name=small)
    visit(page, api, corpus=small)
    page.get_by_role("button", name="Keep what is stored").click()
    expect(page.locator(".card")).to_be_visible()
    tab(page, "Files")
    page.get_by_role("button", name="Drop the corpus").click()
    page.get_by_role("button", name="Drop it").click()
    expect(page.locator(".home")).to_contain_text("Choose a file")
    assert small not in [corpus["name"] for corpus in api.get("/corpora")]
    assert "fruit" not in page.evaluate("JSON.stringify(localStorage)")


def test_the_page_asks_for_the_token(page, serve, small):
    with serve(token="a-token-for-these-tests") as guarded:
        visit(page, guarded, corpus=small, view="documents")
        for token in ("wrong", "a-token-for-these-tests"):
            page.get_by_label("Token", exact=True).fill(token)
            page.keyboard.press("Enter")
        expect(page.locator(".rows li")).to_have_count(6)
        page.goto("about:blank")


def test_the_api_docs_draw_from_the_service_alone(page, api):
    page.goto(f"{api.url}/docs")
    page.get_by_text("/health").click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text('"ok"')


def test_a_phrase_becomes_a_seed(page, api, name):
    texts = {"credit cards cost fees": "bank", "a birthday card": "party", "my credit card": None}
    documents = [{"id": str(i), "text": text, "label": label} for i, (text, label) in enumerate(texts.items())]
    api.run("/jobs/ingest", {"documents": documents}, corpus=name)
    visit(page, api, corpus=name, view="words", word="Credit cards")
    press(page, "Tie it to a class")
    type_class(page, "bank", key=None)
    expect(page.locator(".class-words").get_by_role("link", name="credit card")).to_be_visible()
    expect(page.locator(".word h2")).to_have_text("credit card")
    assert api.get("/word", corpus=name, word="credit card")["label"] == "bank"


def test_none_of_these_is_a_choice_and_the_classes_can_be_partial(page, api, name, examples):
    named = sorted({row["truth"] for row in examples.values()})[:2]
    rows = [{"text": row["text"], "label": None} for row in examples.values()]
    for row, example in zip(rows[:60], examples.values(), strict=False):
        row["label"] = example["truth"] if example["truth"] in named else None
    api.run("/jobs/ingest", {"documents": rows}, corpus=name)
    visit(page, api, corpus=name, view="review")
    partial = page.get_by_label("The classes cover only a part")
    partial.check()
    api.until(lambda: api.get("/corpus", corpus=name)["partial"])
    overview = api.get("/corpus", corpus=name)
    assert overview["given"] + overview["predicted"] < 0.7 * len(rows)
    page.reload()
    expect(partial).to_be_checked()
    current(page)
    page.keyboard.press("o")
    expect(page.locator(".sizes")).to_contain_text("(none)")

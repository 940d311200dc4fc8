"""A key or a click changes what the person is looking at, and nothing else."""

import re

import pytest
from playwright.sync_api import expect

from tests import stored as generated
from tests.service.pages import choose_file, current, given, press, shown, tab, type_class, until, visit

INTENTS = [
    "card_arrival",
    "transfer_not_received_by_recipient",
    "wrong_amount_of_cash_received",
    "wrong_exchange_rate_for_cash_withdrawal",
    "transaction_charged_twice",
    "transfer_fee_charged",
    "card_not_working",
    *(f"kind {number}" for number in range(70)),
]


@pytest.fixture
def intents(api, name):
    """77 classes with a label each, and then documents without one."""
    labels = [*INTENTS, *[None] * 6]
    documents = [{"id": f"d{i}", "text": f"text {i}", "label": label} for i, label in enumerate(labels)]
    api.run("/jobs/ingest", {"documents": documents}, corpus=name)
    return name


@pytest.fixture
def colours(api, name):
    api.run("/jobs/ingest", {"documents": generated.topical(150)}, corpus=name)
    api.run("/jobs/propagate", corpus=name)
    return name


def hint(page):
    return page.locator(".picker [role=status]")


def added(api, corpus, before):
    return {key: label for key, label in given(api, corpus).items() if before.get(key) != label}


def test_a_class_is_offered_for_some_of_its_words_and_a_new_one_takes_a_step(page, api, intents):
    before = given(api, intents)
    visit(page, api, corpus=intents, view="documents", source="none")
    meant = {"transfer not recieved": INTENTS[1], "wrong amont": INTENTS[2], "charged twice": INTENTS[4]}
    for typed, label in meant.items():
        key = current(page)
        type_class(page, typed)
        expect(hint(page)).to_contain_text(f"Enter gives “{label}”")
        assert current(page) == key
        page.keyboard.press("Enter")

    type_class(page, "mortgage")
    page.keyboard.press("Enter")
    expect(hint(page)).to_have_text("No class is like that. Shift+Enter makes the new class “mortgage”.")
    page.keyboard.press("Shift+Enter")
    until(page, lambda: list(added(api, intents, before).values()) == [*meant.values(), "mortgage"])


def test_an_emptied_class_is_no_longer_offered(page, api, intents):
    for label in ("wrong amont", None):
        api.ask("PUT", "/labels", {"labels": {"d80": label}}, corpus=intents)
    visit(page, api, corpus=intents, view="documents", source="none")
    current(page)
    type_class(page, "wrong amont")
    expect(hint(page)).to_contain_text(f"Enter gives “{INTENTS[2]}”")
    expect(page.locator(".sizes li")).to_have_count(77)


def test_merge_takes_only_a_class_that_exists(page, api, intents):
    visit(page, api, corpus=intents, view="classes")
    page.get_by_role("row", name="kind 7", exact=True).get_by_role("button", name="Merge").click()
    type_class(page, "mortgage", key=None)
    expect(hint(page)).to_have_text("No class is like that.")
    type_class(page, "arrival", key=None)
    until(page, lambda: given(api, intents)["d14"] == "card_arrival")
    assert [step["change"] for step in api.get("/history", corpus=intents)][:-1] == [
        "merged 'kind 7' into 'card_arrival'"
    ]


def test_keys_act_on_the_ticked_rows(page, api, colours):
    before = given(api, colours)
    visit(page, api, corpus=colours, view="documents", source="predicted")
    current(page)
    rows = list(shown(page))[3:6]
    for key, label in (("1", "red"), ("o", "(none)"), ("x", None)):
        for row in rows:
            page.get_by_label(f"Select {row}", exact=True).click()
        expect(page.locator(".card")).to_contain_text("For 3 ticked documents.")
        page.keyboard.press("Enter")  # the card offers no proposal now
        page.keyboard.press(key)
        until(page, lambda label=label: added(api, colours, before) == dict.fromkeys(rows if label else [], label))
    page.get_by_label(f"Select {rows[0]}", exact=True).click()
    page.keyboard.press("Escape")
    page.keyboard.press("2")
    until(page, lambda: added(api, colours, before) == {rows[0]: "green"})


def test_all_hits_can_be_ticked_beyond_those_listed(page, api, name):
    texts = [f"{'parcel' if i < 84 else 'invoice'} number {i}" for i in range(100)]
    api.run("/jobs/ingest", {"documents": [{"id": f"d{i}", "text": text} for i, text in enumerate(texts)]}, corpus=name)
    visit(page, api, corpus=name, view="documents", q="parcel")
    page.get_by_label("All listed").check()
    press(page, "Tick all 84")
    press(page, "Label 84 documents")
    type_class(page, "delivery", key=None)
    until(page, lambda: given(api, name) == {f"d{i}": "delivery" for i in range(84)})
    page.keyboard.press("u")
    until(page, lambda: given(api, name) == {})


def test_naming_a_group_keeps_others_labels_and_takes_its_name_from_the_unticked(page, api, name):
    api.run("/jobs/ingest", {"documents": generated.topical(90, labelled=0)}, corpus=name)
    theirs, unfit, *rest = api.get("/discover", corpus=name)[0]["ids"]
    visit(page, api, corpus=name, view="groups")
    expect(page.locator(f"[data-id={theirs}] input")).to_be_checked()
    api.ask("PUT", "/labels", {"labels": {theirs: "theirs"}}, corpus=name)
    expect(page.locator(f"[data-id={theirs}] .standing")).to_have_text("theirskeeps this label")
    type_class(page, "mine")
    named = {theirs: "theirs"} | dict.fromkeys([unfit, *rest], "mine")
    until(page, lambda: given(api, name) == named)

    page.keyboard.press("k")
    expect(page.locator(f"[data-id={unfit}] .standing")).to_have_text("mine")
    page.locator(f"[data-id={unfit}] input").click()
    type_class(page, "better")
    until(page, lambda: given(api, name) == {theirs: "theirs"} | dict.fromkeys(rest, "better"))
    page.keyboard.press("u")
    until(page, lambda: given(api, name) == named)


def test_the_hint_says_whether_a_tag_is_given_or_taken_away(page, api, name):
    rows = enumerate(generated.tagged(120))
    documents = [{"id": f"d{i}", "text": text, "label": tags if i < 16 else None} for i, (text, tags) in rows]
    api.run("/jobs/ingest", {"documents": documents}, corpus=name)
    api.run("/jobs/propagate", corpus=name)
    visit(page, api, corpus=name, view="documents", source="predicted", label="red")
    key = current(page)
    for said, has_it in (("takes away", False), ("gives", True)):
        page.keyboard.press("n")
        page.keyboard.type("red")
        expect(hint(page)).to_have_text(f"Enter {said} “red”.")
        page.keyboard.press("Enter")
        until(page, lambda has_it=has_it: ("red" in given(api, name).get(key, ["red"] * (not has_it))) == has_it)


def answers(api, corpus):
    """Each change that the page made, oldest first."""
    return [step for step in api.get("/history", corpus=corpus, limit=1000)[::-1] if step["origin"] == "page"]


def test_two_people_answer_a_check_and_no_answer_is_replaced(new_page, api, colours):
    before = given(api, colours)
    drawn = [row["id"] for row in api.post("/check", {"size": 30}, corpus=colours)["questions"]]
    pages = {"1": new_page(), "2": new_page()}
    for page in pages.values():
        visit(page, api, corpus=colours, view="check")
        page.get_by_label("Propagate after").uncheck()
        current(page)
    assert [current(page) for page in pages.values()] == [drawn[0], drawn[8]]

    def answer_in_turn():
        for key, page in pages.items():
            if page.locator(".card").is_visible():
                page.keyboard.press(key)
        return all(page.get_by_text("The check is answered").is_visible() for page in pages.values())

    until(pages["1"], answer_in_turn)
    until(pages["1"], lambda: set(added(api, colours, before)) == set(drawn))
    assert sum(step["labels"] for step in answers(api, colours)) == 30
    assert set(added(api, colours, before).values()) == {"red", "green"}


def test_an_answer_that_arrives_while_one_reads_is_kept(page, api, colours):
    first = api.post("/check", {"size": 5}, corpus=colours)["questions"][0]["id"]
    visit(page, api, corpus=colours, view="check")
    assert current(page) == first
    api.ask("PUT", "/labels", {"labels": {first: "blue"}}, corpus=colours, who="B")
    expect(page.locator(".card header")).to_contain_text("given")
    page.wait_for_timeout(900)
    page.keyboard.press("1")
    expect(page.get_by_role("alert")).to_contain_text(f"B has just labelled {first} “blue”")
    assert given(api, colours)[first] == "blue"


def test_answer_them_leads_through_the_skipped_documents_alone(page, api, colours):
    before = given(api, colours)
    drawn = [row["id"] for row in api.post("/check", {"size": 6}, corpus=colours)["questions"]]
    visit(page, api, corpus=colours, view="check")
    current(page)
    page.keyboard.type("j11j11")
    press(page, "Answer them")
    page.keyboard.type("22")
    expect(page.get_by_text("The check is answered")).to_be_visible()
    until(page, lambda: added(api, colours, before) == dict(zip(drawn, ["green", "red", "red"] * 2, strict=True)))


def test_a_double_click_draws_once(page, api, colours):
    visit(page, api, corpus=colours, view="check")
    page.get_by_label("Documents to draw").fill("20")
    page.get_by_role("button", name="Draw").dblclick()
    expect(page.locator(".list h2")).to_contain_text("0 of 20")
    assert api.post("/check", {"size": 20, "drawn": 0}, corpus=colours)["drawn"] == 20  # as from a second page


@pytest.mark.parametrize(("opener", "closer"), [("Download", "Cancel"), ("Keys", "Close"), ("Your name", None)])
def test_after_a_dialog_enter_accepts_the_proposal(page, api, colours, opener, closer):
    visit(page, api, corpus=colours, view="documents", source="predicted")
    key = current(page)
    proposed, _ = shown(page)[key]
    press(page, opener)
    expect(page.get_by_role("dialog")).to_be_visible()
    press(page, closer) if closer else page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_be_hidden()
    page.keyboard.press("Enter")
    until(page, lambda: given(api, colours).get(key) == proposed)


def test_a_search_for_a_class_outlasts_other_views_and_a_rename(page, api, colours):
    visit(page, api, corpus=colours)
    mode = page.get_by_label("Suggest", exact=True)
    mode.select_option("red")
    expect(page.locator(".list h2")).to_contain_text("Likeliest first")
    tab(page, "Report")
    page.get_by_label("Precision", exact=True).focus()
    page.get_by_label("Precision", exact=True).select_option("0.8")
    page.keyboard.press("r")
    expect(mode).to_have_value("red")
    api.post("/classes/rename", {"old": "red", "new": "rust"}, corpus=colours)
    expect(mode).to_have_value("rust")
    mode.select_option("")
    tab(page, "Words")
    tab(page, "Review")
    expect(page.locator(".list h2")).to_contain_text("Suggested")


@pytest.mark.parametrize("first_repeat", [2, 300])
def test_a_file_whose_ids_repeat_gets_ids_from_its_texts(page, api, tmp_path, first_repeat):
    lines = [f"{i % first_repeat},text number {i}" for i in range(400)]
    (file := tmp_path / f"{tmp_path.name}.csv").write_text("\n".join(["id,text", *lines]))
    page.goto(api.url)
    choose_file(page, file)
    expect(page.locator(".upload")).to_contain_text("“id” has repeats or gaps, so the ids come from the texts")
    press(page, "Load")
    expect(page.locator(".cells")).to_contain_text("id")
    assert api.get("/corpus", corpus=tmp_path.name)["documents"] == 400


def test_chosen_columns_stay_when_a_stored_corpus_is_named(page, api, small, tmp_path):
    (file := tmp_path / "more.csv").write_text("ref,text,note,verdict\nn1,plums,ripe ones,fruit\nn2,brakes,worn,cars")
    page.goto(api.url)
    choose_file(page, file, ref="id", note="text", verdict="label")
    with page.expect_response("**/preview?*"):
        page.get_by_label("Corpus", exact=True).fill(small)
    press(page, "Add to the corpus")
    expect(page.locator(".card")).to_be_visible()
    assert given(api, small).items() >= {"n1": "fruit", "n2": "cars"}.items()
    assert "ripe ones" in api.get("/document", corpus=small, id="n1")["text"]


@pytest.mark.parametrize("format", ["csv", "xlsx"])
def test_a_download_loads_with_its_labels(page, api, name, tmp_path, format):
    lines = [f"{row['id']},{row['text']},mail,{row['label'] or ''}" for row in generated.topical(60)]
    sheet = "\n".join(["id,text,Category,Verdict", *lines]).encode()
    api.run("/jobs/upload", data=sheet, corpus=name, filename="a.csv", label_column="Verdict")
    api.run("/jobs/propagate", corpus=name)
    file = tmp_path / f"{tmp_path.name}.{format}"
    file.write_bytes(api.send("GET", "/download", corpus=name, sheet=True, format=format).content)
    page.goto(api.url)
    choose_file(page, file)
    expect(page.get_by_label("Use of Verdict")).to_have_value("label")
    press(page, "Load")
    expect(page.locator(".card")).to_be_visible()
    assert given(api, tmp_path.name) == given(api, name)


def test_show_more_continues_the_list_that_the_heading_counts(page, api, name):
    api.run("/jobs/ingest", {"documents": generated.topical(210)}, corpus=name)
    api.run("/jobs/propagate", corpus=name)
    red = [row["id"] for row in api.get("/predictions", corpus=name, label="red", order="input")["items"]]
    visit(page, api, corpus=name, view="documents", label="red")
    expect(page.locator(".list h2")).to_have_text("70 documents")
    api.post("/classes/rename", {"old": "green", "new": "red"}, corpus=name)
    api.run("/jobs/propagate", corpus=name)
    press(page, "Show more")
    expect(page.get_by_role("button", name="Show more")).to_be_hidden()
    assert list(shown(page)) == red
    press(page, "List again")
    expect(page.locator(".list h2")).to_have_text("140 documents")


def test_a_search_finds_every_form_of_a_word(page, api, name):
    texts = ["They won", "A winning team", "winter", "The Olympics", "Olympic gold", "It was cancelled", "UPS", "up"]
    api.run("/jobs/ingest", {"documents": [{"text": text} for text in texts]}, corpus=name)
    visit(page, api, corpus=name, view="documents")
    for typed, marked in {
        "win": ["won", "winning"],
        "olympics": ["Olympics", "Olympic"],
        "won": ["won", "winning"],
        "cancel": ["cancelled"],
        "ups": ["UPS"],
    }.items():
        page.get_by_label("Search").fill(typed)
        expect(page.locator(".rows mark")).to_have_text(marked)
        expect(page.locator(".rows li")).to_have_count(len(marked))


def test_a_loads_notes_stay_with_their_corpus(page, api, small, tmp_path):
    (file := tmp_path / f"{tmp_path.name}.csv").write_text("text,label\na cat,pet\na dog,NA\na cow,NA\n")
    page.goto(api.url)
    choose_file(page, file)
    press(page, "Load")
    expect(page.locator(".banner")).to_contain_text("Read 'NA' as no label")
    visit(page, api, corpus=small)
    expect(page.locator(".sizes")).to_contain_text("fruit")
    expect(page.locator(".banner, .toast")).to_have_count(0)


def test_a_rerun_load_is_propagated(page, api, small):
    sheet = b"id,text\nf1,Something else entirely\nf4,sweet plums\n"
    api.reach(api.post("/jobs/upload", data=sheet, corpus=small, filename="a.csv"), state="failed")
    api.run("/jobs/remove", {"ids": ["f1"]}, corpus=small)
    visit(page, api, corpus=small, view="files")
    press(page, "Rerun")
    expect(page.locator(".jobs li").first).to_contain_text("succeededPropagate")
    assert api.get("/corpus", corpus=small)["predictions"] == "current"


def test_words_show_their_probabilities(page, api, small):
    api.run("/jobs/propagate", corpus=small)
    visit(page, api, corpus=small, view="words", word="sweet")
    expect(page.get_by_label("After it").locator("li")).to_have_text(["apple50%1", "pear50%1"])
    expect(page.locator(".class-words li").first).to_have_text(re.compile(r"\d+%"))


def test_the_map_lives_on_when_its_chosen_class_is_emptied(page, api, colours):
    api.ask("PUT", "/labels", {"labels": {"d30": "gold"}}, corpus=colours)
    visit(page, api, corpus=colours, view="map")
    page.get_by_label("Legend").get_by_role("button", name="gold").click()
    expect(page.locator(".plane circle:not([data-faded])")).to_have_count(1)
    assert current(page) == "d30"
    page.keyboard.press("1")
    expect(page.locator(".plane circle:not([data-faded])")).to_have_count(150)


def test_no_two_of_many_classes_share_a_colour(page, api, intents):
    visit(page, api, corpus=intents)
    bars = page.locator(".sizes .bar span")
    expect(bars).to_have_count(77)
    assert len(set(bars.evaluate_all("(all) => all.map((bar) => getComputedStyle(bar).backgroundColor)"))) == 77


@pytest.mark.parametrize("view", ["classes", "history"])
def test_tables_can_be_read_on_a_phone(page, api, intents, view):
    page.set_viewport_size({"width": 360, "height": 700})
    visit(page, api, corpus=intents, view=view)
    assert page.locator("td.main").first.bounding_box()["width"] > 280
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"", "The file is empty."), (b"text\nsch\xf6n und gut\n", "near 'text sch\ufffdn und gut'")],
)
def test_an_unreadable_file_gets_plain_words(page, api, tmp_path, content, message):
    (file := tmp_path / "odd.csv").write_bytes(content)
    page.goto(api.url)
    page.get_by_label("File", exact=True).set_input_files(file)
    expect(page.get_by_role("alert")).to_contain_text(message)

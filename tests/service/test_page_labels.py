"""The page stores only the labels that were meant, and shows only what the database holds."""

import ast
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

import gssl
from tests.service.pages import current, download, given, press, shown, stored, tab, type_class, until, visit


def load(api, name, texts, labels=()):
    documents = [{"id": f"d{i}", "text": text, "label": dict(enumerate(labels)).get(i)} for i, text in enumerate(texts)]
    api.run("/jobs/ingest", {"documents": documents}, corpus=name)


@pytest.fixture
def many(api, name):
    """77 classes, and then some documents without a label."""
    classes = ["card_arrival", "not urgent", *(f"kind {number}" for number in range(75))]
    load(api, name, [f"text {number}" for number in range(83)], classes)
    return name


def test_the_picker_gives_what_was_typed_and_offers_what_it_resembles(page, api, many):
    visit(page, api, corpus=many, view="documents", source="none")
    current(page)
    page.keyboard.press("n")
    expect(page.get_by_role("listbox").get_by_role("option")).to_have_count(78)
    text, picker = (page.locator(part).bounding_box() for part in (".text", ".picker"))
    assert picker["y"] >= text["y"] + text["height"] - 1
    for _ in range(2):
        page.keyboard.press("Enter")
    page.keyboard.press("Escape")
    assert current(page) == "d77"

    type_class(page, "urgent")
    expect(page.get_by_role("listbox").get_by_role("option", selected=True)).to_have_text("not urgent")
    page.keyboard.press("Shift+Enter")
    type_class(page, "card arrival")
    type_class(page, "card_arival")
    expect(page.get_by_role("listbox").get_by_role("option", selected=True)).to_have_text("card_arrival")
    assert current(page) == "d79"
    page.keyboard.press("Enter")
    type_class(page, "card_arival")
    page.get_by_role("option", name="New class").click()
    page.locator(".offered button").nth(1).dblclick()
    expected = {
        "d77": "urgent",
        "d78": "card_arrival",
        "d79": "card_arrival",
        "d80": "card_arival",
        "d81": "not urgent",
    }
    until(page, lambda: None not in shown(page).values())
    assert {key: label for key, label in given(api, many).items() if int(key[1:]) > 76} == expected
    assert current(page) == "d82"


def test_card_database_and_file_agree_after_an_undo_a_clearing_and_a_seed_word(page, api, small):
    def agree():
        rows = {row[0]: [row[2] or None, row[4]] for row in download(page)[1:]}
        until(page, lambda: shown(page) == stored(api, small) == rows)
        return {label for label, _ in rows.values()}

    visit(page, api, corpus=small, view="documents")
    page.locator("[data-id=c3]").click()
    type_class(page, "wheels")
    assert "wheels" in agree()
    page.keyboard.press("u")
    until(page, lambda: shown(page) == stored(api, small) and "c3" not in given(api, small))
    assert agree() == {"fruit", "cars"}
    api.ask("PUT", "/seed-words", {"labels": {"plums": "stones"}}, corpus=small)
    assert api.get("/corpus", corpus=small)["new_labels"] == 1
    agree()
    assert api.get("/corpus", corpus=small)["new_labels"] == 0
    api.ask("PUT", "/seed-words", {"labels": {"plums": None}}, corpus=small)
    page.get_by_label("All listed").check()
    press(page, "Clear their labels")
    press(page, "Download")
    expect(page.get_by_role("dialog")).to_contain_text("6 without a label")
    press(page, "Cancel")
    assert agree() == {None}


def test_a_class_is_named_at_a_word_and_stays_listed(page, api, name):
    load(api, name, ["two innings", "an inning", "the inn", "her offerings", "offering help", "an offer"])
    visit(page, api, corpus=name, view="words", word="inning")
    press(page, "Tie it to a class")
    type_class(page, "cricket", key=None)
    expect(page.locator(".class-words a")).to_have_text(["inning"])
    assert [api.get("/word", corpus=name, word=word)["label"] for word in ("inning", "inn")] == ["cricket", None]
    page.reload()
    expect(page.locator(".sizes li")).to_have_text([re.compile("cricket")])

    visit(page, api, corpus=name, view="words", word="offering")
    page.get_by_role("link", name="1 document").click()
    expect(page.locator(".rows li")).to_have_text([re.compile("her offerings")])


def test_every_part_of_a_search_counts(page, api, name):
    texts = [
        "Oil from Iraq",
        "oil prices",
        "A gold medal in Athens",
        "Athens: medal of gold",
        "gold medal",
        "By e-mail",
        "mail",
    ]
    load(api, name, texts)
    visit(page, api, corpus=name, view="documents")
    for typed, found in {
        '"oil" "iraq"': [0],
        '"gold medal" Athens': [2],
        "e-mail": [5],
        "medals ath": [2, 3],
        "“gold m": [2, 4],
    }.items():
        page.get_by_label("Search").fill(typed)
        expect(page.locator(".rows li p")).to_have_text([texts[i] for i in found])
    visit(page, api, corpus=name, view="words", word="e-mail")
    expect(page.locator(".word")).to_contain_text("1 use in 1 document")
    expect(page.get_by_role("button", name="Tie it to a class")).to_be_visible()


def test_a_list_keeps_its_place_through_a_propagation(page, api, messages):
    visit(page, api, corpus=messages, view="documents", order="least-sure")
    press(page, "Show more")
    page.locator(".rows li").nth(70).click()

    def place():
        return current(page), list(shown(page)), page.evaluate("document.querySelector('.list .scroll').scrollTop")

    before = place()
    api.ask("PUT", "/labels", {"labels": dict.fromkeys(before[1][:20], "faults")}, corpus=messages)
    api.run("/jobs/propagate", corpus=messages)
    until(page, lambda: shown(page).items() <= stored(api, messages).items())
    expect(page.get_by_role("button", name="List again")).to_be_visible()
    assert place()[:2] == before[:2] and abs(place()[2] - before[2]) < 40 < before[2]


@pytest.mark.parametrize(
    ("damage", "what", "step"),
    [
        ("c.state = 'removing'", "removal", "Keep what is left"),
        ("c.predictions = 'writing'", "propagation", "Propagate again"),
    ],
)
def test_after_a_crash_every_view_says_so_and_offers_one_step(page, api, driver, small, damage, what, step):
    driver.execute_query(f"MATCH (c:Corpus {{name: $name}}) SET {damage}", name=small)
    visit(page, api, corpus=small)
    for view in ("Documents", "Words", "Audit", "Classes", "History", "Files", "Review"):
        tab(page, view)
        expect(page.locator(".empty h2")).to_have_text(f"A {what} was interrupted")
        expect(page.locator(".empty button")).to_have_text([step])
    press(page, step)
    expect(page.locator(".card")).to_be_visible()


def test_no_message_of_the_library_reaches_the_page_with_a_command_or_an_option(page, api):
    def wording(node):
        parts = node.values if isinstance(node, ast.JoinedStr) else [node]
        return "".join(str(part.value) if isinstance(part, ast.Constant) else "x" for part in parts)

    files = [
        path
        for path in Path(gssl.__file__).parent.rglob("*.py")
        if not {"cli", "localdb", "experiments"} & set(path.parts)
    ]
    nodes = [node for path in files for node in ast.walk(ast.parse(path.read_text("utf-8")))]
    for_shell = re.compile(r"`gssl |gssl \w+ --| --[a-z]|Authorization:")
    messages = [
        text
        for node in nodes
        if isinstance(node, ast.JoinedStr | ast.Constant) and for_shell.search(text := wording(node))
    ]
    page.goto(api.url)
    said = page.evaluate("(all) => import('./static/wording.js').then(({ forPage }) => all.map(forPage))", messages)
    assert len(messages) > 40 and [text for text in said if for_shell.search(text)] == []
    assert any(text.endswith("Press Propagate first.") for text in said)

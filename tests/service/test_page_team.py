"""Several people on one corpus, with outages."""

import pytest
from playwright.sync_api import expect

from gssl.errors import DatabaseError
from gssl.store import Connection
from tests import stored as generated
from tests.service.pages import current, given, press, shown, stored, tab, type_class, until, visit


@pytest.fixture
def colours(api, name):
    api.run("/jobs/ingest", {"documents": generated.topical(60)}, corpus=name)
    api.run("/jobs/propagate", corpus=name)
    return name


def listed(page):
    expect(page.locator(".rows li").first).to_be_visible()
    return set(shown(page))


def test_two_people_get_their_own_documents_and_undo_only_their_own_labels(new_page, api, colours):
    a, b = new_page(), new_page()
    for page in (a, b):
        visit(page, api, corpus=colours)
    assert not listed(a) & listed(b)
    press(a, "Your name")
    a.get_by_label("Name", exact=True).fill("A")
    a.keyboard.press("Enter")

    first = current(a)
    visit(b, api, corpus=colours, view="documents", q=first)
    b.locator(f".browsing [data-id={first}] p").click()
    b.route("**/standings?*", lambda route: route.abort())  # so that B does not see it yet
    a.keyboard.press("o")
    until(a, lambda: given(api, colours).get(first))
    b.keyboard.press("Enter")
    expect(b.get_by_role("alert")).to_contain_text(f"A has just labelled {first} “(none)”")
    b.unroute("**/standings?*")
    b.keyboard.press("u")
    expect(b.get_by_text("nothing was undone")).to_be_visible()
    until(b, lambda: shown(a)[first] == shown(b)[first] == stored(api, colours)[first] == ["(none)", "given"])

    a.reload()
    current(a)
    a.keyboard.press("u")
    until(b, lambda: shown(b)[first] == stored(api, colours)[first] and first not in given(api, colours))
    tab(b, "History")
    expect(b.locator("tbody tr").first).to_contain_text("Athe page")


def test_number_keys_keep_their_meaning_in_every_browser(new_page, api, small):
    a, b = new_page(), new_page()
    visit(a, api, corpus=small, view="documents")
    current(a)
    keys = ["1fruit", "2cars", "3zoo"]
    a.locator("[data-id=f2]").click()
    type_class(a, "zoo")
    expect(a.locator(".offered button")).to_have_text(keys)
    a.locator("[data-id=f1]").click()
    a.keyboard.press("2")
    until(a, lambda: "fruit" not in given(api, small).values())
    visit(b, api, corpus=small, view="documents")
    for page in (a, b):
        expect(page.locator(".offered button")).to_have_text(keys)
    api.post("/classes/rename", {"old": "fruit", "new": "zoo"}, corpus=small)
    for page in (a, b):
        expect(page.locator(".offered button")).to_have_text(keys[1:])


@pytest.mark.parametrize("outage", ["offline", "database", "slow"])
def test_labels_wait_in_sight_and_are_saved_later(page, api, colours, outage, monkeypatch):
    if outage == "slow":
        page.route("**/labels?*", lambda route: None)
    visit(page, api, corpus=colours, view="documents", source="predicted")
    ids = [current(page), "d7"]
    with monkeypatch.context() as patch:
        if outage == "offline":
            page.context.set_offline(True)
        elif outage == "database":
            patch.setattr(Connection, "session", lambda _: (_ for _ in ()).throw(DatabaseError("Cannot reach Neo4j.")))
        page.keyboard.type("23")
        expect(page.locator(".banner")).to_contain_text("2 labels waiting")
        expect(page.locator(".rows .waiting")).to_have_count(2)
        expect(page.locator(".totals")).to_contain_text("6 given")
        if outage == "slow":
            page.goto("about:blank")
    assert len(given(api, colours)) == 6
    page.context.set_offline(False)
    page.unroute("**/labels?*")
    if outage == "slow":
        page.goto(api.url)
    until(page, lambda: [given(api, colours).get(key) for key in ids] == ["green", "blue"])
    expect(page.locator(".banner")).to_be_hidden()


def test_a_late_label_follows_its_class_through_a_rename(page, api, small):
    visit(page, api, corpus=small, view="documents", source="none")
    first = current(page)
    page.route("**/labels?*", lambda route: route.abort())
    type_class(page, "fruit")
    api.post("/classes/rename", {"old": "fruit", "new": "food"}, corpus=small)
    api.post("/classes/rename", {"old": "cars", "new": "fruit"}, corpus=small)
    page.unroute("**/labels?*")
    assert until(page, lambda: given(api, small).get(first)) == "food"


def test_an_open_audit_follows_a_rename(page, api, colours):
    api.ask("PUT", "/labels", {"labels": {"d6": "red", "d7": "green", "d9": "blue"}}, corpus=colours)
    visit(page, api, corpus=colours, view="audit")
    assert current(page) == "d9"
    api.post("/classes/rename", {"old": "red", "new": "rust"}, corpus=colours)
    expect(page.locator(".card header")).to_contain_text("rust")
    page.wait_for_timeout(900)  # a key that comes sooner was meant for what the card showed before
    page.keyboard.press("Enter")
    until(page, lambda: given(api, colours)["d9"] == "rust")


def test_ctrl_z_takes_back_a_merge_and_a_seed_word_before_any_label(page, api, small):
    visit(page, api, corpus=small, view="documents", source="none")
    first = current(page)
    type_class(page, "cars")
    visit(page, api, corpus=small, view="words", word="plum")
    press(page, "Tie it to a class")
    type_class(page, "fruit", key=None)
    expect(page.locator(".word")).to_contain_text("seed word")
    tab(page, "Classes")
    page.get_by_role("row", name="cars").get_by_role("button", name="Merge").click()
    type_class(page, "fruit", key=None)
    expect(page.get_by_text("Ctrl+Z undoes that")).to_be_visible()

    page.keyboard.press("Control+z")
    until(page, lambda: given(api, small)[first] == "cars")
    page.keyboard.press("Control+z")
    expect(page.get_by_text("Undid your change to the word “plum”")).to_be_visible()
    assert (api.get("/word", corpus=small, word="plum")["label"], given(api, small)[first]) == (None, "cars")


def test_two_peoples_uploads_of_one_download_both_count(api, colours):
    sheet = api.send("GET", "/download", corpus=colours, sheet=True).content.decode("utf-8-sig").splitlines()
    for person, row in (("A", 7), ("B", 10)):
        edited = [line.replace(",red,", ",gold,", 1) if i == row else line for i, line in enumerate(sheet)]
        api.run("/jobs/upload", data="\n".join(edited).encode(), corpus=colours, filename="sheet.csv", person=person)
    assert [id for id, label in given(api, colours).items() if label == "gold"] == ["d6", "d9"]

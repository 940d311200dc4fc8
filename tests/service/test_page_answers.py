"""A model's answers on the page."""

from playwright.sync_api import expect

from gssl import Corpus
from tests.service.pages import current, given, press, tab, until, visit
from tests.stored import topic_of, topical


def test_an_answer_is_shown_as_the_models_and_a_doubted_one_is_settled(page, api, name, driver):
    rows = topical(40)
    said = {row["text"]: topic_of(number) for number, row in enumerate(rows)} | {rows[30]["text"]: "blue"}

    def teacher(texts, _):
        return [said[text] for text in texts]

    teacher.__name__ = "<b>tiny"
    corpus = Corpus(name, driver)
    corpus.ingest(rows)
    corpus.ask(teacher, 100, embedding=None)

    visit(page, api, corpus=name)
    page.get_by_role("link", name="33 by a model").click()
    expect(page.locator(".rows li")).to_have_count(33)
    expect(page.locator(".card .standing")).to_contain_text("<b>tiny said")
    tab(page, "Audit")
    expect(page.locator(".card .standing")).to_have_text("<b>tiny saidbluebut looks likered")
    assert current(page) == "d30"
    press(page, "Keep")
    until(page, lambda: given(api, name).get("d30") == "blue")

    tab(page, "Check")
    page.get_by_label("Documents to draw").fill("3")
    press(page, "Draw")
    expect(page.locator(".card .standing")).to_have_text("no label")

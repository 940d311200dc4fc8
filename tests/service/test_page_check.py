"""The check, the report and the search for one class, on the page."""

from playwright.sync_api import expect

from tests import stored as generated
from tests.service.pages import current, given, press, tab, until, visit


def label_truly(page, count):
    for _ in range(count):
        page.keyboard.press(str(int(current(page)[1:]) % 3 + 1))


def test_a_check_with_the_predictions_hidden_and_its_report(page, api, name):
    api.run("/jobs/ingest", {"documents": generated.topical(150)}, corpus=name)
    api.run("/jobs/propagate", corpus=name)
    visit(page, api, corpus=name, view="check")
    page.get_by_label("Propagate after").uncheck()
    page.get_by_label("Documents to draw").fill("40")
    press(page, "Draw")
    expect(page.locator(".why")).to_contain_text("The prediction is hidden")
    expect(page.locator(".deck .chip, .text mark, [data-proposed]")).to_have_count(0)
    first = current(page)
    page.keyboard.press("Enter")
    assert current(page) == first
    label_truly(page, 40)
    page.get_by_role("link", name="Open the report").click()

    report = page.get_by_role("article", name="Report")
    expect(report.locator(".tiles")).to_contain_text("40documents checked at random")
    expect(report.locator(".tiles div").first).to_have_css("border-radius", "10px")
    expect(report.get_by_role("img", name="Precision against coverage")).to_be_visible()
    expect(page.locator(".estimate")).to_contain_text("from 40 checked documents")
    expect(page.locator(".sizes .share")).to_have_count(3)
    page.get_by_label("Precision", exact=True).select_option("0.8")
    press(page, "Label only above this cut-off")
    expect(page.get_by_role("button", name="Label all again")).to_be_visible()
    assert api.get("/corpus", corpus=name)["min_precision"] == 0.8
    with page.expect_download() as saving:
        press(page, "Save the report")
    assert "at least 80% of the predictions are right" in saving.value.path().read_text()


def test_finding_one_class(page, api, name):
    api.run("/jobs/ingest", {"documents": generated.topical(90, labelled=1)}, corpus=name)
    visit(page, api, corpus=name)
    tab(page, "Review")
    page.get_by_label("Suggest", exact=True).select_option("red")
    expect(page.locator(".list h2")).to_contain_text("Likeliest first")
    for _ in range(3):
        key = current(page)
        assert int(key[1:]) % 3 == 0
        page.keyboard.press("1")
    until(page, lambda: len(given(api, name)) == 4)
    expect(page.locator(".search")).to_contain_text("4 found in 4 read, of 90")
    expect(page.get_by_role("img", name="Found against read")).to_be_visible()


def test_given_labels_serve_as_the_check(page, api, name):
    api.run("/jobs/ingest", {"documents": generated.topical(600, labelled=40)}, corpus=name)
    visit(page, api, corpus=name, view="check")
    press(page, "My labels are a whole batch, or a random sample")
    press(page, "They are")
    report = page.get_by_role("article", name="Report")
    expect(report.locator(".tiles")).to_contain_text("40labels serve as the check")
    expect(report).to_contain_text("more answers would settle it")
    expect(page.locator(".estimate")).to_contain_text("from 40 given labels")


def test_a_skipped_suggestion_stays_named_in_the_search(page, api, name):
    api.run("/jobs/ingest", {"documents": generated.topical(90, labelled=1)}, corpus=name)
    visit(page, api, corpus=name, find="red")
    skipped = current(page)
    page.keyboard.type("j1")
    expect(page.locator(".search")).to_contain_text(f"Label those 1: {skipped}")
    api.get("/suggest", corpus=name, find="red")
    assert [(row["skipped"], row["suggested"]) for row in api.get("/searches", corpus=name)] == [(1, 1)]

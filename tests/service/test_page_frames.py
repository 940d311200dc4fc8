"""A coder's workbook on the page: load, download, correct, load again, check and report."""

import io

import openpyxl
import pytest
from playwright.sync_api import expect

from tests.frames import CODES, coded, save_rows
from tests.service.pages import choose_file, current, download, given, press, tab, type_class, until


@pytest.mark.parametrize("layout", ["two levels", "ticks"])
def test_a_workbook_comes_back_in_its_own_layout(page, api, tmp_path, layout):
    corpus = tmp_path.name
    truth, rows = coded(layout)
    width = len(truth[0])
    save_rows(path := tmp_path / f"{corpus}.xlsx", rows)
    page.goto(api.url)
    choose_file(page, path, **(dict.fromkeys(CODES, "label") if layout == "ticks" else {}))
    press(page, "Load")
    back = download(page)
    assert [row[:width] for row in back] == truth

    back[30][3:width] = truth[30][3:] = truth[31][3:]
    save_rows(path, back)
    tab(page, "Files")
    choose_file(page, path)
    press(page, "Add to the corpus")
    expect(page.locator(".jobs")).to_contain_text("0 added, 1 changed")
    again = download(page)
    assert (again[0], again[30][: width + 2]) == (back[0], [*truth[30], 1, "given"])

    tab(page, "Check")
    page.get_by_label("Documents to draw").fill("3")
    press(page, "Draw")
    for _ in range(3):
        cells = truth[int(current(page)[1:]) + 1][3:]
        if layout == "ticks":
            for code in (code for code, is_ticked in zip(CODES, cells, strict=True) if is_ticked):
                press(page, code)
            page.keyboard.press("Enter")
            continue
        page.keyboard.press("n")
        grouped = ["Site", "Food", "Site > Other", "Staff", "Manner", "Staff > Other", "(none)"]
        expect(page.get_by_role("listbox").get_by_role("option")).to_have_text(grouped)
        type_class(page, " > ".join(cells) if cells[1] == "Other" else cells[1], key=None)
    until(page, lambda: len(given(api, corpus)) == 22)
    page.get_by_role("link", name="Open the report").click()
    page.get_by_label("Split by").select_option("@ward")
    expect(page.get_by_role("img", name="The shares in each group")).to_have_count(1 if layout == "ticks" else 2)
    with page.expect_download() as saving:
        press(page, "Save for Excel")
    sheets = openpyxl.load_workbook(io.BytesIO(saving.value.path().read_bytes())).sheetnames
    assert sheets[-1] == ("Shares by @ward" if layout == "ticks" else "Sub-themes by @ward")

    if layout == "two levels":
        tab(page, "Classes")
        page.get_by_role("row", name="Food", exact=True).get_by_role("button", name="Theme").click()
        page.get_by_role("dialog").locator("input").fill("Meals")
        page.keyboard.press("Enter")
        expect(page.get_by_role("row", name="Meals", exact=True)).to_be_visible()
        assert api.get("/documents", corpus=corpus, label="Meals")["total"] in (30, 31)

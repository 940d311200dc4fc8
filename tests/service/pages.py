"""Driving the page as a person does."""

import csv
import io
import re
from urllib.parse import urlencode

import openpyxl
from playwright.sync_api import expect

PATIENCE_MS = 60_000
expect.set_options(timeout=PATIENCE_MS)


def watched(page, faults):
    """Notes an error in a script, anything that the policy blocks, and a request to another host."""
    page.set_default_timeout(PATIENCE_MS)
    page.on("pageerror", lambda error: faults.append(error.stack))
    page.on("console", lambda said: re.search("Content.Security|Trusted", said.text) and faults.append(said.text))
    page.on(
        "request", lambda sent: re.match(r"(blob:)?http://127\.0\.0\.1:|data:", sent.url) or faults.append(sent.url)
    )
    page.on("dialog", lambda dialog: dialog.accept())
    return page


def visit(page, api, **place):
    page.goto(f"{api.url}/#{urlencode(place)}")


def current(page):
    return page.locator(".card .id").text_content()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def tab(page, name):
    page.get_by_role("navigation").get_by_role("link", name=name).click()


def given(api, corpus):
    return {row["id"]: row["label"] for row in api.get("/predictions", corpus=corpus, source="given")["items"]}


def type_class(page, label, key="n"):
    if key:
        page.keyboard.press(key)
    page.get_by_role("combobox", name="Class", exact=True).and_(page.locator("input")).fill(label)
    page.keyboard.press("Enter")


def shown(page):
    """Each listed document's label and its source, or None while it is not saved."""
    return page.evaluate(
        """Object.fromEntries([...document.querySelectorAll(".rows li")].map((row) => [row.dataset.id,
            row.querySelector(".waiting") ? null
            : [row.querySelector(".chip")?.textContent ?? null, row.querySelector("[data-source]").dataset.source]]))"""
    )


def stored(api, corpus):
    return {row["id"]: [row["label"], row["source"]] for row in api.get("/predictions", corpus=corpus)["items"]}


def until(page, look):
    """The page's own handlers run only while Playwright waits."""
    for _ in range(PATIENCE_MS // 100):
        if answer := look():
            return answer
        page.wait_for_timeout(100)
    raise AssertionError("waited in vain")


def download(page):
    """The rows of the sheet, with its header first."""
    press(page, "Download")
    expect(page.get_by_role("dialog")).to_contain_text("without a label")
    with page.expect_download() as saving:
        press(page, "Save")
    data = saving.value.path().read_bytes()
    if saving.value.suggested_filename.endswith(".xlsx"):
        return [list(row) for row in openpyxl.load_workbook(io.BytesIO(data)).active.values]
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"))))


def choose_file(page, path, **roles):
    page.get_by_label("File", exact=True).set_input_files(path)
    expect(page.locator(".preview")).to_be_visible()
    for column, role in roles.items():
        page.get_by_label(f"Use of {column}").select_option(role)

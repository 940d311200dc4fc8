"""The main path in a second engine."""

import shutil
import socket

import openpyxl
import pytest
from marionette_driver import By, Wait, errors
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette

from tests.browsers import missing_browser
from tests.cli.test_round_trip import HEADER, save, tickets
from tests.service.pages import given
from tests.stored import topic_of


@pytest.fixture
def firefox(tmp_path):
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        missing_browser("needs Firefox on the PATH")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    saving = {"browser.download.folderList": 2, "browser.download.dir": str(tmp_path)}
    saving["browser.download.alwaysOpenPanel"] = False
    browser = Marionette(port=port, bin=program, headless=True, prefs=saving, gecko_log=str(tmp_path / "log"))
    browser.start_session()
    browser.set_window_rect(width=1280, height=900)
    yield browser
    browser.cleanup()


def test_from_a_workbook_to_its_labelled_download(firefox, api, tmp_path):
    def until(look):
        passing = (errors.NoSuchElementException, errors.StaleElementException)
        return Wait(firefox, 60, ignored_exceptions=passing).until(lambda _: look())

    def find(selector):
        return until(lambda: firefox.find_element(By.CSS_SELECTOR, selector))

    def press(name):
        until(lambda: firefox.find_element(By.XPATH, f"//button[not(@disabled)][text()='{name}']")).click()

    def type_keys(keys):
        firefox.actions.sequence("key", "keyboard").send_keys(keys).perform()

    corpus, rows = tmp_path.name, [[*row[:5], None] for row in tickets(60)]
    save(path := str(tmp_path / f"{corpus}.xlsx"), [HEADER, *rows])
    firefox.navigate(f"{api.url}/#token={api.token}")
    find("[type=file]").send_keys(path)
    find(".preview tbody")
    press("Load")

    classes, labelled = [], {}
    while len(labelled) < 12:
        key = until(lambda: find(".card .id").text not in labelled and find(".card .id").text)
        label = labelled[key] = topic_of(int(key) - 1000)
        if label not in classes:
            classes.append(label)
            type_keys(f"n{label}{Keys.ENTER}")
            until(lambda: len(firefox.find_elements(By.CSS_SELECTOR, ".offered kbd")) == len(classes))
        else:
            type_keys(str(classes.index(label) + 1))
    type_keys("u")
    labelled.popitem()
    until(lambda: given(api, corpus) == labelled)
    find(".text mark")

    press("Download")
    press("Save")
    saved = tmp_path / f"{corpus}-labelled.xlsx"
    until(lambda: saved.exists() and saved.stat().st_size and not list(tmp_path.glob("*.part")))
    _, *back = openpyxl.load_workbook(saved).active.values
    assert [list(row[:5]) for row in back] == [row[:5] for row in rows]
    assert {str(row[0]): row[5] for row in back if row[7] == "given"} == labelled
    assert sum(row[5] == topic_of(row[0] - 1000) for row in back) > 50

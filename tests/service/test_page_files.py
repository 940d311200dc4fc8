"""The user's sheet, to the page and back."""

import io
import re
import zipfile

from playwright.sync_api import expect
from scipy import sparse

from gssl.store import Connection
from gssl.store.access import writing
from tests.cli.test_round_trip import HEADER, save, tickets
from tests.service.pages import choose_file, download, given, press, tab, type_class, until, visit


def add(page, path, *ticks):
    tab(page, "Files")
    choose_file(page, path)
    for name in ticks:
        page.get_by_label(name).check()
    press(page, "Add to the corpus")


def test_two_weeks_on_the_page_alone(page, api, tmp_path):
    corpus, first = tmp_path.name, tickets(90)
    save(path := str(tmp_path / f"{corpus}.xlsx"), [["Tickets, January"], [], HEADER, *first])
    page.goto(api.url)
    choose_file(page, path, Subject="text")
    expect(page.locator(".preview tbody tr").first).to_contain_text("Zoë 0")
    assert [page.get_by_label(f"Use of {name}").input_value() for name in HEADER] == [
        "id",
        "",
        "",
        "text",
        "text",
        "label",
    ]
    press(page, "Load")
    expect(page.locator(".cells")).to_contain_text("CustomerZoë")

    header, *rows = download(page)
    assert header == [*HEADER, "confidence", "source", "best_guess"]
    assert [[(cell, type(cell)) for cell in row[:5]] for row in rows] == [
        [(cell, type(cell)) for cell in row[:5]] for row in first
    ]
    users = {str(row[0]): row[5] for row in first[:9]}
    for row in rows[20:25]:
        row[5] = users[str(row[0])] = "green" if row[8] == "red" else "red"
    save(path, [header, *rows[:60], *rows[63:], *tickets(12, first=90, seed=1)])
    add(page, path)
    expect(page.locator(".jobs")).to_contain_text("12 added, 5 changed, 82 unchanged")
    expect(page.locator(".jobs")).to_contain_text(
        re.compile("3 documents that are not in this file.*“Delete the documents")
    )
    expect(page.locator(".preview")).to_be_hidden()
    add(page, path, "Delete the documents that are not in this file")
    expect(page.locator(".jobs")).to_contain_text("Removed the 3 documents")

    tab(page, "Classes")
    page.get_by_role("row", name="red", exact=True).get_by_role("button", name="Rename").click()
    page.get_by_label("New name").fill("Billing")
    page.keyboard.press("Enter")
    page.get_by_role("row", name="blue", exact=True).wait_for()
    expect(page.get_by_role("row", name="Billing")).to_be_visible()
    page.get_by_role("row", name="blue", exact=True).get_by_role("button", name="Merge").click()
    type_class(page, "green", key=None)
    expect(page.locator("tbody tr")).to_have_count(2)
    tab(page, "History")
    for number, change in enumerate(["Merged 'blue' into 'green'", "Renamed 'red' to 'Billing'"]):
        row = page.locator("tbody tr").nth(number)
        expect(row).to_contain_text(change)
        row.get_by_role("button", name="Undo").click()
        press(page, "Undo it")
        expect(row).to_contain_text("undone")
    assert given(api, corpus) == users
    assert len(download(page)) == 100

    tab(page, "Documents")
    page.get_by_label("Source").select_option("predicted")
    page.get_by_label("Column").select_option("Customer")
    page.get_by_label("Value").fill("zoë 3")
    page.keyboard.press("Enter")
    theirs = {str(1000 + n) for n in range(102) if n % 7 == 3} - {*users, "1060", "1061", "1062"}
    expect(page.locator(".rows li")).to_have_count(len(theirs))
    page.get_by_label("All listed").check()
    press(page, f"Label {len(theirs)} documents")
    type_class(page, "key account", key=None)
    until(page, lambda: given(api, corpus) == users | dict.fromkeys(theirs, "key account"))
    page.keyboard.press("u")
    until(page, lambda: given(api, corpus) == users)


def test_a_refusal_stays_in_sight_and_its_upload_is_deleted_only_on_request(page, api, small, tmp_path):
    save(path := str(tmp_path / "other.csv"), [["id", "text"], ["f1", "Something else entirely"]])
    visit(page, api, corpus=small)
    add(page, path)
    tab(page, "Review")
    page.reload()
    expect(page.locator(".banner")).to_contain_text(
        "set “Other texts under known ids” to “Replace, and drop their labels”"
    )
    press(page, "Dismiss")
    tab(page, "Files")
    expect(page.locator(".jobs")).to_contain_text("unrelated")
    for answer, jobs in (("Keep it", 2), ("Delete it", 1)):
        press(page, "Delete")
        press(page, answer)
        expect(page.locator(".jobs li")).to_have_count(jobs)


def test_a_file_without_a_header_in_another_encoding(page, api, tmp_path):
    (path := tmp_path / f"{tmp_path.name}.tsv").write_bytes(
        "my café order is late\tdelivery\nwrong invoice\t\nlost\t\n".encode("cp1252")
    )
    page.goto(api.url)
    page.get_by_label("File", exact=True).set_input_files(path)
    expect(page.get_by_role("alert")).to_contain_text("under “Encoding”")
    page.get_by_label("Encoding").select_option("cp1252")
    expect(page.get_by_label("The first row is a document")).to_be_checked()
    page.get_by_label("Use of column 2").select_option("label")
    press(page, "Load")
    expect(page.locator(".totals")).to_contain_text("1 given")
    assert api.get("/corpus", corpus=tmp_path.name)["documents"] == 3


def test_an_upload_asks_again_for_a_token_that_has_expired(page, serve, tmp_path):
    save(path := str(tmp_path / f"{tmp_path.name}.csv"), [["text"], ["cat"], ["dog"]])
    with serve(token=(token := "a-token-for-these-tests")) as guarded:
        page.goto(guarded.url)
        page.get_by_label("Token", exact=True).fill(token)
        page.keyboard.press("Enter")
        choose_file(page, path)
        page.evaluate("localStorage.setItem('token', 'the one before')")
        press(page, "Load")
        page.get_by_label("Token", exact=True).fill(token)
        page.keyboard.press("Enter")
        expect(page.locator(".card")).to_be_visible()
        page.goto("about:blank")


def test_jobs_that_never_began_go_on_in_the_next_service(page, api, serve, driver, small):
    with writing(Connection(driver), small), serve() as stopping:
        stopping.reach(stopping.post("/jobs/rebuild", corpus=small), state="running")
        for number in range(5):
            stopping.post("/jobs/ingest", {"documents": [{"id": f"n{number}", "text": "more"}]}, corpus=small)
        stopping.post("/jobs/drop", corpus=small)
    api.until(lambda: [job["parked"] is not None for job in api.get("/jobs", corpus=small)] == [True] * 6 + [False] * 2)
    api.ask("PUT", "/labels", {"labels": {"f2": "fruit"}}, corpus=small)
    with serve() as later:
        visit(page, later, corpus=small, view="files")
        expect(page.locator(".jobs .state")).to_have_text(
            ["interrupted", *["succeeded"] * 5, "interrupted", "succeeded"]
        )
        page.goto("about:blank")
    assert list(api.labels(small))[-5:] == [f"n{number}" for number in range(5)]


def test_the_neighbours_are_stored_and_come_with_the_matrices(page, api, small):
    api.run("/jobs/propagate", corpus=small)
    visit(page, api, corpus=small)
    tab(page, "Files")
    page.get_by_label("Store each document's nearest ones in Neo4j").check()
    until(page, lambda: api.get("/corpus", corpus=small)["stores_neighbours"])
    with page.expect_download() as downloading:
        press(page, "Download the matrices")
    with zipfile.ZipFile(downloading.value.path()) as archive:
        documents = archive.read("documents.csv").decode().splitlines()[1:]
        neighbours = sparse.load_npz(io.BytesIO(archive.read("similar_to.npz")))
        assert {"DD.npz", "DF.npz", "FF.npz", "probability.npz"} < set(archive.namelist())
    assert neighbours.nnz and neighbours.shape == (len(documents), len(documents))

from playwright.sync_api import expect

from tests.service.pages import choose_file, current, download, given, press, tab, type_class, until, visit
from tests.stored import tagged

TEXTS, TRUTH = zip(*tagged(120), strict=True)


def test_tagging_by_keyboard(page, api, tmp_path):
    corpus, cells = tmp_path.name, [";".join(tags) for tags in TRUTH[:16]] + [""] * 104
    lines = (f"d{i},{text},{cell}" for i, (text, cell) in enumerate(zip(TEXTS, cells, strict=True)))
    (file := tmp_path / f"{corpus}.csv").write_text("\n".join(["id,text,label", *lines]))
    page.goto(api.url)
    choose_file(page, file)
    press(page, "Load")
    expect(page.get_by_role("alert")).to_contain_text("set “Several labels” to “Separated by ;”")
    page.get_by_label("Several labels").select_option(";")
    press(page, "Load")
    until(
        page,
        lambda: api.get("/corpus", corpus=corpus)["predicted"] if api.send("GET", "/corpus", corpus=corpus).ok else 0,
    )
    visit(page, api, corpus=corpus, view="documents", source="predicted", label="red")
    expect(page.locator(".card [data-proposed]").first).to_be_visible()

    keys = {tag: str(place) for place, tag in enumerate(api.get("/corpus", corpus=corpus)["class_order"], 1)}
    expected, pressed = given(api, corpus), page.locator(".card [aria-pressed=true] bdi")
    assert current(page) == "d20"
    page.keyboard.press("Enter")
    expect(page.locator(".card .id")).to_have_text("d21")
    page.keyboard.press(keys["green"])
    page.keyboard.press(keys["blue"])
    type_class(page, "<b>urgent;</b>")
    expect(pressed).to_have_text(["green", "red", "<b>urgent;</b>"])
    page.keyboard.press("Enter")
    page.keyboard.press("o")
    page.keyboard.press(keys["red"])
    page.keyboard.press("u")
    expected |= {"d20": ["red"], "d21": ["<b>urgent;</b>", "green", "red"], "d22": []}
    until(page, lambda: given(api, corpus) == expected)
    expect(page.locator(".why h3 .chip")).to_have_count(3)

    tab(page, "Classes")
    page.get_by_label("may have several").click()
    expect(page.get_by_role("alert")).to_contain_text("have several labels")
    header, *rows = download(page)
    assert [rows[i][header.index("label")] for i in (21, 22, 27)] == [
        "<b>urgent;</b>;green;red",
        "(none)",
        "blue;green",
    ]


def test_the_tenth_documents_tags_are_answered_before_the_predictions_are_stored(page, api, name):
    documents = [{"id": f"d{i}", "text": text, "label": TRUTH[i] if i < 4 else None} for i, text in enumerate(TEXTS)]
    api.run("/jobs/ingest", {"documents": documents}, corpus=name)
    api.run("/jobs/propagate", corpus=name)
    api.ask("PUT", "/labels", {"labels": {f"d{i}": TRUTH[i] for i in range(4, 13)}}, corpus=name)
    held = []
    page.route("**/jobs/propagate*", lambda route: held.append(route))
    visit(page, api, corpus=name)
    assert current(page) not in given(api, name)
    type_class(page, "urgent")
    until(page, lambda: held)

    def predicted():
        rows = api.get("/predictions", corpus=name, source="predicted", limit=len(TEXTS))["items"]
        return {row["id"]: frozenset(row["label"]) for row in rows}

    foreseen = {
        row.get_attribute("data-id"): frozenset(row.locator(".chip").all_text_contents())
        for row in page.locator(".rows li:has(.chips[data-source=predicted])").all()
    }
    assert any(len(tags) > 1 for tags in foreseen.values()) and not foreseen.items() <= predicted().items()
    held[0].continue_()
    until(page, lambda: [job["state"] for job in api.get("/jobs", corpus=name)] == ["succeeded"] * 3)
    assert foreseen.items() <= predicted().items()


def test_classes_are_described_and_documents_open_from_the_map(page, api, name):
    texts = [text for text, tags in tagged(240) if len(tags) == 1]
    api.run("/jobs/ingest", {"documents": [{"id": f"d{i}", "text": text} for i, text in enumerate(texts)]}, corpus=name)
    visit(page, api, corpus=name, view="map")
    dots, legend = page.locator(".plane circle"), page.get_by_label("Legend").get_by_role("button")
    expect(dots).to_have_count(90)
    expect(legend).to_have_count(len(api.get("/discover", corpus=name)))

    tab(page, "Classes")
    for colour in ("red", "green", "blue"):
        page.get_by_label("New class").fill(colour.upper())
        page.get_by_label("Description").fill(f"{colour}0 and {colour}1")
        page.keyboard.press("Enter")
        expect(page.get_by_role("row", name=colour.upper(), exact=True)).to_contain_text(f"{colour}0 and")
        expect(page.get_by_label("New class")).to_have_value("")
    page.get_by_role("button", name="Propagate").click()
    expect(page.locator(".totals")).to_contain_text("90 predicted")
    tab(page, "Map")
    expect(legend).to_have_count(3)
    legend.filter(has_text="RED").click()
    expect(page.locator(".plane circle:not([data-faded])")).to_have_count(30)
    box = page.locator(".plane [data-id=d5]").bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    expect(page.locator(".rows li")).to_have_count(20)
    expect(page.locator(".card .text")).to_contain_text("red")
    page.keyboard.press("Enter")
    until(page, lambda: list(given(api, name).values()) == ["RED"])

import csv
from collections import Counter

from playwright.sync_api import expect

from tests.service.pages import choose_file, download, given, press, tab, type_class, until


def test_from_a_file_without_labels_to_a_labelled_one_by_naming_groups(page, api, examples, tmp_path):
    corpus = tmp_path.name
    with (file := tmp_path / f"{corpus}.csv").open("w", encoding="utf-8", newline="") as out:
        csv.writer(out).writerows([("id", "text"), *((key, row["text"]) for key, row in examples.items())])
    page.goto(api.url)
    choose_file(page, file)
    press(page, "Load")
    expect(page.locator(".card")).to_be_visible()
    tab(page, "Groups")

    groups, expected = api.get("/discover", corpus=corpus), {}
    listed, documents = (
        page.get_by_role("region", name=name, exact=True).locator("li:not([role=option])")
        for name in ("Groups", "Group")
    )
    expect(listed).to_have_count(len(groups))
    for place, group in enumerate(groups):
        expect(documents).to_have_text(group["texts"])
        name = Counter(examples[key]["truth"] for key in group["ids"]).most_common(1)[0][0]
        for key in group["ids"]:
            if examples[key]["truth"] == name and key != group["ids"][-1]:
                expected[key] = name
            else:
                page.locator(f"[data-id={key}] input").click()
        type_class(page, name)
        expect(listed.nth(place).locator(".chip")).to_have_text(name)
        until(page, lambda: given(api, corpus) == expected)
    assert len(expected) < sum(len(group["ids"]) for group in groups)

    header, *rows = download(page)
    assert given(api, corpus) == expected
    right = [row[header.index("label")] == examples[row[0]]["truth"] for row in rows if row[0] not in expected]
    assert sum(right) > 0.7 * len(right) > 50

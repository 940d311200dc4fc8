"""Two people do whatever the page offers, in a seeded order and through outages."""

import json
import random
from collections import Counter

from gssl import Corpus
from gssl.store.ledger import Ledger
from tests import stored as generated
from tests.service.pages import current, given, shown, stored, tab, type_class, until, visit

# What is on the screen as a key goes down: the document, the label that it shows, and the class that has this key.
NOTE_THE_CARD = """addEventListener("keydown", ({ key }) => {
    const card = document.querySelector(".card");
    const buttons = [...(card?.querySelectorAll(".offered button") ?? [])];
    window.seen = card && {
        id: card.querySelector(".id").textContent,
        given: card.querySelector("header [data-source=given]")?.textContent ?? null,
        label: key === "x" ? "" : buttons.find((each) => each.querySelector("kbd")?.textContent === key)?.title,
    };
}, { capture: true, once: true })"""
NOTE_THE_GROUP = """(label) => addEventListener("keydown", () => {
    window.seen = [...document.querySelectorAll(".groups [data-id]")].map((row) => ({
        id: row.dataset.id,
        given: row.querySelector(".chip")?.textContent ?? null,
        label: row.querySelector("input").checked ? label : "",
    }));
}, { capture: true, once: true })"""
ACTIONS = {
    "label": 9,
    "undo": 3,
    "reload": 1,
    "go_offline": 1.5,
    "go_deaf": 1,
    "wait": 2,
    "rename": 1.2,
    "merge": 0.5,
    "name_a_group": 1.5,
    "answer": 3,
}


class Person:
    """One browser, with a record of what its user meant to do."""

    def __init__(self, who, page, api, corpus, chance):
        self.who = who
        self.page = page
        self.chance = chance
        self.is_offline = False
        self.is_deaf = False  # the service gets each change, but its answer is lost
        self.meant = []  # each a document's id, the given label that the screen showed, and the new one
        self.refused = 0
        self.done = Counter()
        page.add_init_script(f"location.host && localStorage.setItem('name', '\"{who}\"')")
        page.route(lambda url: "/labels?" in url or "/undo?" in url, self._deliver)
        visit(page, api, corpus=corpus, view="documents")
        page.get_by_label("Propagate after").uncheck()
        current(page)

    def _deliver(self, route):
        if self.is_offline:
            return route.abort()
        response = route.fetch()
        self.refused += len(response.json().get("conflicts", []))
        return route.abort() if self.is_deaf else route.fulfill(response=response)

    def _press_on_the_card(self, key):
        self.page.evaluate(NOTE_THE_CARD)
        self.page.keyboard.press(key)
        if seen := self.page.evaluate("seen"):
            self.meant.append(seen)

    def reconnect(self):
        self.is_offline = self.is_deaf = False
        self.page.context.set_offline(False)

    def has_saved(self):
        return not self.page.evaluate("Object.keys(localStorage).some((item) => item.startsWith('outbox'))")

    def _open(self, view):
        self.reconnect()
        until(self.page, self.has_saved)
        tab(self.page, view)

    def _return(self):
        tab(self.page, "Documents")
        self.page.locator(".browsing .rows li").first.wait_for()

    def label(self, number=None, key=None):
        self.page.locator(f"[data-id=d{number or self.chance.randrange(2, 7)}] p").click()
        self._press_on_the_card(key or self.chance.choice("123x"))

    def undo(self):
        self.page.keyboard.press("u")

    def reload(self):
        if not self.is_offline:
            self.page.reload()
            current(self.page)

    def go_offline(self):
        self.is_offline = not self.is_offline
        self.page.context.set_offline(self.is_offline)

    def go_deaf(self):
        self.is_deaf = not self.is_deaf

    def wait(self):
        self.page.wait_for_timeout(500)

    def _change_a_class(self, action, type_name):
        self._open("Classes")
        self.page.reload()  # so that the row is of a class that still has that name
        self.page.get_by_role("button", name=action).first.wait_for()
        names = [row.get_attribute("aria-label") for row in self.page.locator("tbody tr").all()]
        if action == "Rename" or len(names) > 2:
            one, other = self.chance.sample(names, 2)
            self.page.get_by_role("row", name=one, exact=True).get_by_role("button", name=action).click()
            type_name(other)
            self.page.get_by_text("Ctrl+Z undoes that").wait_for()
        self._return()

    def rename(self):
        def type_name(_):
            self.page.get_by_label("New name").fill(f"{self.who}{self.done['rename']}")
            self.page.keyboard.press("Enter")

        self._change_a_class("Rename", type_name)

    def merge(self):
        self._change_a_class("Merge", lambda other: type_class(self.page, other, key=None))

    def name_a_group(self):
        self._open("Groups")
        self.page.locator(".naming button, .empty button").first.wait_for()
        rows = self.page.locator(".groups [data-id]")
        if rows.count():
            label = f"group {self.who} {self.done['name_a_group']}"
            if boxes := rows.locator("input:enabled").all():
                self.chance.choice(boxes).dispatch_event("click")
            self.page.keyboard.press("n")
            self.page.keyboard.type(label)
            self.page.keyboard.down("Shift")
            self.page.evaluate(NOTE_THE_GROUP, label)
            self.page.keyboard.press("Enter")
            self.page.keyboard.up("Shift")
            self.meant += self.page.evaluate("seen")
        self._return()

    def answer(self):
        self._open("Check")
        self.page.locator(".card, .empty h2").first.wait_for()
        for _ in range(2):
            self._press_on_the_card(self.chance.choice("123"))
        self._return()


def test_two_people_at_random_end_with_the_databases_labels_and_lose_none(new_page, api, driver, name):
    """A replaced label must have been on the screen of whoever replaced it, and only its giver may undo it."""
    chance = random.Random(0)
    documents = generated.topical(48, labelled=2)
    documents[2]["label"] = "gold"
    api.run("/jobs/ingest", {"documents": documents}, corpus=name)
    api.run("/jobs/propagate", corpus=name)
    api.post("/check", {"size": 20}, corpus=name)
    people = {who: Person(who, new_page(), api, name, chance) for who in "AB"}
    for person, key in zip(people.values(), "12", strict=True):  # so that there is at least one clash
        person.go_offline()
        person.label(5, key)
    actions = [*ACTIONS, *chance.choices(list(ACTIONS), list(ACTIONS.values()), k=45)]
    chance.shuffle(actions)
    for action in actions:
        person = people[chance.choice("AB")]
        getattr(person, action)()
        person.done[action] += 1
    for person in people.values():
        person.reconnect()

    def is_settled():
        has_saved = all(person.has_saved() for person in people.values())
        return has_saved and shown(people["A"].page) == shown(people["B"].page) == stored(api, name)

    until(people["A"].page, is_settled)
    corpus = Corpus(name, driver)
    query = "MATCH (c:GsslChange {corpus: $corpus}) WHERE c.origin = 'page' RETURN c {.*} AS c ORDER BY c.number"
    changes = [row["c"] for row in corpus.query(query)]
    assert len(changes) > 8 and len({change["key"] for change in changes}) == len(changes)
    assert {"rename", "merge"} <= {change["action"] for change in changes}
    assert any(person.refused for person in people.values())

    classes = Ledger.read(corpus.reader()).classes

    def is_shown_as(ids, label):
        return classes.may_have_shown(tuple(ids), (label,)) if ids and label else not ids and not label

    last = {}
    for change in changes:
        entries = json.loads(change.get("entries", "[]"))
        for key, (_, before, after) in zip(change.get("keys", []), entries, strict=True):
            screens = [seen for seen in people[change["who"]].meant if seen["id"] == key]
            screens = [seen for seen in screens if is_shown_as(after, seen["label"])]
            assert any(is_shown_as(before, seen["given"]) for seen in screens) if before else screens, change
            if "undone" not in change:
                last[key] = "".join(classes.shown(after))
    for who, person in people.items():
        assert sum("undone" in change for change in changes if change["who"] == who) <= person.done["undo"]
    # Each document has the label of the last change that stands, unless a later change kept an undo from it.
    assert {key: given(api, name).get(key, "") for key in last} == last

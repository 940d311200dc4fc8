// The subjects that no class accounts for. Naming one labels those of its typical documents that are shown and ticked.

import { button, changes, empty, failure, fill, h, waiting } from "../dom.js";
import { picker } from "../picker.js";
import { partsOf } from "../tags.js";
import { count, number } from "../wording.js";

const remembered = new WeakMap(); // so that the groups outlive a visit to another view

export function groups(workspace, _place, signal) {
  const element = h("div.groups");
  const [list, detail] = [h("ul.scroll"), h("section.panel.stack", { "aria-label": "Group" })];
  let kept = remembered.get(workspace); // {found, at, unticked}
  let isNaming = false;
  const givenTo = (id) => workspace.standings.of(id).given ?? null;
  const namesOf = ({ ids }) => [...new Set(ids.map(givenTo).flatMap(partsOf))];

  async function load() {
    kept = null;
    fill(element, waiting("Looking for groups of like documents"));
    try {
      await workspace.saved();
      const found = await workspace.get("discover");
      await workspace.standings.watch("groups", found.flatMap(({ ids }) => ids));
      remembered.set(workspace, (kept = { found, at: 0, unticked: new Set() }));
      show();
    } catch (error) {
      fill(element, failure(error, load));
    }
  }

  function show() {
    const again = button("Look again", load, { title: "Among what the classes leave now" });
    if (!kept.found.length) return fill(element, empty("No group is left", "The classes account for the documents, or those share too few words.", again));
    fill(element, h("section.panel.stack", { "aria-label": "Groups" }, h("header", h("h2", count(kept.found.length, "group")), again), list), detail);
    open(kept.at);
  }

  function drawList() {
    const top = list.scrollTop;
    fill(list, kept.found.map((group, i) => h("li", { "aria-current": i === kept.at && "true", onclick: () => open(i) },
      h("span.muted", number(group.size)), h("bdi", group.words.join(", ")), namesOf(group).map((name) => workspace.classes.chip(name)))));
    list.scrollTop = top;
  }

  function open(at) {
    kept.at = Math.max(0, Math.min(kept.found.length - 1, at));
    const { size, words, ids, texts } = kept.found[kept.at];
    const row = (id, i) => h("li", { "data-id": id }, h("label.inline",
      h("input", { type: "checkbox", checked: !kept.unticked.has(id), onchange: ({ target }) => kept.unticked[target.checked ? "delete" : "add"](id) }),
      h("span", { dir: "auto", title: texts[i] }, texts[i])), workspace.classes.areTags && workspace.classes.chip(workspace.standings.of(id).label));
    fill(detail, h("h2", { dir: "auto" }, words.join(", ")),
      h("p.muted", `About ${count(size, "document")}. Untick those below that do not fit: only the ticked ones get the name.`),
      h("div.scroll", h("ul", ids.map(row)), h("div.naming"))); // the way to the name leads past every document
    offerNaming();
    drawList();
    list.children[kept.at].scrollIntoView({ block: "nearest" });
  }

  function offerNaming() {
    isNaming = false;
    fill(detail.querySelector(".naming"), h("div.buttons",
      button("Name it, or add it to a class", pick, { key: "N", class: "primary" }), button("Next group", () => open(kept.at + 1), { key: "J" })));
  }

  function pick() {
    isNaming = true;
    fill(detail.querySelector(".naming"), picker(workspace.classes, (label) => (label === null ? offerNaming() : name(label))));
  }

  /** A label that this view has not shown is never replaced. */
  function name(label) {
    const ticked = kept.found[kept.at].ids.filter((id) => !kept.unticked.has(id));
    workspace.labelling.add(ticked.map((id) => [id, givenTo(id)]), label);
    open(kept.at + 1);
  }

  function onKey(key) {
    const step = { j: 1, ArrowRight: 1, k: -1, ArrowLeft: -1 }[key];
    if (!kept?.found.length || isNaming || !(step || key === "n")) return false;
    step ? open(kept.at + step) : pick();
    return true;
  }

  const namesChanged = changes();
  const redraw = () => kept && namesChanged([kept.found.map(namesOf), workspace.classes.names]) && drawList();
  ["labels", "overview"].forEach((type) => workspace.on(type, redraw, signal));
  kept ? queueMicrotask(show) : load();
  return { element, onKey };
}

// The subjects that no class accounts for. Naming one labels those of its typical documents that are shown and ticked.

import { button, changes, empty, failure, fill, h, waiting } from "../dom.js";
import { picker } from "../picker.js";
import { partsOf, withTag } from "../tags.js";
import { count, number } from "../wording.js";

const remembered = new WeakMap(); // so that the groups outlive a visit to another view

export function groups(workspace, _place, signal) {
  const element = h("div.groups");
  const [list, detail] = [h("ul.scroll"), h("section.panel.stack", { "aria-label": "Group" })];
  let kept = remembered.get(workspace); // {found, at, unticked, named}
  let isNaming = false;
  const givenTo = (id) => workspace.standings.of(id).given ?? null;
  const namesOf = ({ ids }) => [...new Set(ids.map(givenTo).flatMap(partsOf))];

  /** Whether the document still has a label that it got here. `named` has those, and the one that it had `before`. */
  function isNamedHere(id) {
    const given = givenTo(id);
    const isShown = ({ label, classes }) => workspace.classes.renamed(label, classes) === given;
    return given !== null && Boolean(kept.named.get(id)?.labels.some(isShown));
  }

  /** A label from anywhere else stays. A tag can be added to it. */
  const isFree = (id) => workspace.classes.areTags || givenTo(id) === null || isNamedHere(id);
  const isTicked = (id) => isFree(id) && !kept.unticked.has(id);

  async function load() {
    kept = null;
    fill(element, waiting("Looking for groups of like documents"));
    try {
      await workspace.saved();
      const found = await workspace.get("discover");
      await workspace.standings.watch("groups", found.flatMap(({ ids }) => ids));
      remembered.set(workspace, (kept = { found, at: 0, unticked: new Set(), named: new Map() }));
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
    const row = (id, i) => h("li", { "data-id": id },
      h("label.inline",
        h("input", { type: "checkbox", onchange: ({ target }) => kept.unticked[target.checked ? "delete" : "add"](id) }),
        h("span", { dir: "auto", title: texts[i] }, texts[i])),
      h("span.standing"));
    fill(detail, h("h2", { dir: "auto" }, words.join(", ")),
      h("p.muted", `About ${count(size, "document")}. Untick those below that do not fit: only the ticked ones get the name.`),
      h("div.scroll", h("ul", ids.map(row)), h("div.naming"))); // the way to the name leads past every document
    drawLabels();
    offerNaming();
    drawList();
    list.children[kept.at].scrollIntoView({ block: "nearest" });
  }

  /** In place, so that an open picker stays. With tags, the predicted ones show too, since naming makes them given. */
  function drawLabels() {
    for (const row of detail.querySelectorAll("[data-id]")) {
      const { id } = row.dataset;
      const { label, given, source } = workspace.standings.of(id);
      const shown = workspace.classes.areTags ? label : given;
      Object.assign(row.querySelector("input"), { checked: isTicked(id), disabled: !isFree(id) });
      fill(row.lastChild, shown && h("span.chips", { "data-source": source }, workspace.classes.chip(shown)),
        !isFree(id) && h("span.muted", "keeps this label"));
    }
  }

  function offerNaming() {
    isNaming = false;
    fill(detail.querySelector(".naming"), h("div.buttons",
      button("Name it, or add it to a class", pick, { key: "N", class: "primary" }), button("Next group", () => open(kept.at + 1), { key: "J" })));
  }

  function pick() {
    isNaming = true;
    const does = (label) => `gives “${label}” to the ticked documents`;
    fill(detail.querySelector(".naming"), picker(workspace.classes, (label) => (label === null ? offerNaming() : name(label)), { does }));
  }

  /** The ticked documents get the name. An unticked one that was named here gets back what it had before. */
  function name(chosen) {
    const { classes, labelling, standings } = workspace;
    const labels = new Map();
    for (const id of kept.found[kept.at].ids) {
      const earlier = isNamedHere(id) ? kept.named.get(id) : { before: { label: givenTo(id), classes }, labels: [] };
      if (isTicked(id)) {
        const label = classes.areTags ? withTag(standings.of(id).label, chosen) : chosen;
        labels.set(id, label);
        kept.named.set(id, { before: earlier.before, labels: [...earlier.labels, { label, classes }] });
      } else if (isNamedHere(id)) labels.set(id, classes.renamed(earlier.before.label, earlier.before.classes));
    }
    labelling.labelEach([...labels.keys()].map((id) => [id, givenTo(id)]), (id) => labels.get(id));
    open(kept.at + 1);
  }

  function onKey(key) {
    const step = { j: 1, ArrowRight: 1, k: -1, ArrowLeft: -1 }[key];
    if (!kept?.found.length || isNaming || !(step || key === "n")) return false;
    step ? open(kept.at + step) : pick();
    return true;
  }

  const namesChanged = changes();
  function redraw() {
    if (!kept) return;
    drawLabels();
    if (namesChanged([kept.found.map(namesOf), workspace.classes.names])) drawList();
  }
  ["labels", "overview"].forEach((type) => workspace.on(type, redraw, signal));
  kept ? queueMicrotask(show) : load();
  return { element, onKey };
}

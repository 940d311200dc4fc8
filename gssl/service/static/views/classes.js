// The classes as wholes: naming, renaming, merging and removing them.

import { NONE, folded } from "../classes.js";
import { button, changes, complain, confirmed, dialog, h, onSubmit, refill, toast } from "../dom.js";
import { forgetChanges } from "../labelling.js";
import { picker } from "../picker.js";
import { count, number, percent } from "../wording.js";

export function classes(workspace, _place, signal) {
  const [table, changed] = [h("div.panel"), changes()];
  const name = h("input", { required: true, maxlength: 200, dir: "auto", "aria-label": "New class", placeholder: "A new class" });
  const change = (old, to) => workspace.change(`your change of “${old}”`, "POST", "classes/rename", { old, new: to })
    .then((answer) => toast(`${count(answer.changed, "label")} changed. Ctrl+Z undoes that.`), complain);
  const about = h("input", { maxlength: 2000, dir: "auto", "aria-label": "Description", placeholder: "What its documents are about (optional)" });
  const add = () => workspace.change(`the naming of “${name.value}”`, "POST", "classes", { name: name.value, description: about.value || null })
    .then(() => ((name.value = about.value = ""), name.focus()), complain);
  const allowTags = () => workspace.send("PUT", "tags", { tags: tags.checked })
    .then(() => forgetChanges(workspace.name), complain).then(() => (tags.checked = workspace.classes.areTags));
  const tags = h("input", { type: "checkbox", onchange: allowTags });

  async function describe({ label, description }) {
    const input = h("input", { value: description, maxlength: 2000, dir: "auto" });
    const text = await dialog(`Describe “${label}”`, (answer) =>
      h("form.stack", { onsubmit: onSubmit(() => answer(input.value)) }, h("label", "In words that its documents use", input),
        h("div.buttons.end", button("Cancel", () => answer(null)), h("button.primary", "Save"))));
    if (text !== null) workspace.change(`your description of “${label}”`, "POST", "classes", { name: label, description: text }).catch(complain);
  }

  /** Without the labels of its sub-themes, which a merge or a removal leaves alone. */
  const ownLabels = (label) => count(workspace.overview.classes.find((size) => size.label === label)?.given ?? 0, "label");

  async function rename({ label }) {
    const input = h("input", { value: label, required: true, maxlength: 200, dir: "auto" });
    queueMicrotask(() => input.select());
    const to = await dialog(`Rename “${label}”`, (answer) =>
      h("form.stack", { onsubmit: onSubmit(() => answer(input.value.trim())) }, h("label", "New name", input),
        h("div.buttons.end", button("Cancel", () => answer(null)), h("button.primary", "Rename"))));
    const other = to && [...workspace.classes.names, NONE].find((each) => each !== label && folded(each) === folded(to));
    if (!to || (other && !(await confirmed(`There is a class “${other}”`, `The ${ownLabels(label)} of “${label}” would join it.`, "Merge them")))) return;
    change(label, to);
  }

  async function move({ label }) {
    const { classes } = workspace;
    const themes = classes.names.filter((name) => name !== label && !classes.isSubtheme(name));
    const input = h("input", { value: classes.parents.get(label), maxlength: 200, dir: "auto" });
    input.setAttribute("list", "themes");
    queueMicrotask(() => input.select());
    const parent = await dialog(`The theme of “${label}”`, (answer) =>
      h("form.stack", { onsubmit: onSubmit(() => answer(input.value.trim())) }, h("label", "A class or a new name; or empty for none", input),
        h("datalist", { id: "themes" }, themes.map((value) => h("option", { value }))),
        h("div.buttons.end", button("Cancel", () => answer(null)), h("button.primary", "Save"))));
    if (parent !== null) workspace.change(`your theme for “${label}”`, "POST", "classes/move", { name: label, parent: parent || null }).catch(complain);
  }

  async function merge({ label }) {
    const does = (other) => `merges it into “${other}”`;
    const into = await dialog(`Merge “${label}” into`, (answer) => picker(workspace.classes, answer, { without: label, mayBeNew: false, does }));
    if (into !== null) change(label, into);
  }

  async function remove({ label }) {
    if (await confirmed(`Remove “${label}”?`, `This clears its ${ownLabels(label)} and its seed words. The documents stay.`, "Remove it")) change(label, null);
  }

  function row(size) {
    const { label, given, predicted, description, cutoff } = size;
    const [key, isStored] = [workspace.classes.keyOf(label), workspace.classes.names.includes(label)];
    return h("tr", { "aria-label": label, class: workspace.classes.isSubtheme(label) && "subtheme" }, h("td.key", key && h("kbd", key)),
      h("td.main", h("a", { href: workspace.link("documents", { label }) }, workspace.classes.chip(label)), h("p.muted", { dir: "auto" }, description)),
      h("td.figure", { "data-unit": "given" }, number(given)), h("td.figure", { "data-unit": "predicted" }, number(predicted)),
      workspace.classes.areTags && h("td.figure", { "data-unit": "cut-off" }, cutoff && percent(cutoff)),
      h("td.does", isStored && h("div.buttons.end", [["Describe", describe], ["Theme", move], ["Rename", rename], ["Merge", merge], ["Remove", remove]].map(
        ([text, action]) => button(text, () => action(size), { class: "quiet" })))));
  }

  function draw() {
    const sizes = workspace.isWhole ? workspace.classes.withThemeTotals(workspace.classes.inOrder(workspace.overview.classes)) : [];
    if (!changed([sizes, workspace.overview?.parents, workspace.classes.order, workspace.classes.areTags])) return;
    tags.checked = workspace.classes.areTags;
    const head = h("tr", h("th", "Key"), h("th", "Class"), h("th.figure", "Given"), h("th.figure", "Predicted"),
      tags.checked && h("th.figure", "Cut-off"), h("th"));
    refill(table, h("table", h("thead", head), h("tbody", sizes.map(row))));
  }

  workspace.on("overview", draw, signal);
  draw();
  return {
    element: h("div.page.stack", h("h2", "Classes"),
      h("p.muted", "A class needs no label: when you propagate, its name and description find its documents, until labels take over."),
      h("form.buttons.new-class", { onsubmit: onSubmit(add) }, name, about, h("button", "Add")),
      h("label.inline", tags, "A document may have several classes, as tags"), table),
  };
}

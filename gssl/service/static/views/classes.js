// The classes as wholes: naming, renaming, merging and removing them.

import { NONE, folded } from "../classes.js";
import { button, changes, complain, confirmed, dialog, h, onSubmit, refill, toast } from "../dom.js";
import { picker } from "../picker.js";
import { count, number } from "../wording.js";

export function classes(workspace, _place, signal) {
  const [table, changed] = [h("div.panel"), changes()];
  const name = h("input", { required: true, maxlength: 200, dir: "auto", "aria-label": "New class", placeholder: "A new class" });
  const change = (old, to) => workspace.send("POST", "classes/rename", { old, new: to })
    .then((answer) => toast(`${count(answer.changed, "label")} changed. History can undo that.`), complain);
  const add = () => workspace.send("POST", "classes", { name: name.value }).then(() => (name.value = ""), complain);

  async function rename({ label, given }) {
    const input = h("input", { value: label, required: true, maxlength: 200, dir: "auto" });
    queueMicrotask(() => input.select());
    const to = await dialog(`Rename “${label}”`, (answer) =>
      h("form.stack", { onsubmit: onSubmit(() => answer(input.value.trim())) }, h("label", "New name", input),
        h("div.buttons.end", button("Cancel", () => answer(null)), h("button.primary", "Rename"))));
    const other = to && [...workspace.classes.names, NONE].find((each) => each !== label && folded(each) === folded(to));
    if (!to || (other && !(await confirmed(`There is a class “${other}”`, `The ${count(given, "label")} of “${label}” would join it.`, "Merge them")))) return;
    change(label, to);
  }

  async function merge({ label }) {
    const into = await dialog(`Merge “${label}” into`, (answer) => picker(workspace.classes, answer, { without: label }));
    if (into !== null) change(label, into);
  }

  async function remove({ label, given }) {
    if (await confirmed(`Remove “${label}”?`, `This clears its ${count(given, "label")} and its seed words. The documents stay.`, "Remove it")) change(label, null);
  }

  function row(size) {
    const { label, given, predicted } = size;
    const [key, isStored] = [workspace.classes.keyOf(label), workspace.classes.names.includes(label)];
    return h("tr", { "aria-label": label }, h("td", key && h("kbd", key)),
      h("td", h("a", { href: workspace.link("documents", { label }) }, workspace.classes.chip(label))),
      h("td.figure", number(given)), h("td.figure", number(predicted)),
      h("td", isStored && h("div.buttons.end", [["Rename", rename], ["Merge", merge], ["Remove", remove]].map(
        ([text, action]) => button(text, () => action(size), { class: "quiet" })))));
  }

  function draw() {
    const sizes = workspace.isWhole ? workspace.classes.inOrder(workspace.overview.classes) : [];
    if (!changed([sizes, workspace.classes.order])) return;
    const head = h("tr", h("th", "Key"), h("th", "Class"), h("th.figure", "Given"), h("th.figure", "Predicted"), h("th"));
    refill(table, h("table", h("thead", head), h("tbody", sizes.map(row))));
  }

  workspace.on("overview", draw, signal);
  draw();
  return { element: h("div.page.stack", h("form.buttons", { onsubmit: onSubmit(add) }, h("h2", "Classes"), h("span.apart", name), h("button", "Add")), table) };
}

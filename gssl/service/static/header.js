// The bar above an open corpus, and the line under it that tells what is going on.

import * as api from "./api.js";
import { ask, button, complain, fill, h, onSubmit, select } from "./dom.js";
import { isActive, progressLine } from "./jobs.js";
import { count } from "./wording.js";

const FORMATS = [["csv", "CSV"], ["xlsx", "Excel"], ["jsonl", "JSON Lines"], ["parquet", "Parquet"]];

export const brand = () => h("a.brand", { href: "#", title: "All corpora" }, h("img", { src: "static/icon.svg", alt: "" }), "gssl");
export const showKeys = () => document.querySelector("#keys").showModal();

export function header(workspace, tabs, signal) {
  const pending = h("span.badge", { hidden: true });
  const propagate = button(["Propagate", pending], () => workspace.propagate(), { key: "P", class: "primary" });
  const save = button("Download", () => download(workspace));
  const running = () => workspace.jobs.findLast(isActive);
  const progress = progressLine(() => workspace.start(`jobs/${running().id}/cancel`));
  const notice = h("p", { role: "status" });

  function draw() {
    const { overview, isWhole, trouble } = workspace;
    propagate.disabled = save.disabled = !isWhole;
    pending.hidden = !overview?.new_labels;
    pending.textContent = overview?.new_labels;
    pending.title = `${count(overview?.new_labels ?? 0, "label")} since the last propagation`;
    progress.show(trouble ? null : running());
    notice.className = trouble ? "problem" : "muted";
    fill(notice, trouble ? trouble.message : !running() && isWhole && advice(overview));
  }
  workspace.on("overview", draw, signal);
  workspace.on("jobs", draw, signal);
  draw();
  return h("header.top",
    h("div.title", brand(), h("h1", { dir: "auto", title: workspace.name }, workspace.name)),
    tabs,
    h("div.status", notice, progress.element),
    h("div.buttons", propagate, save, button("?", showKeys, { class: "quiet", "aria-label": "Keys", title: "Keys" })));
}

function advice({ predictions }) {
  if (predictions === "outdated") return "The documents have changed. Propagate again.";
  return predictions === "writing" && "A propagation has not finished. If none is running, propagate again.";
}

async function download(workspace) {
  const { new_labels: newLabels, predictions } = workspace.overview;
  const behind = predictions !== "current" || newLabels > 0;
  let format = "csv";
  const texts = h("input", { type: "checkbox", checked: true });
  const confirmed = await ask("Download the labels", (answer) =>
    h("form.stack", { onsubmit: onSubmit(() => answer(true)) },
      h("p", "One row for each document: its id, label, confidence, and whether the label is given or predicted."),
      behind && h("p.problem", "The predictions do not reflect your newest labels or documents. Propagate first, if they should."),
      h("label", "Format", select("Format", FORMATS, format, (value) => (format = value))),
      h("label.inline", texts, "With the texts"),
      h("div.buttons.end", button("Cancel", () => answer(null)), h("button.primary", "Save"))));
  if (!confirmed) return;
  await workspace.saved;
  const query = { corpus: workspace.name, format, texts: texts.checked };
  await api.download(query, `${workspace.name}-labels.${format}`).catch(complain);
}

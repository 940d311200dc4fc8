// Everyone's changes of labels and classes, newest first. Each can be undone.

import { button, confirmed, complain, empty, failure, fill, h, inTurn, toast, waiting } from "../dom.js";
import { capital, count, number, when } from "../wording.js";

const PAGE = 100;
const MOST = 1000;
const ORIGINS = { file: "a file", command: "a command", python: "Python", page: "the page", api: "the API", unknown: "" };

export function history(workspace, _place, signal) {
  const list = h("div.stack", waiting("Loading"));
  let [wanted, { version }] = [PAGE, workspace.overview];

  const load = inTurn(async () => {
    try {
      const steps = [];
      for (let page = [null]; page.length && steps.length <= wanted && steps.at(-1)?.number !== 0; steps.push(...page)) {
        page = await workspace.get("history", { limit: Math.min(wanted + 1 - steps.length, MOST), before: steps.at(-1)?.number });
      }
      const head = h("tr", ["When", "Who", "From", "Change"].map((name) => h("th", name)), h("th.figure", "Labels"), h("th"));
      fill(list, steps.length
        ? h("div.panel", h("table", h("thead", head), h("tbody", steps.slice(0, wanted).map(row))))
        : empty("No changes yet", "Each label that is given, in a file or here, will be listed."),
      steps.length > wanted && h("div.buttons", button("Show more", () => ((wanted += PAGE), load()))));
    } catch (error) {
      fill(list, failure(error, load));
    }
  });

  const row = (step) =>
    h("tr", { "data-undone": step.undone }, h("td.muted.time", when(step.time)), h("td", step.who), h("td.muted", ORIGINS[step.origin]),
      h("td.change.main", { dir: "auto" }, capital(step.change)), h("td.figure", { "data-unit": step.labels === 1 ? "label" : "labels" }, number(step.labels)),
      h("td.figure.does", step.undone ? h("span.muted", "undone") : step.number > 0 && button("Undo", () => undo(step), { class: "quiet" })));

  async function undo({ number, change, labels, who }) {
    const text = `${who ?? "Someone"} ${change}. Of its ${count(labels, "label")}, any that were changed again since stay.`;
    if (!(await confirmed("Undo this change?", text, "Undo it"))) return;
    await workspace.send("POST", "undo", { number }).then(
      ({ restored, kept }) => toast(`${count(restored, "label")} restored.${kept ? ` ${count(kept, "label")} changed since.` : ""}`), complain);
  }

  workspace.on("overview", () => version !== (version = workspace.overview?.version) && load(), signal);
  load();
  return { element: h("div.page.stack", h("h2", "History"), list) };
}

// The user's own sheet, with labels that are up to date.

import * as api from "./api.js";
import { button, complain, dialog, fill, h, onSubmit, select } from "./dom.js";
import { count, forPage, number } from "./wording.js";

const FORMATS = [["xlsx", "Excel"], ["csv", "CSV"], ["tsv", "TSV"], ["jsonl", "JSON Lines"], ["json", "JSON"], ["parquet", "Parquet"]];
const NEAREST = { xls: "xlsx", xlsm: "xlsx", xlsb: "xlsx", ods: "xlsx", ndjson: "jsonl" };

export function download(workspace) {
  const own = NEAREST[workspace.overview.format] ?? workspace.overview.format;
  let format = FORMATS.some(([name]) => name === own) ? own : "csv";
  const [state, save] = [h("div.stack", { role: "status" }), h("button.primary", "Save")];

  /** Resolves to whether the corpus could be read. */
  async function catchUp() {
    save.disabled = true;
    fill(state, h("p.buttons", h("progress"), "Bringing the predictions up to date"));
    const ended = await workspace.catchUp();
    if (ended && ended.state !== "succeeded") await workspace.refresh(); // another propagation may have done its work
    save.disabled = false;
    if (workspace.trouble || !workspace.isWhole) {
      fill(state, h("p.problem", workspace.trouble?.message ?? "The corpus is being written."));
      return false;
    }
    const { documents, given, asked, predicted } = workspace.overview;
    const failed = ended && ended.state !== "succeeded" && workspace.hasPredictions && workspace.isBehind;
    const without = documents - given - asked - predicted;
    fill(state,
      h("p", `${count(documents, "document")}: ${number(given)} given, ${number(asked + predicted)} predicted, and `,
        h("strong", `${number(without)} without a label`), "."),
      failed && h("p.problem", `The predictions are out of date, since the propagation did not finish. ${forPage(ended?.error ?? "")}`));
    return true;
  }

  return dialog("Download your sheet", (answer) => {
    async function submitted() {
      if (!(await catchUp()) || !save.isConnected) return;
      await api.download({ corpus: workspace.name, format, sheet: true }, `${workspace.name}-labelled.${format}`).then(answer, complain);
    }
    catchUp();
    return h("form.stack", { onsubmit: onSubmit(submitted) },
      h("p.muted", "Your own columns with the labels filled in, and then each row's confidence, source and best guess. Correct it, and load it again under Files."),
      state,
      h("label", "Format", select("Format", FORMATS, format, (value) => (format = value))),
      h("div.buttons.end", button("Cancel", () => answer(null)), save));
  });
}

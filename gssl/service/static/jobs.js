// Jobs, drawn: a line of progress, and a table of the history.

import * as api from "./api.js";
import { button, h } from "./dom.js";
import { NONE } from "./tags.js";
import { count, forPage, number, percent, when } from "./wording.js";

const KINDS = { ingest: "Load", propagate: "Propagate", remove: "Remove", rebuild: "Count the words", drop: "Drop" };

export const isActive = (job) => job.state === "queued" || job.state === "running";
// Never a drop: that has a button of its own, which asks first.
export const canRerun = (job) =>
  !isActive(job) && job.state !== "succeeded" && (job.has_upload || ["propagate", "rebuild"].includes(job.kind));

/** Starts a propagation, if the corpus has anything to learn from. */
export async function propagateAfterLoad(corpus) {
  const { classes, emptied } = await api.get("corpus", { corpus });
  if (classes.some(({ label }) => label !== NONE && !emptied.includes(label))) await api.post("jobs/propagate", { corpus });
}

/** Updated in place, so that a click on Cancel never falls between two drawings. */
export function progressLine(onCancel) {
  const [bar, text, cancel] = [h("progress"), h("span"), button("Cancel", onCancel, { class: "quiet" })];
  const element = h("div.progress-line", { hidden: true }, bar, text, cancel);
  function show(job) {
    element.hidden = !job;
    if (!job) return;
    if (job.total) bar.value = job.done / job.total;
    else bar.removeAttribute("value");
    const stage = job.state === "queued" ? "Waiting for its turn" : (job.stage ?? "Working");
    text.textContent = job.cancelling ? `${stage}: stopping if that is safe` : stage;
    cancel.disabled = Boolean(job.cancelling);
  }
  return { element, show };
}

export function outcome({ kind, state, result, error }) {
  if (state !== "succeeded") return error ? forPage(error) : "";
  if (kind === "ingest") {
    return `${number(result.added)} added, ${number(result.changed)} changed, ${number(result.unchanged)} unchanged.`;
  }
  if (kind === "propagate") {
    const changed = result.changed == null ? "" : ` ${number(result.changed)} changed.`;
    const estimate = result.estimate?.at_random ? ` Estimated accuracy: ${percent(result.estimate.accuracy)}.` : "";
    return `${number(result.predicted)} predicted from ${count(result.given, "label")}.${changed}${estimate}${noneOfThese(result)}`;
  }
  return kind === "remove" ? `${count(result.removed, "document")} removed.` : "";
}

function noneOfThese({ none_of_these: none }) {
  if (!none?.documents) return "";
  return ` None of these: ${count(none.documents, "document")}${none.words.length ? `, about ${none.words.join(", ")}` : ""}.`;
}

export function jobTable(jobs, { cancel, rerun, forget }) {
  const rows = jobs.map((job) => {
    const seconds = job.started && job.finished && (new Date(job.finished) - new Date(job.started)) / 1000;
    return h("li",
      h("span.state", { "data-state": job.state }, job.state),
      h("div",
        h("strong", KINDS[job.kind], job.parameters.filename && ` ${job.parameters.filename}`),
        h("span.muted", " ", when(job.created), seconds > 0 && ` · ${seconds.toFixed(1)} s`),
        h("p", outcome(job)),
        job.notes.map((note) => h("p.muted", forPage(note)))),
      h("div.buttons",
        isActive(job) && button("Cancel", () => cancel(job)),
        canRerun(job) && button("Rerun", () => rerun(job)),
        canRerun(job) && button("Delete", () => forget(job), { class: "quiet" })));
  });
  return h("ol.jobs.panel", rows);
}

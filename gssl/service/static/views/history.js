// A corpus's jobs, and looking after it: adding documents, and dropping it.

import * as api from "../api.js";
import { ask, button, changes, complain, fill, h } from "../dom.js";
import { canRerun, isActive, jobTable } from "../jobs.js";
import { go } from "../route.js";
import { uploadForm } from "../upload.js";
import { count } from "../wording.js";

export function history(workspace, _place, signal) {
  const [jobs, adding] = [h("div"), h("div")];
  const actions = {
    cancel: (job) => workspace.start(`jobs/${job.id}/cancel`),
    rerun: (job) => workspace.start(`jobs/${job.id}/rerun`),
    forget: (job) => api.remove(`jobs/${job.id}`).then(() => workspace.pollSoon(), complain),
  };
  const changed = changes();

  function draw() {
    if (!changed(workspace.jobs.map(({ id, state, has_upload }) => [id, state, has_upload]))) return;
    fill(jobs, workspace.jobs.length ? jobTable(workspace.jobs, actions) : h("p.muted", "The service has run none on this corpus."));
  }

  function drawForm(about) {
    const onLoaded = () => (workspace.pollSoon(), drawForm(about));
    fill(adding, uploadForm({ about, corpus: workspace.name, onLoaded }));
  }

  api.get("about").then(drawForm, complain);
  workspace.on("jobs", draw, signal);
  draw();
  return {
    element: h("div.history.stack",
      h("h2", "Add documents"), adding,
      h("h2", "Jobs"), jobs,
      h("div.buttons", dropButton(workspace))),
  };
}

/** Stands in for a view while the corpus is missing or half-written, and offers each way on. */
export function unfinished(workspace, _place, signal) {
  const element = h("div.empty");
  const changed = changes();

  function draw() {
    const { overview, jobs, name } = workspace;
    const [busy, last] = [jobs.some(isActive), jobs.find((job) => job.kind !== "propagate")];
    if (!changed([overview?.state, busy, last?.id])) return;
    if (busy) return fill(element, h("h2", "A job is writing this corpus"), h("p", "It opens when the job has ended."));
    const rerun = last && canRerun(last) && button(`Rerun the ${last.kind}`, () => workspace.start(`jobs/${last.id}/rerun`), { class: "primary" });
    if (!overview) {
      return fill(element, h("h2", `There is no corpus “${name}”`), h("div.buttons", rerun, h("a", { href: "#" }, "See all corpora")));
    }
    fill(element, h("h2", `This corpus is ${overview.status}`),
      h("p", "If a command is writing it, it opens when that has ended. Otherwise the writing was interrupted."),
      h("div.buttons", rerun,
        overview.state !== "dropping" && button("Keep what is stored", () => workspace.start("jobs/rebuild", { corpus: name })),
        dropButton(workspace)));
  }

  workspace.on("jobs", draw, signal);
  workspace.on("overview", draw, signal);
  draw();
  return { element };
}

function dropButton(workspace) {
  async function drop() {
    const given = workspace.isWhole ? count(workspace.overview.given, "given label") : "labels";
    const confirmed = await ask(`Drop “${workspace.name}”?`, (answer) =>
      h("div.stack", h("p", `This deletes its documents, its ${given} and its jobs. It cannot be undone.`),
        h("div.buttons.end", button("Keep it", () => answer(null)), button("Drop it", () => answer(true), { class: "danger" }))));
    if (!confirmed) return;
    workspace.on("jobs", () => workspace.overview === null && !workspace.jobs.some(isActive) && go({}));
    await workspace.start("jobs/drop", { corpus: workspace.name });
  }
  return button("Drop the corpus", drop, { class: "danger" });
}

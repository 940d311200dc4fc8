// Looking after a corpus: loading files, its language, its jobs, and dropping it.

import * as api from "../api.js";
import { button, changes, complain, confirmed, fill, h, select } from "../dom.js";
import { isActive, jobTable } from "../jobs.js";
import { go } from "../route.js";
import { languageChoices, uploadForm } from "../upload.js";
import { count, number } from "../wording.js";
import { unfinished } from "./unfinished.js";

export function files(workspace, place, signal) {
  const [jobs, adding, counting, changed] = [h("div"), h("div"), h("div.buttons"), changes()];
  const notice = unfinished(workspace, place, signal).element;
  const actions = {
    cancel: (job) => workspace.start(`jobs/${job.id}/cancel`),
    rerun: (job) => workspace.startAndPropagate(`jobs/${job.id}/rerun`),
    forget,
  };

  async function forget(job) {
    const text = "The service's copy of what was sent goes with it, so it cannot be rerun.";
    if (job.has_upload && !(await confirmed("Delete this job?", text, "Delete it", "Keep it"))) return;
    await api.remove(`jobs/${job.id}`).then(() => workspace.pollSoon(), complain);
  }

  async function drop() {
    const given = workspace.isWhole ? count(workspace.overview.given, "given label") : "labels";
    const attached = Object.entries(await workspace.get("attachments").catch(() => ({})));
    const others = attached.map(([type, total]) => `${number(total)} of type ${type}`).join(", ");
    const text = `This deletes its documents, its ${given}, its history and its jobs. ${others && `So go relationships that gssl did not make: ${others}. `}It cannot be undone.`;
    if (!(await confirmed(`Drop “${workspace.name}”?`, text, "Drop it", "Keep it"))) return;
    workspace.on("jobs", () => workspace.overview === null && !workspace.jobs.some(isActive) && go({}));
    await workspace.start("jobs/drop", { corpus: workspace.name }, { detach: attached.length > 0 });
  }

  const neighbours = h("input", { type: "checkbox", onchange: () => workspace.propagate({ store_neighbours: neighbours.checked }) });
  const drawNeighbours = () => (neighbours.checked = Boolean(workspace.overview?.stores_neighbours));
  const saveMatrices = () => api.download({ corpus: workspace.name }, `${workspace.name}-matrices.zip`, "export").catch(complain);

  function draw() {
    notice.hidden = !workspace.interrupted;
    if (!changed(workspace.jobs.map(({ id, state, has_upload }) => [id, state, has_upload]))) return;
    fill(jobs, workspace.jobs.length ? jobTable(workspace.jobs, actions) : h("p.muted", "The service has run none on this corpus."));
  }

  function drawForms(about) {
    const onLoaded = () => (workspace.pollSoon(), drawForms(about));
    fill(adding, uploadForm({ about, corpus: workspace.name, onLoaded }));
    let language = workspace.overview?.language;
    fill(counting, language && [select("The texts' language", languageChoices(about), language, (code) => (language = code)),
      button("Count the words again", () => workspace.startAndPropagate("jobs/rebuild", { corpus: workspace.name }, { language }))]);
  }

  api.get("about").then(drawForms, complain);
  workspace.on("jobs", draw, signal);
  workspace.on("overview", drawNeighbours, signal);
  draw();
  drawNeighbours();
  return {
    element: h("div.page.stack", notice,
      h("h2", "Load a file"), h("p.muted", "New rows, or a download with your corrections. gssl's own guesses in it do not count as labels."), adding,
      h("h2", "The graph"),
      h("div.buttons", h("label.inline", neighbours, "Store each document's nearest ones in Neo4j"), button("Download the matrices", saveMatrices, { class: "apart" })),
      h("h2", "Jobs"), jobs,
      h("div.buttons", counting, button("Drop the corpus", drop, { class: "danger apart" }))),
  };
}

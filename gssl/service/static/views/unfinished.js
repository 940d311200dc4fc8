// Stands in for a view while the corpus is missing or half-written: what happened, and the one next step.

import { button, changes, fill, h } from "../dom.js";
import { canRerun, isActive } from "../jobs.js";

// By the corpus's state: the kind of job, what it is called, and the way on if that job cannot be rerun.
const CHANGES = {
  ingesting: ["ingest", "load", "rebuild", "Keep what is stored"],
  removing: ["remove", "removal", "rebuild", "Keep what is left"],
  rebuilding: ["rebuild", "count of the words", "rebuild", "Count the words again"],
  dropping: ["drop", "drop", "drop", "Finish dropping it"],
  restoring: ["restore", "restore", "drop", "Drop it, to restore it again"],
  ready: ["propagate", "propagation", "propagate", "Propagate again"],
};

export function unfinished(workspace, _place, signal) {
  const [element, changed] = [h("div.empty"), changes()];

  function draw() {
    const { overview, jobs, name, interrupted } = workspace;
    const busy = jobs.some(isActive) || (overview && !interrupted);
    const [kind, noun, next, step] = CHANGES[overview?.state ?? "ingesting"];
    // A load may end in a removal. Later jobs failed on the half-written corpus, and are not its cause.
    const last = jobs.find((job) => job.state === "succeeded" || ((job.kind === kind || job.kind === "ingest") && (job.state === "interrupted" || job.error?.includes("Neo4j"))));
    const rerun = last && canRerun(last) && last.has_upload && !["ready", "dropping"].includes(overview?.state) && last;
    if (!changed([overview?.state, busy, rerun?.id])) return;
    if (busy) return fill(element, h("progress"), h("h2", "This corpus is being written"), h("p", "It opens by itself when that has ended."));
    const action = rerun
      ? button(`Finish the ${rerun.kind === "ingest" ? "load" : noun}`, () => workspace.startAndPropagate(`jobs/${rerun.id}/rerun`), { class: "primary" })
      : overview && button(step, () => workspace.startAndPropagate(`jobs/${next}`, { corpus: name }), { class: "primary" });
    if (!overview) return fill(element, h("h2", `There is no corpus “${name}”`), action || h("a", { href: "#" }, "See all corpora"));
    const safe = next === "drop" ? "Part of the corpus is missing." : "Your labels are safe, but the corpus cannot be shown until it is whole.";
    fill(element, h("h2", `A ${noun} was interrupted`), h("p", `The service or the database stopped in the midst of it. ${safe}`), action);
  }

  workspace.on("jobs", draw, signal);
  workspace.on("overview", draw, signal);
  draw();
  return { element };
}

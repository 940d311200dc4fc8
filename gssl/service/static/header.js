// The bar above an open corpus, and the banners under it that tell what needs attention.

import { button, changes, dialog, fill, h, onSubmit, showModal } from "./dom.js";
import { download } from "./download.js";
import { isActive, progressLine } from "./jobs.js";
import { outbox } from "./outbox.js";
import { load, person, save } from "./stored.js";
import { count, forPage } from "./wording.js";

const isNews = (note) => !note.startsWith("Writing "); // every load tells its size, which stays in the list of jobs
const SLOW_MS = 1000; // a quicker save needs no banner

export const brand = () => h("a.brand", { href: "#", title: "All corpora" }, h("img", { src: "static/icon.svg", alt: "" }), "gssl");
export const showKeys = () => showModal(document.querySelector("#keys"));

export function header(workspace, tabs, signal) {
  const pending = h("span.badge", { hidden: true });
  const propagate = button(["Propagate", pending], () => workspace.propagate(), { key: "P", class: "primary" });
  const saving = button("Download", () => download(workspace));
  const running = () => workspace.jobs.findLast(isActive);
  const progress = progressLine(() => workspace.start(`jobs/${running().id}/cancel`));
  const notice = h("p.muted", { role: "status" });

  function draw() {
    const { overview, isWhole, trouble } = workspace;
    propagate.disabled = saving.disabled = !isWhole;
    pending.hidden = !overview?.new_labels;
    pending.textContent = overview?.new_labels;
    pending.title = `${count(overview?.new_labels ?? 0, "label")} changed since the last propagation`;
    progress.show(trouble ? null : running());
    fill(notice, !running() && isWhole && overview.predictions === "outdated" && "Predictions are out of date");
  }
  workspace.on("overview", draw, signal);
  workspace.on("jobs", draw, signal);
  draw();
  return h("header.top",
    h("div.title", brand(), h("h1", { dir: "auto", title: workspace.name }, workspace.name)),
    tabs,
    h("div.status", notice, progress.element),
    h("div.buttons", propagate, saving, nameButton(), button("?", showKeys, { class: "quiet", "aria-label": "Keys", title: "Keys" })));
}

function nameButton() {
  const shown = h("bdi", person().who || "Your name");
  async function askName() {
    const input = h("input", { value: person().who, maxlength: 100, autocomplete: "name" });
    const name = await dialog("Who is labelling?", (answer) =>
      h("form.stack", { onsubmit: onSubmit(() => answer(input.value.trim())) }, h("label", "Name", input),
        h("p.muted", "The history shows it beside your labels, and so do others' pages. Only this browser keeps it."),
        h("div.buttons.end", button("Cancel", () => answer(null)), h("button.primary", "Save"))));
    if (name === null) return;
    save("name", name);
    shown.textContent = name || "Your name";
  }
  return button(shown, askName, { class: "quiet name", title: "Your name in the history" });
}

export function banners(workspace, signal) {
  const [element, changed] = [h("div.banners"), changes()];
  const dismissed = `dismissed ${workspace.name}`;

  function draw() {
    const { waiting, jobs } = workspace;
    const trouble = (waiting ? outbox.trouble : null) ?? workspace.trouble;
    const age = waiting ? Date.now() - outbox.of(workspace.name)[0].order : 0;
    const isStuck = waiting > 0 && (Boolean(trouble) || age >= SLOW_MS);
    if (waiting && !isStuck) setTimeout(draw, SLOW_MS);
    const lastLoad = jobs.find((job) => job.kind === "ingest");
    const unread = lastLoad?.id === load(dismissed) ? undefined : lastLoad;
    const isRefused = unread?.state === "failed";
    const notes = unread?.state === "succeeded" ? unread.notes.filter(isNews).map(forPage).filter(Boolean) : [];
    if (!changed([isStuck && waiting, trouble?.message, unread?.id, unread?.state])) return;
    const dismiss = button("Dismiss", () => (save(dismissed, unread.id), draw()), { class: "quiet" });
    fill(element,
      (trouble || isStuck) && h("p.banner", { role: "status" }, trouble && `${trouble.message} `,
        isStuck ? [h("strong", `${count(waiting, "label")} waiting to be saved.`), " This browser keeps them, and goes on trying."] : "Trying again."),
      isRefused && h("div.banner.bad", { role: "alert" }, h("p", forPage(unread.error)), h("a", { href: workspace.link("files") }, "Files"), dismiss),
      notes.length > 0 && h("div.banner", { role: "status" }, h("p", notes.join(" ")), dismiss));
  }
  workspace.on("jobs", draw, signal);
  workspace.on("labels", draw, signal);
  return element;
}

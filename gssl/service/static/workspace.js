// One open corpus: its overview, its jobs, and the labels given here. Views listen to its events:
// "overview", "jobs", "label" (one document's new state) and "revision" (new predictions or documents).

import * as api from "./api.js";
import { Classes } from "./classes.js";
import { complain, toast } from "./dom.js";
import { isActive } from "./jobs.js";
import { link } from "./route.js";
import { forPage } from "./wording.js";

export const AUTO_LABELS = 10;
const BUSY_MS = 400;
const IDLE_MS = 4000;
const UNLABELLED = { label: null, confidence: null, source: "none" };

export class Workspace extends EventTarget {
  overview; // undefined until known, and null if there is no such corpus
  jobs = [];
  trouble = null; // why the last poll failed
  saved = Promise.resolve(); // settles when every label so far has been sent
  unsaved = 0;
  #history = [];
  #sincePropagation = 0;
  #refreshes = 0;
  #pollTimer;
  #refreshTimer;
  #closed = false;

  constructor(name) {
    super();
    this.name = name;
    this.classes = new Classes(name);
    this.#poll();
  }

  close() {
    this.#closed = true;
  }

  get = (path, query) => this.saved.then(() => api.get(path, { corpus: this.name, ...query }));
  link = (view, parts) => link({ corpus: this.name, view, ...parts });
  on = (type, listener, signal) => this.addEventListener(type, (event) => listener(event.detail), { signal });

  #emit(type, detail) {
    if (!this.#closed) this.dispatchEvent(new CustomEvent(type, { detail }));
  }

  get isWhole() {
    return this.overview?.state === "ready";
  }

  get hasPredictions() {
    return this.overview?.predictions !== "none";
  }

  get canUndo() {
    return this.#history.length > 0;
  }

  get auto() {
    return localStorage.getItem("auto") !== "off";
  }

  set auto(on) {
    localStorage.setItem("auto", on ? "on" : "off");
  }

  /** Shows at once, and is saved in order. A null label clears the document's. */
  label({ id, ...was }, label) {
    if (label === (was.source === "given" ? was.label : null)) return;
    const before = { label: was.label, confidence: was.confidence, source: was.source };
    const edit = { id, before, after: label === null ? UNLABELLED : { label, confidence: 1, source: "given" } };
    if (label !== null) this.classes.add([label]);
    this.#history.push(edit);
    this.#save(id, edit.after, before, () => (this.#history = this.#history.filter((other) => other !== edit)));
    if (++this.#sincePropagation >= AUTO_LABELS && this.auto && this.classes.names.length > 1) this.propagate();
  }

  undo() {
    const edit = this.#history.pop();
    if (!edit) return toast("There is nothing to undo.");
    this.#sincePropagation = Math.max(0, this.#sincePropagation - 1);
    this.#save(edit.id, edit.before, edit.after, () => this.#history.push(edit), true);
    toast(edit.after.label === null ? `${edit.id} has its label back.` : `Took “${edit.after.label}” off ${edit.id}.`);
  }

  #save(id, state, earlier, onFailure, undone = false) {
    const labels = { [id]: state.source === "given" ? state.label : null };
    this.unsaved++;
    this.#emit("label", { id, state, undone });
    this.saved = this.saved
      .then(() => api.put("labels", { corpus: this.name }, { labels }))
      .catch((error) => {
        onFailure();
        this.#emit("label", { id, state: earlier });
        toast(`The label of ${id} was not saved. ${error.message}`, { error: true, stays: true });
      })
      .then(() => {
        this.unsaved--;
        clearTimeout(this.#refreshTimer);
        this.#refreshTimer = setTimeout(() => this.refresh().catch(() => {}), 150); // the next poll reports trouble
      });
  }

  /** Settings that are left out stay as in the last propagation. */
  propagate(settings) {
    this.#sincePropagation = 0;
    return this.start("jobs/propagate", { corpus: this.name }, settings);
  }

  /** Starts, cancels or reruns a job, and follows it. */
  async start(path, query, body) {
    await this.saved;
    try {
      const job = await api.post(path, query, body);
      if (!this.jobs.some((known) => known.id === job.id)) this.jobs.unshift(job);
      this.#emit("jobs");
    } catch (error) {
      complain(error);
    }
    this.pollSoon();
  }

  async refresh() {
    const turn = ++this.#refreshes;
    const overview = await this.get("corpus").catch((error) => {
      if (error.status !== 404) throw error;
      return null;
    });
    if (turn !== this.#refreshes) return;
    const before = this.overview;
    const labels = overview?.classes.map((size) => size.label) ?? [];
    this.overview = overview;
    this.classes.add(labels);
    if (!this.unsaved && (this.isWhole || !overview)) this.classes.keepOnly(labels);
    this.#emit("overview");
    const changed = before?.revision !== overview?.revision || before?.predictions === "writing";
    if (before?.state === "ready" && this.isWhole && changed && overview.predictions !== "writing") {
      this.#emit("revision");
    }
  }

  pollSoon(delay = 0) {
    clearTimeout(this.#pollTimer);
    this.#pollTimer = setTimeout(() => this.#closed || this.#poll(), delay);
  }

  async #poll() {
    try {
      const before = new Map(this.jobs.map((job) => [job.id, job]));
      const jobs = await api.get("jobs", { corpus: this.name });
      const ended = jobs.filter((job) => !isActive(job) && (!before.has(job.id) || isActive(before.get(job.id))));
      const unsettled = !this.isWhole || this.overview.predictions === "writing";
      if (ended.length || unsettled || this.trouble) await this.refresh();
      ended.filter((job) => before.has(job.id)).forEach(announce);
      this.jobs = [...this.jobs.filter((job) => !before.has(job.id) && !jobs.some(({ id }) => id === job.id)), ...jobs];
      this.trouble = null;
    } catch (error) {
      this.trouble = error;
    }
    this.#emit("jobs");
    this.pollSoon(this.jobs.some(isActive) && !this.trouble ? BUSY_MS : IDLE_MS);
  }
}

function announce(job) {
  if (job.state === "failed") toast(forPage(job.error), { error: true });
  else if (job.state !== "succeeded") toast(`The job was ${job.state}.`);
  else job.notes.forEach((note) => toast(forPage(note)));
}

// One open corpus, as the service has it. Views read it and listen to its events:
// "overview", "jobs", "labels" (any document's standing, or what waits), "revision" (new predictions or documents),
// and "due" (enough new labels: a listener may add promises to the list that it gets, and the propagation waits for them).

import * as api from "./api.js";
import { Classes } from "./classes.js";
import { complain, inTurn, toast } from "./dom.js";
import { isActive, propagateAfterLoad } from "./jobs.js";
import { Labelling } from "./labelling.js";
import { outbox } from "./outbox.js";
import { link } from "./route.js";
import { Standings } from "./standings.js";
import { load, newKey, person, save } from "./stored.js";
import { forPage } from "./wording.js";

export const AUTO_LABELS = 10;
const BUSY_MS = 400;
const IDLE_MS = 1500;
const UNANNOUNCED_MS = 20_000; // edits in Neo4j Browser do not show in the pulse
const MOST_LOAD = 0.03; // of the time, spent on looking for those

const orNull = (error) => {
  if (error.status !== 404) throw error;
  return null;
};

export class Workspace extends EventTarget {
  overview; // undefined until known, and null if there is no such corpus
  classes = new Classes();
  jobs = [];
  interrupted = false; // a change is unfinished, and nothing is writing it
  trouble = null; // why the last poll failed
  #stamp;
  #due = 0;
  #labelled = false; // by this person, since the last propagation that the page started
  #answering = false; // before a propagation that is due
  #pollTimer;
  #closing = new AbortController();

  constructor(name) {
    super();
    this.name = name;
    this.standings = new Standings(name, () => this.#emit("labels"));
    this.labelling = new Labelling(name, this.standings, () => this.classes);
    const { signal } = this.#closing;
    outbox.addEventListener("change", () => this.#emit("labels"), { signal });
    outbox.addEventListener("answer", ({ detail }) => detail.change.corpus === name && this.#onAnswer(detail), { signal });
    this.pollSoon();
  }

  close = () => this.#closing.abort();
  get = (path, query) => api.get(path, { corpus: this.name, ...query });
  link = (view, parts) => link({ corpus: this.name, view, find: view === "review" ? this.finding : null, ...parts });
  on = (type, listener, signal) => this.addEventListener(type, (event) => listener(event.detail), { signal });

  #emit(type, detail) {
    if (!this.#closing.signal.aborted) this.dispatchEvent(new CustomEvent(type, { detail }));
  }

  get isWhole() {
    return this.overview?.state === "ready" && !this.interrupted;
  }

  get hasPredictions() {
    return this.overview?.predictions !== "none";
  }

  get isBehind() {
    return this.overview.new_labels > 0 || ["outdated", "writing"].includes(this.overview.predictions);
  }

  /** How many labels are not saved yet. */
  get waiting() {
    return outbox.of(this.name).reduce((sum, { labels }) => sum + Object.keys(labels).length, 0);
  }

  get auto() {
    return load("automatic", true);
  }

  set auto(on) {
    save("automatic", on);
  }

  /** The class that this person is finding in Review, or null. Every link to Review leads back to that search. */
  get finding() {
    return load(`finding ${this.name}`, null);
  }

  set finding(label) {
    save(`finding ${this.name}`, label);
  }

  undo() {
    this.#emit("undo", this.labelling.undo());
  }

  /** Resolves once `condition` holds. */
  until(condition) {
    return new Promise((resolve) => {
      const done = new AbortController();
      const look = () => condition() && (done.abort(), resolve());
      ["labels", "jobs", "overview"].forEach((type) => this.on(type, look, done.signal));
      look();
    });
  }

  saved = () => this.until(() => !outbox.of(this.name).length);

  /** A change that does not wait in the outbox. It comes after those that do, unless they cannot be sent. */
  async send(method, path, body) {
    await this.until(() => !outbox.of(this.name).length || outbox.trouble);
    if (outbox.trouble && outbox.of(this.name).length) throw outbox.trouble;
    const answer = await api.ask(method, path, { corpus: this.name, ...person() }, body);
    await this.#poll();
    return answer;
  }

  /** The same for a change that Ctrl+Z takes back. `what` names it, as in "the merge of A". */
  async change(what, method, path, body) {
    const key = newKey();
    const answer = await this.send(method, path, { ...body, key });
    this.labelling.remember(key, what);
    this.#emit("labels");
    return answer;
  }

  /** Settings that are left out stay as in the last propagation. */
  async propagate(settings) {
    this.#labelled = false;
    await this.saved();
    return this.start("jobs/propagate", { corpus: this.name }, settings);
  }

  /** Starts, cancels or reruns a job, and follows it. Resolves to the job, unless it was refused. */
  async start(path, query, body) {
    const job = await api.post(path, query, body).catch(complain);
    if (job && !this.jobs.some((known) => known.id === job.id)) this.jobs.unshift(job);
    this.#emit("jobs");
    this.pollSoon();
    return job;
  }

  /** The same for a job that changes documents. The predictions are then out of date, so a propagation follows. */
  async startAndPropagate(path, query, body) {
    const job = await this.start(path, query, body);
    if (!job || ["propagate", "drop"].includes(job.kind)) return;
    const ended = await this.ended(job);
    if (ended?.state === "succeeded") await propagateAfterLoad(this.name).catch(complain);
    this.pollSoon();
  }

  /** Resolves to the job as it ended, once the overview shows its work. */
  async ended({ id }) {
    const now = () => this.jobs.find((job) => job.id === id);
    await this.until(() => !now() || !isActive(now()));
    return now();
  }

  /** Saves what waits, and propagates if any label has changed. Resolves to that job as it ended, if there was one. */
  async catchUp() {
    await this.saved();
    await this.refresh();
    if (!this.isWhole || this.trouble || !this.isBehind) return null;
    const job = await this.propagate();
    return (job && (await this.ended(job))) ?? { state: "failed" };
  }

  /** Reads everything again, changed or not. */
  refresh() {
    this.#due = 0;
    return this.#poll();
  }

  pollSoon(delay = 0) {
    clearTimeout(this.#pollTimer);
    this.#pollTimer = setTimeout(() => this.#closing.signal.aborted || this.#poll(), delay);
  }

  #onAnswer({ change, answer, error }) {
    const isMade = !error && (change.kind !== "undo" || answer.restored > 0);
    if (isMade) this.standings.answered(change, answer?.conflicts?.map(({ id }) => id) ?? []);
    this.#labelled ||= change.kind === "label";
    this.#due = 0;
    this.pollSoon(100);
  }

  #poll = inTurn(async () => {
    try {
      const before = new Map(this.jobs.map((job) => [job.id, job]));
      const jobs = await this.get("jobs");
      const pulse = await this.get("pulse", { person: person().person }).catch(orNull);
      this.interrupted = Boolean(pulse?.interrupted);
      if (this.#stamp !== pulse?.stamp || this.overview === undefined || Date.now() > this.#due) await this.#read();
      this.#stamp = pulse?.stamp;
      jobs.filter((job) => !isActive(job) && before.has(job.id) && isActive(before.get(job.id))).forEach(announce);
      this.jobs = [...this.jobs.filter((job) => !before.has(job.id) && !jobs.some(({ id }) => id === job.id)), ...jobs];
      this.trouble = null;
      this.#propagateIfDue();
    } catch (error) {
      [this.trouble, this.#due] = [error, 0];
    }
    this.#emit("jobs");
    this.pollSoon(this.#due === 0 && !this.trouble ? 0 : this.jobs.some(isActive) && !this.trouble ? BUSY_MS : IDLE_MS);
  });

  async #read() {
    const [before, started] = [this.overview, Date.now()];
    this.#due = Infinity;
    const overview = await this.get("corpus").catch(orNull);
    if (overview?.state === "ready") await this.standings.refresh();
    this.#due &&= Date.now() + Math.max(UNANNOUNCED_MS, (Date.now() - started) / MOST_LOAD);
    this.overview = overview;
    const earlier = this.classes;
    if (overview?.state === "ready") this.classes = new Classes(overview, earlier);
    if (this.finding) this.finding = this.classes.renamed(this.finding, earlier);
    this.#emit("overview");
    const changed = before?.revision !== overview?.revision || before?.predictions === "writing";
    if (before?.state === "ready" && this.isWhole && changed && overview.predictions !== "writing") this.#emit("revision");
  }

  #propagateIfDue() {
    const isDue = this.#labelled && this.auto && this.isWhole && this.overview.new_labels >= AUTO_LABELS;
    if (isDue && this.classes.names.length > 0 && !this.jobs.some(isActive) && !this.#answering) this.#answerAndStore();
  }

  /** Suggestions are learned sooner than all predictions are stored, and the propagation reuses that work. */
  async #answerAndStore() {
    const answers = [];
    this.#answering = true;
    await this.saved();
    this.#emit("due", answers);
    await Promise.allSettled(answers);
    const job = await this.propagate();
    this.#answering = false;
    if (job) await this.ended(job);
    this.standings.foresee([]);
  }
}

/** What a load has to say stands in a banner of its corpus instead. */
function announce(job) {
  if (job.kind === "ingest") return;
  if (job.state === "succeeded") job.notes.forEach((note) => toast(forPage(note)));
  else toast(job.error ? forPage(job.error) : `The job was ${job.state}.`, { error: Boolean(job.error) });
}

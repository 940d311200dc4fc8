// Changes on their way to the service. Each waits in localStorage until it is answered, so it outlives an outage and
// a closed tab. Each has a key, by which the service knows it if it comes twice.
//
// A change is {corpus, key, kind, labels, expected?, classIds?, tags?, undoes?, what?}, of the kind "label", "undo" or "confirm".
// Events: "change", and "answer" with the change and the service's `answer` or its refusal as `error`.

import * as api from "./api.js";
import { load, newKey, person, save } from "./stored.js";
import { listed } from "./tags.js";

const PREFIX = "outbox ";
const RETRY_MS = 1500;

const asSent = (labels, tags) => Object.fromEntries(Object.entries(labels).map(([id, label]) => [id, listed(label, tags)]));

const REQUESTS = {
  label: ({ key, labels, expected, classIds, tags }) =>
    ["PUT", "labels", { key, labels: asSent(labels, tags), expected: asSent(expected), class_ids: classIds }],
  undo: ({ undoes }) => ["POST", "undo", { key: undoes }],
  confirm: ({ labels }) => ["PUT", "confirmations", { labels: asSent(labels) }],
};

class Outbox extends EventTarget {
  changes = []; // the oldest first
  trouble = null; // why the first one waits
  #sending = false;

  constructor() {
    super();
    addEventListener("storage", (event) => event.key?.startsWith(PREFIX) && this.#read());
  }

  start = () => this.#read();
  of = (corpus) => this.changes.filter((change) => change.corpus === corpus);

  add(change) {
    const order = Math.max(Date.now(), (this.changes.at(-1)?.order ?? 0) + 1);
    const whole = { ...change, key: newKey(), order };
    save(PREFIX + whole.key, whole);
    this.#read();
    return whole;
  }

  #read() {
    const items = Object.keys(localStorage).filter((item) => item.startsWith(PREFIX));
    this.changes = items.map((item) => load(item)).filter(Boolean).sort((one, other) => one.order - other.order);
    if (!this.changes.length) this.trouble = null;
    this.dispatchEvent(new Event("change"));
    this.#send();
  }

  async #send() {
    const [change] = this.changes;
    if (this.#sending || !change) return;
    this.#sending = true;
    const [method, path, body] = REQUESTS[change.kind](change);
    const outcome = await api.ask(method, path, { corpus: change.corpus, ...person() }, body).then(
      (answer) => ({ answer }), (error) => ({ error }));
    this.trouble = outcome.error?.mayPass ? outcome.error : null;
    if (this.trouble) {
      this.dispatchEvent(new Event("change"));
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    } else {
      this.#dropBuiltOn(change, outcome.answer?.conflicts ?? []);
      localStorage.removeItem(PREFIX + change.key);
      this.dispatchEvent(new CustomEvent("answer", { detail: { change, ...outcome } }));
    }
    this.#sending = false;
    this.#read();
  }

  /** A later label of the same document was meant to replace the refused one, not the other person's. */
  #dropBuiltOn(refused, conflicts) {
    const ids = new Set(conflicts.map(({ id }) => id));
    for (const change of ids.size ? this.of(refused.corpus) : []) {
      if (change.kind !== "label" || change.key === refused.key || !load(PREFIX + change.key)) continue;
      const labels = Object.fromEntries(Object.entries(change.labels).filter(([id]) => !ids.has(id)));
      save(PREFIX + change.key, { ...change, labels });
    }
  }
}

export const outbox = new Outbox();

// This person's changes to a corpus: making them, taking them back, and telling what became of them.

import { toast } from "./dom.js";
import { outbox } from "./outbox.js";
import { place } from "./route.js";
import { load, save } from "./stored.js";
import { inWords, joined, withTag } from "./tags.js";
import { capital, count, forPage, number } from "./wording.js";

const REMEMBERED = 5000; // labels that can be undone

const only = (object) => Object.keys(object).length === 1 && Object.entries(object)[0];

/** After a change that Ctrl+Z cannot take back, it must not reach past that to earlier ones. */
export const forgetChanges = (corpus) => save(`undo ${corpus}`, []);

export class Labelling {
  constructor(corpus, standings, classes) {
    Object.assign(this, { corpus, standings, classes });
  }

  hasTags = () => this.classes().areTags;

  get #made() {
    return load(`undo ${this.corpus}`, []);
  }

  set #made(changes) {
    let room = REMEMBERED;
    const first = changes.findLastIndex(({ labels }, i) => (room -= Object.keys(labels).length) < 0 && i < changes.length - 1);
    save(`undo ${this.corpus}`, changes.slice(first + 1));
  }

  get canUndo() {
    return this.#made.length > 0;
  }

  /** `seen` pairs each id with the given label that this person means to replace. A null `label` clears. */
  label(seen, label) {
    this.labelEach(seen, () => label);
  }

  /** The same, but a tag joins those that each document shows. */
  add(seen, label) {
    this.labelEach(seen, (id) => (this.hasTags() && label !== null ? withTag(this.standings.of(id).label, label) : label));
  }

  /** The same, with each document's label from a function of its id. One undo takes all of them back. */
  labelEach(seen, labelOf) {
    const changing = seen.filter(([id, given]) => given !== labelOf(id) && !this.standings.of(id).gone);
    if (!changing.length) return;
    const labels = Object.fromEntries(changing.map(([id]) => [id, labelOf(id)]));
    const expected = Object.fromEntries(changing);
    const classIds = this.classes().idsIn([...Object.values(labels), ...Object.values(expected)]);
    this.#make({ kind: "label", labels, expected, classIds, tags: this.hasTags() });
  }

  confirm(id, label) {
    this.#make({ kind: "confirm", labels: { [id]: label } });
  }

  /** For a change of classes or seed words, which the service has made under that key. */
  remember(key, what) {
    this.#made = [...this.#made, { corpus: this.corpus, kind: "other", key, what, labels: {}, expected: {} }];
  }

  #make(change) {
    this.#made = [...this.#made, outbox.add({ corpus: this.corpus, ...change })];
  }

  /** Takes back this person's last change, and returns its ids. */
  undo() {
    const made = this.#made;
    const last = made.pop();
    this.#made = made;
    if (!last) {
      toast("You have nothing to undo. History lists everyone's changes.");
      return [];
    }
    const { corpus, key, kind, labels, expected, what } = last;
    const ids = Object.keys(labels);
    if (kind === "confirm") outbox.add({ corpus, kind, labels: { [ids[0]]: null } });
    else outbox.add({ corpus, kind: "undo", undoes: key, what, labels: expected, expected: labels });
    return ids;
  }
}

/** For the outbox's "answer", whichever corpus is open. */
export function tell({ change, answer, error }) {
  const [id] = only(change.labels) || [];
  const what = id === undefined ? count(Object.keys(change.labels).length, "document") : id;
  const elsewhere = change.corpus === place().corpus ? "" : `In “${change.corpus}”: `;
  const problem = (message) => toast(elsewhere + message, { error: true, stays: true });
  if (error) problem(`${change.kind === "undo" ? "Nothing was undone" : `The label of ${what} was not saved`}. ${error.message}`);
  else if (change.what) toast(answer.change ? `Undid ${change.what}.` : `${capital(change.what)} had changed nothing, or was undone already.`);
  else if (change.kind === "undo") {
    if (answer.kept) problem(`Not undone for ${id ?? count(answer.kept, "document")}: the label was changed again since.`);
    else toast(answer.change ? `Undid your change to ${what}.` : `Your change to ${what} had not been saved, so nothing was undone.`);
  } else if (change.kind === "label") {
    answer.notes.forEach((note) => toast(forPage(note)));
    const [first, ...others] = answer.conflicts;
    if (!first) return;
    const did = first.label === null ? `cleared the label of ${first.id}` : `labelled ${first.id} “${inWords(joined(first.label))}”`;
    const more = others.length ? `, and ${number(others.length)} more were changed too` : "";
    problem(`${first.who ?? "Someone else"} has just ${did}${more}. That stays; to replace it, label it again.`);
  }
}

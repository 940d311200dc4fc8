// The one place where the page knows documents' labels: the service's answer, under the changes that are on their way.

import * as api from "./api.js";
import { inTurn } from "./dom.js";
import { outbox } from "./outbox.js";
import { NONE, joined } from "./tags.js";

const AT_ONCE = 5000;
const GONE = { label: null, confidence: null, source: "none", given: null, answer: null, chances: {}, gone: true };

export class Standings {
  #stored = new Map(); // by id
  #watched = new Map(); // by who shows them, the ids
  #foreseen = new Map(); // by id, predictions that are learned and not stored yet
  #answered = []; // changes that the service has made, and that #stored may not show yet

  constructor(corpus, onChange) {
    Object.assign(this, { corpus, onChange });
  }

  /** {label, confidence, source} as they are shown, with `given`, `confirmed`, and `waiting` if not saved yet.
   * `answer` is that of the model `askedBy`. With tags, `chances` has each predicted one's confidence, and
   * `seemsNone` says that none is predicted. */
  of(id) {
    if (!this.#stored.has(id)) return GONE;
    const known = { ...this.#stored.get(id), ...this.#foreseen.get(id) };
    let { given, predicted, confidence, confirmed } = known;
    let waiting = false;
    for (const change of [...this.#answered, ...outbox.of(this.corpus)]) {
      if (!Object.hasOwn(change.labels, id)) continue;
      waiting = !this.#answered.includes(change);
      if (change.kind === "confirm") confirmed = change.labels[id] !== null;
      else if (change.kind === "label" || given === change.expected[id]) {
        // A propagation repeats a given label as its prediction, and that goes with the label.
        if (predicted === given && confidence === 1) predicted = confidence = null;
        [given, confirmed] = [change.labels[id], false];
      }
    }
    const seemsNone = given === null && predicted === NONE;
    if (seemsNone) predicted = confidence = null;
    const { answer, asked_by: askedBy } = known;
    const guessedBy = predicted === answer ? "asked" : "predicted";
    const source = given !== null ? "given" : predicted !== null ? guessedBy : "none";
    const chances = source === guessedBy ? known.chances : {};
    const label = given ?? predicted;
    return { label, confidence: given !== null ? 1 : confidence, source, given, answer, askedBy, confirmed, waiting, seemsNone, chances };
  }

  /** Resolves once they are known. From then on they follow the service, until the `owner` names others. */
  async watch(owner, ids) {
    this.#watched.set(owner, ids);
    if (ids.some((id) => !this.#stored.has(id))) await this.refresh();
  }

  /** These suggestions' predictions stand in for the stored ones, until the next call. */
  foresee(suggestions) {
    this.#foreseen = new Map(suggestions.map(({ id, predicted, confidence }) => [id, { predicted: joined(predicted), confidence, chances: {} }]));
    this.onChange();
  }

  answered(change, refusedIds) {
    const labels = Object.fromEntries(Object.entries(change.labels).filter(([id]) => !refusedIds.includes(id)));
    this.#answered.push({ ...change, labels });
  }

  // In turn, so that an older answer never lands on a newer one.
  refresh = inTurn(async () => {
    const [ids, shown] = [[...new Set([...this.#watched.values()].flat())], [...this.#answered]];
    const rows = [];
    for (let start = 0; start < ids.length; start += AT_ONCE) {
      rows.push(...(await api.post("standings", { corpus: this.corpus }, { ids: ids.slice(start, start + AT_ONCE) })));
    }
    this.#stored = new Map(rows.map((row) => [row.id, {
      ...row, given: joined(row.given), predicted: joined(row.predicted), answer: joined(row.answer),
      chances: Object.fromEntries((row.tag_confidences ?? []).map((chance, i) => [row.predicted[i], chance])),
    }]));
    this.#answered = this.#answered.filter((change) => !shown.includes(change));
    this.onChange();
  });
}

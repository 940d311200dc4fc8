// The ticked documents of a list. While there are any, the deck's keys and buttons act on them.

import { button, changes, fill, h } from "./dom.js";
import { count, number } from "./wording.js";

export class Selection {
  #ticked = new Set();
  #boxes = new Map(); // by id, for the listed documents
  #matching = []; // the ids of all that match, listed or not; empty if they are too many to tick
  #changed = changes();
  #all = h("input", { type: "checkbox", onchange: () => (this.#all.checked ? this.#tick([...this.#boxes.keys()]) : this.clear()) });
  #actions = h("div.buttons");
  element = h("div.buttons", h("label.inline", this.#all, "All listed"), this.#actions);

  /** `deck` is told of each change, and asked to label the ticked ones. */
  constructor(deck) {
    this.deck = deck;
  }

  get ids() {
    return [...this.#ticked];
  }

  /** A tick that the list no longer shows goes, so that nobody labels what they cannot see. */
  list(items, matching) {
    const box = (id) => h("input", { type: "checkbox", "aria-label": `Select ${id}`, onchange: ({ target }) => this.#toggle(id, target.checked) });
    this.#boxes = new Map(items.map(({ id }) => [id, box(id)]));
    if (matching !== this.#matching) this.#ticked = new Set(this.ids.filter((id) => this.#boxes.has(id)));
    this.#matching = matching;
    this.#draw();
  }

  box = ({ id }) => this.#boxes.get(id);

  clear() {
    this.#ticked.clear();
    this.#draw();
  }

  #toggle(id, on) {
    if (on) return this.#tick([id]);
    this.#ticked.delete(id);
    this.#draw();
  }

  #tick(ids) {
    ids.forEach((id) => this.#ticked.add(id));
    this.#draw();
  }

  async #tickAllMatching() {
    const matching = this.#matching;
    await this.deck.meet(matching.map((id) => ({ id })));
    if (matching === this.#matching) this.#tick(matching);
  }

  #draw() {
    const { size } = this.#ticked;
    this.#boxes.forEach((box, id) => (box.checked = this.#ticked.has(id)));
    this.#all.checked = size > 0 && [...this.#boxes.values()].every((box) => box.checked);
    const canTickMore = this.#all.checked && size < this.#matching.length;
    if (!this.#changed([this.ids, canTickMore])) return;
    fill(this.#actions,
      canTickMore && button(`Tick all ${number(this.#matching.length)}`, () => this.#tickAllMatching()),
      size > 0 && button(`Label ${count(size, "document")}`, () => this.deck.type(), { class: "primary" }));
    this.deck.onTicked();
  }
}

// A list of documents beside the card of the current one. Review, Documents and Audit are each a deck.
// An item is {id, label, confidence, source, text}, perhaps with a marked `excerpt` or a `suggested` class.

import { Card, proposal, standing } from "./card.js";
import { changes, fill, h } from "./dom.js";
import { pickClass } from "./picker.js";

const EXCERPT = 240;

export class Deck {
  items = [];
  at = 0; // one past the last item, it shows the placeholder
  #rows = new Map();
  #list = h("ol.rows");
  #stage = h("div.stage");
  #placeholder = null;
  #classesChanged = changes();
  heading = h("h2");
  footer = h("div.more");

  constructor(workspace, signal, { title, onMove = () => {} }) {
    this.workspace = workspace;
    this.onMove = onMove;
    this.card = new Card(workspace, {
      give: (label) => this.#give(label),
      type: () => this.#type(),
      skip: () => this.moveTo(this.at + 1),
      undo: () => workspace.undo(),
    });
    const list = h("section.list.panel", { "aria-label": title }, this.heading, h("div.scroll", this.#list, this.footer));
    this.element = h("div.deck", this.#stage, list);
    workspace.on("label", (change) => this.#relabel(change), signal);
    workspace.on("revision", () => this.card.forgetReasons(), signal);
    workspace.on("overview", () => this.#follow(workspace.classes.names), signal);
  }

  get current() {
    return this.items[this.at];
  }

  /** What stands in the card's place when there is no current item. */
  set placeholder(element) {
    this.#placeholder = element;
    if (!this.current) fill(this.#stage, element);
  }

  setItems(items, at = this.at) {
    this.items = items;
    this.at = Math.min(at, items.length);
    this.element.classList.toggle("bare", !items.length);
    this.#drawRows();
    this.#draw();
  }

  moveTo(at) {
    this.at = Math.max(0, Math.min(at, this.items.length));
    this.#draw();
    this.reveal();
    this.onMove();
  }

  /** Returns whether the key was one of the deck's. */
  onKey(key, repeated) {
    const step = { j: 1, ArrowRight: 1, k: -1, ArrowLeft: -1 }[key];
    if (step) this.moveTo(this.at + step);
    if (step || !this.current) return Boolean(step);
    const direction = { ArrowDown: 1, ArrowUp: -1 }[key];
    if (direction) {
      this.card.scroll(direction);
      return true;
    }
    const label = key === "Enter" ? proposal(this.current) : this.workspace.classes.ofKey(key);
    if (repeated) return false; // a held key must not label a row of unread documents
    if (label != null) this.#give(label);
    else if (key === "x") this.#give(null);
    else if (key === "n") this.#type();
    else return false;
    return true;
  }

  #give(label, item = this.current) {
    this.workspace.label(item, label);
    if (label !== null) this.moveTo(this.items.findIndex(({ id }) => id === item.id) + 1);
  }

  async #type() {
    const item = this.current;
    const label = await pickClass(this.workspace.classes);
    if (label !== null) this.#give(label, item);
  }

  #relabel({ id, state, undone }) {
    const at = this.items.findIndex((item) => item.id === id);
    if (at >= 0) {
      const old = this.#rows.get(id);
      old.replaceWith(this.#row(Object.assign(this.items[at], state)));
    }
    if (undone && at >= 0) this.moveTo(at);
    else this.#draw();
  }

  /** Keys and colours move up when a class goes. */
  #follow(names) {
    if (this.#classesChanged(names)) this.setItems(this.items);
  }

  #drawRows() {
    this.#rows.clear();
    fill(this.#list, this.items.map((item) => this.#row(item)));
  }

  #row(item) {
    const excerpt = item.excerpt?.map(({ text, word }) => (word === null ? text : h("mark", text)));
    const open = () => {
      this.moveTo(this.items.indexOf(item));
      this.#stage.scrollIntoView({ block: "nearest" });
    };
    const row = h("li", { onclick: open, "data-id": item.id },
      h("p", { dir: "auto" }, excerpt ?? item.text.slice(0, EXCERPT)), standing(item, this.workspace.classes));
    this.#rows.set(item.id, row);
    return row;
  }

  #draw() {
    this.#list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    if (!this.current) return fill(this.#stage, this.#placeholder);
    this.#rows.get(this.current.id).setAttribute("aria-current", "true");
    this.card.show(this.current, this.items[this.at + 1]);
    if (!this.card.element.isConnected) fill(this.#stage, this.card.element);
  }

  /** Scrolls the list alone: in a narrow window, scrollIntoView would carry the card out of sight. */
  reveal() {
    const [row, scroller] = [this.#rows.get(this.current?.id), this.#list.parentElement];
    if (!row) return;
    const [inner, outer] = [row.getBoundingClientRect(), scroller.getBoundingClientRect()];
    const [above, below] = [inner.top - outer.top, inner.bottom + 2 * inner.height - outer.bottom];
    scroller.scrollTop += above < 0 ? above : Math.max(0, Math.min(below, above));
  }
}

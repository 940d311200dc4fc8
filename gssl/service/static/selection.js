// Ticking listed documents, and giving them all one class.

import { button, changes, fill, h } from "./dom.js";
import { picker } from "./picker.js";
import { count } from "./wording.js";

export class Selection {
  #ids = new Set();
  #boxes = new Map();
  #changed = changes();
  #all = h("input", { type: "checkbox", onchange: () => this.#tick([...this.#boxes.keys()], this.#all.checked) });
  #actions = h("div.buttons");
  #picking = h("div");
  element = h("div", h("div.buttons", h("label.inline", this.#all, "All listed"), this.#actions), this.#picking);

  constructor(workspace) {
    this.workspace = workspace;
  }

  /** Only what is listed can be ticked, so nobody labels what they could not see. */
  list(items) {
    const box = (id) => h("input", { type: "checkbox", "aria-label": `Select ${id}`, onchange: ({ target }) => this.#tick([id], target.checked) });
    this.#boxes = new Map(items.map(({ id }) => [id, box(id)]));
    this.#tick([...this.#ids].filter((id) => !this.#boxes.has(id)), false);
  }

  box = ({ id }) => this.#boxes.get(id);

  #tick(ids, on) {
    ids.forEach((id) => (on ? this.#ids.add(id) : this.#ids.delete(id)));
    this.#boxes.forEach((box, id) => (box.checked = this.#ids.has(id)));
    const { size } = this.#ids;
    this.#all.checked = size > 0 && size === this.#boxes.size;
    if (!this.#changed([...this.#ids])) return;
    fill(this.#picking);
    fill(this.#actions, size > 0 && [
      button(`Label ${count(size, "document")}`, () => this.#pick(), { class: "primary" }),
      button("Clear their labels", () => this.#give(this.#seen(), null))]);
  }

  #seen = () => [...this.#ids].map((id) => [id, this.workspace.standings.of(id).given]);

  #pick() {
    const seen = this.#seen();
    const given = seen.filter(([, label]) => label !== null).length;
    const warning = this.workspace.classes.areTags
      ? h("p.muted", "Each keeps the tags that it shows, and they all become given ones.")
      : given > 0 && h("p.problem", `This replaces ${count(given, "given label")}.`);
    fill(this.#picking, warning,
      picker(this.workspace.classes, (label) => (label === null ? fill(this.#picking) : this.#give(seen, label))));
  }

  #give(seen, label) {
    this.workspace.labelling.add(seen, label);
    this.#tick([...this.#ids], false);
  }
}

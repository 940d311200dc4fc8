// A corpus's classes in their stored order, which gives each its key and its colour in every browser.

import { h } from "./dom.js";
import { NONE, partsOf } from "./tags.js";

export { NONE };
export const NONE_KEY = "O";
const KEYS = [..."1234567890"];
const HUES = [258, 150, 35, 315, 85, 200, 0, 125, 285, 60];

/** Equal for the spellings that the service takes for one class. */
export const folded = (name) =>
  name.normalize("NFC").toLowerCase().trim().replace(/\s+/g, " ").replace(/(?<=[\p{L}\p{M}])[ _\p{Pd}]+(?=\p{L})/gu, "");

export const colourAt = (place) => ({ "--hue": HUES[place] ?? (place * 137.5) % 360, "--vivid": place < 0 ? 0 : 1 });

export class Classes {
  /** `order` has null where a class was. With `areTags`, a document may have several. */
  constructor(order, areTags = false) {
    Object.assign(this, { order, areTags });
    this.names = order.filter((name) => name !== null);
    this.withKeys = order.slice(0, KEYS.length).filter((name) => name !== null);
  }

  keyOf = (label) => (label === NONE ? NONE_KEY : KEYS[this.order.indexOf(label)]);
  ofKey = (key) => (key.toUpperCase() === NONE_KEY ? NONE : this.order[KEYS.indexOf(key)]);

  /** Rows that have a `label`, with those of no stored class last. */
  inOrder(rows) {
    const place = ({ label }) => (this.order.includes(label) ? this.order.indexOf(label) : this.order.length);
    return rows.toSorted((one, other) => place(one) - place(other));
  }

  /** The attributes that colour an element and all inside it. What has no place is grey. */
  colour = (label) => colourAt(this.order.indexOf(label));

  /** One for each of its tags. */
  chip = (label) => partsOf(label).map((name) => h("span.chip", { ...this.colour(name), title: name, dir: "auto" }, name));
}

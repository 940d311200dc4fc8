// A corpus's classes, in the order in which this browser met them, so that each keeps its key and its colour.

import { h } from "./dom.js";

export const NONE = "(none)";
const KEYS = [..."1234567890"];
const HUES = [258, 150, 35, 315, 85, 200, 0, 125, 285, 60];

const STORED_AS = "classes of ";

/** So that a dropped corpus leaves no names behind in this browser. */
export function forgetClassesExcept(corpora) {
  for (const item of Object.keys(localStorage)) {
    if (item.startsWith(STORED_AS) && !corpora.includes(item.slice(STORED_AS.length))) localStorage.removeItem(item);
  }
}

export class Classes {
  #item;

  constructor(corpus) {
    this.#item = STORED_AS + corpus;
    this.names = JSON.parse(localStorage.getItem(this.#item)) ?? [];
  }

  add(labels) {
    this.#keep([...new Set([...this.names, ...labels])]);
  }

  keepOnly(labels) {
    const present = new Set(labels);
    this.#keep(this.names.filter((name) => present.has(name)));
  }

  #keep(names) {
    this.names = names;
    if (names.length) localStorage.setItem(this.#item, JSON.stringify(names));
    else localStorage.removeItem(this.#item);
  }

  get withKeys() {
    return this.names.slice(0, KEYS.length);
  }

  keyOf = (label) => KEYS[this.names.indexOf(label)];
  ofKey = (key) => this.names[KEYS.indexOf(key)];

  /** The attribute that colours an element and all inside it. */
  colour(label) {
    const place = this.names.indexOf(label);
    return { "--hue": HUES[place] ?? (place * 137.5) % 360 };
  }

  chip = (label) => h("span.chip", { ...this.colour(label), title: label, dir: "auto" }, label);
}

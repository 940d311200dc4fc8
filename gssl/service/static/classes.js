// A corpus's classes in their stored order, which gives each its key and its colour in every browser.

import { breakable, h } from "./dom.js";
import { NONE, joined, partsOf, tagsOf } from "./tags.js";

export { NONE };
export const NONE_KEY = "O";
const KEYS = [..."1234567890"];
const HUES = [258, 150, 35, 315, 85, 200, 0, 125, 285, 60];
const SHADES = [0, 0.17, -0.17]; // added to the lightness
const VIVIDNESS = [1, 0.5, 1.4];

/** Equal for the spellings that the service takes for one class. */
export const folded = (name) =>
  name.replace(/[\uff01-\uffee]+/g, (letters) => letters.normalize("NFKC")).normalize("NFC").toLowerCase().trim().replace(/\s+/g, " ")
    .replace(/(?<=[\p{L}\p{M}])[.。]$/u, "").replace(/(?<=[\p{L}\p{M}])[ _\p{Pd}]+(?=\p{L})/gu, "");

/** The hues come again in other shades, then in another vividness, and then turned a little. A place of -1 is grey. */
export function colourAt(place) {
  if (place < 0) return { "--hue": 0, "--shade": 0, "--vivid": 0 };
  const round = Math.floor(place / HUES.length);
  const looks = SHADES.length * VIVIDNESS.length;
  return {
    "--hue": HUES[place % HUES.length] + 11 * Math.floor(round / looks),
    "--shade": SHADES[round % SHADES.length],
    "--vivid": VIVIDNESS[Math.floor(round / SHADES.length) % VIVIDNESS.length],
  };
}

export class Classes {
  /** From the corpus's overview. The order has null where a class was. With tags, a document may have several. */
  constructor({ class_order: order = [], class_ids: ids = {}, class_names: namesById = {}, tags: areTags = false, emptied = [], parents = {} } = {}, earlier) {
    Object.assign(this, { order, areTags, namesById, ids: new Map(Object.entries(ids)) });
    this.parents = new Map(Object.entries(parents)); // the theme of each sub-theme
    this.seenIds = earlier?.seenIds ?? new Map(); // also of former names, which a picker or a card may still show
    this.ids.forEach((id, name) => this.seenIds.set(name, id));
    this.names = order.filter((name) => name !== null);
    this.withKeys = order.slice(0, KEYS.length).filter((name) => name !== null);
    this.inUse = this.names.filter((name) => !emptied.includes(name)); // an emptied class only keeps its key
    this.allHaveKeys = this.inUse.every((name) => this.withKeys.includes(name));
  }

  keyOf = (label) => (label === NONE ? NONE_KEY : KEYS[this.order.indexOf(label)]);
  ofKey = (key) => (key.toUpperCase() === NONE_KEY ? NONE : this.order[KEYS.indexOf(key)]);

  /** The ids of the classes in these labels, by name, with null for a new one. They outlive a rename or a merge. */
  idsIn = (labels) => Object.fromEntries(labels.flatMap(tagsOf).map((name) => [name, this.seenIds.get(name) ?? null]));

  /** The person has typed this name. Unless a class has it now, they mean a new one. */
  typed(name) {
    if (!this.ids.has(name)) this.seenIds.delete(name);
    return name;
  }

  /** A label that was written under the `earlier` classes, as it is called now. Null if its classes were removed. */
  renamed(label, earlier) {
    const now = (name) => (earlier.ids.has(name) ? this.namesById[earlier.ids.get(name)] : name);
    const names = partsOf(label).map(now).filter(Boolean);
    return names.length ? joined(names.filter((name) => name !== NONE)) : null;
  }

  /** A class without a parent is its own theme. */
  themeOf = (name) => this.parents.get(name) ?? name;
  isSubtheme = (name) => this.themeOf(name) !== name;
  subthemesOf = (theme) => this.names.filter((name) => name !== theme && this.themeOf(name) === theme);

  /** The `names` with each theme before its sub-themes. `compare` orders the themes, and the sub-themes of each. */
  grouped(names, compare) {
    return names.toSorted((one, other) =>
      compare(this.themeOf(one), this.themeOf(other)) || this.isSubtheme(one) - this.isSubtheme(other) || compare(one, other));
  }

  /** Rows that have a `label`, grouped by theme, with those of no stored class last. */
  inOrder(rows) {
    const place = (name) => (this.order.includes(name) ? this.order.indexOf(name) : this.order.length);
    const byName = new Map(rows.map((row) => [row.label, row]));
    return this.grouped([...byName.keys()], (one, other) => place(one) - place(other)).map((name) => byName.get(name));
  }

  /** The same rows of sizes, in which a theme also counts the documents of its sub-themes. */
  withThemeTotals(sizes) {
    const total = (theme, key) => sizes.filter(({ label }) => this.themeOf(label) === theme).reduce((sum, size) => sum + size[key], 0);
    return sizes.map((size) => (this.areTags || !this.subthemesOf(size.label).length
      ? size : { ...size, given: total(size.label, "given"), predicted: total(size.label, "predicted"), confidence: null }));
  }

  /** The attributes that colour an element and all inside it. What has no place is grey. */
  colour = (label) => colourAt(this.order.indexOf(label));

  /** One for each of its tags. */
  chip = (label) => partsOf(label).map((name) => h("span.chip", { ...this.colour(name), title: name, dir: "auto" }, breakable(name)));
}

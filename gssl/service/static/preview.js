// A file's first rows, with a choice above each column of what it is for.

import { fill, h, select } from "./dom.js";

const ROLES = [["", "Keep as it is"], ["text", "Text"], ["label", "Label"], ["id", "Id"], ["link", "Link"]];
const SINGLE = ["label", "id"];

export class Preview {
  element = h("div.preview.panel", { hidden: true });
  #columns = [];
  #guessed = new Set();

  show(all) {
    // Those in use come first, or a wide table would hide them.
    const columns = all.toSorted((one, other) => !one.role - !other.role);
    this.#columns = all;
    this.#guessed = new Set(columns.map(({ role }) => role));
    this.element.hidden = !columns.length;
    const choices = columns.map((column) => select(`Use of ${column.name}`, ROLES, column.role ?? "", (role) => {
      for (const other of columns) {
        if (other.name === column.name) other.role = role;
        else if (SINGLE.includes(role) && other.role === role) other.role = "";
      }
      mark();
    }));
    const mark = () => choices.forEach((choice, i) => (choice.value = choice.dataset.role = columns[i].role ?? ""));
    mark();
    fill(this.element, h("table",
      h("thead", h("tr", choices.map((choice) => h("td", choice))), h("tr", columns.map(({ name }) => h("th", { dir: "auto" }, name)))),
      h("tbody", (columns[0]?.cells ?? []).map((_, row) => h("tr", columns.map(({ cells }) => h("td", { dir: "auto", title: cells[row] }, cells[row])))))));
  }

  /** As the service takes them. An empty name says "no column", where the service would otherwise take the usual one. */
  get options() {
    const named = (role) => [...new Set(this.#columns.filter((column) => column.role === role).map(({ name }) => name))];
    const one = (role) => named(role)[0] ?? (this.#guessed.has(role) ? "" : null);
    return { text_column: named("text"), label_column: one("label"), id_column: one("id"), link: named("link") };
  }
}

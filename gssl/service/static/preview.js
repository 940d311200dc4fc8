// A file's first rows, with a choice above each column of what it is for.

import { fill, h, select } from "./dom.js";

const ROLES = [["", "Keep as it is"], ["text", "Text"], ["label", "Label"], ["parent", "Theme"], ["id", "Id"], ["link", "Link"], ["embedding", "Embedding"]];
const SINGLE = ["parent", "id", "embedding"];

export class Preview {
  #table = h("div.preview.panel");
  #remark = h("p.muted");
  element = h("div.stack", { hidden: true }, this.#table, this.#remark);
  #columns = [];
  #chosen = null; // by name, all columns' roles, once the person has changed one

  forgetChoices() {
    this.#chosen = null;
  }

  /** The person's own choices outlast a new look at the same columns. */
  show(guessed) {
    const chosen = guessed.every(({ name }) => this.#chosen?.has(name)) ? this.#chosen : null;
    const all = guessed.map((column) => ({ ...column, role: chosen ? chosen.get(column.name) : column.role }));
    // Those in use come first, or a wide table would hide them.
    const columns = all.toSorted((one, other) => !one.role - !other.role);
    this.#columns = all;
    this.element.hidden = !columns.length;
    const choices = columns.map((column) => select(`Use of ${column.name}`, ROLES, column.role ?? "", (role) => {
      for (const other of columns) {
        if (other.name === column.name) other.role = role;
        else if (SINGLE.includes(role) && other.role === role) other.role = "";
      }
      this.#chosen = new Map(columns.map((each) => [each.name, each.role]));
      mark();
    }));
    const mark = () => {
      choices.forEach((choice, i) => (choice.value = choice.dataset.role = columns[i].role ?? ""));
      const hasIds = columns.some(({ role }) => role === "id");
      const passedOver = guessed.find(({ role, usual_role }) => usual_role === "id" && !role);
      const labels = columns.filter(({ role }) => role === "label");
      fill(this.#remark, !hasIds && passedOver && `The column “${passedOver.name}” has repeats or gaps, so the ids come from the texts. `,
        labels.length > 1 && `${labels.length} columns hold labels, so a text may have several, as tags.`);
    };
    mark();
    fill(this.#table, h("table",
      h("thead", h("tr", choices.map((choice) => h("td", choice))), h("tr", columns.map(({ name }) => h("th", { dir: "auto" }, name)))),
      h("tbody", (columns[0]?.cells ?? []).map((_, row) => h("tr", columns.map(({ cells }) => h("td", { dir: "auto", title: cells[row] }, cells[row])))))));
  }

  /** As the service takes them. An empty name says "no column", where the service would otherwise take the usual one. */
  get options() {
    const named = (role) => [...new Set(this.#columns.filter((column) => column.role === role).map(({ name }) => name))];
    const one = (role) => named(role)[0] ?? (this.#columns.some(({ usual_role }) => usual_role === role) ? "" : null);
    const labels = named("label").length ? named("label") : one("label");
    const unlinks = this.#columns.some(({ role, usual_role }) => usual_role === "link" && role !== "link");
    const link = [...(unlinks ? [""] : []), ...named("link")];
    return { text_column: named("text"), label_column: labels, parent_column: one("parent"), id_column: one("id"), link, embedding_column: one("embedding") };
  }
}

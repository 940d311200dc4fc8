// One document, with its reasons and the buttons that label it.

import { button, fill, h } from "./dom.js";
import { markedText, reasons } from "./reasons.js";
import { percent } from "./wording.js";

const REASONS = 6;
const LONG = 50_000; // characters; more would stall the browser at each key
const KEPT = 50;
const FLICKING_MS = 120; // someone who holds a key down is not reading

export const proposal = (item) => {
  if (item.source === "predicted") return item.label;
  return item.suggested && item.suggested !== item.label ? item.suggested : null;
};

export function standing(item, classes) {
  if (item.label === null) return h("span.standing.muted", "no label");
  if (item.source === "given" && proposal(item)) {
    return h("span.standing", h("span", { "data-source": "given" }, classes.chip(item.label)),
      h("span.muted", "but looks like"), classes.chip(item.suggested));
  }
  const how = item.source === "given" ? "✓ given" : percent(item.confidence);
  return h("span.standing", { "data-source": item.source }, classes.chip(item.label), h("span.muted", how));
}

export class Card {
  element = h("article.card.panel", { "aria-label": "Document" });
  #details = new Map(); // by id, a promise of its whole text or its explanation
  #known = new Map(); // those that have arrived
  #item;
  #timer;
  #text = h("div.text", { dir: "auto", tabindex: 0 });
  #head = h("header");
  #actions = h("div.actions");
  #why = h("section.why", { "aria-label": "Reasons" });

  constructor(workspace, actions) {
    this.workspace = workspace;
    this.actions = actions;
    fill(this.element, this.#head, this.#text, this.#actions, this.#why);
  }

  forgetReasons() {
    this.#details.clear();
    this.#known.clear();
  }

  show(item, following) {
    if (item.id !== this.#item?.id) {
      this.#drawDetails(item, this.#known.get(item.id) ?? { text: item.text });
      this.#text.scrollTop = 0;
    }
    this.#item = item;
    this.drawLabels();
    clearTimeout(this.#timer);
    this.#timer = setTimeout(async () => {
      const details = await this.#load(item);
      if (this.#item !== item) return;
      this.#drawDetails(item, details);
      if (following) this.#load(following);
    }, this.#known.has(item.id) ? 0 : FLICKING_MS);
  }

  scroll(direction) {
    this.#text.scrollTop += (direction * this.#text.clientHeight) / 3;
  }

  drawLabels() {
    const [item, { classes, canUndo }] = [this.#item, this.workspace];
    if (!item) return;
    const { give, type, skip, undo } = this.actions;
    const proposed = proposal(item);
    fill(this.#head, h("bdi.id", { title: item.id }, item.id), standing(item, classes));
    const choice = (label) =>
      h("button.class", {
        ...classes.colour(label), type: "button", title: label, onclick: () => give(label),
        "aria-pressed": String(item.source === "given" && item.label === label), "data-proposed": label === proposed,
      }, classes.keyOf(label) && h("kbd", { "aria-hidden": "true" }, classes.keyOf(label)), h("bdi", label));
    const offered = [...new Set([...classes.withKeys, item.label, proposed])].filter((label) => label !== null);
    const more = classes.names.length > classes.withKeys.length ? "Other class" : "New class";
    fill(this.#actions,
      offered.length > 0 && h("div.buttons.offered", offered.map(choice)),
      h("div.buttons",
        proposed !== null && button(h("span", item.suggested ? "Change to " : "Accept ", h("bdi", proposed)),
          () => give(proposed), { key: "Enter", class: "primary" }),
        button(more, type, { key: "N", class: !offered.length && "primary" }),
        button(item.source === "given" ? "Keep" : "Skip", skip, { key: "→" }),
        item.source === "given" && button("Clear", () => give(null), { key: "X" }),
        button("Undo", undo, { key: "U", class: "quiet apart", disabled: !canUndo })));
  }

  #load({ id, text }) {
    if (!this.#details.has(id)) {
      const details = this.#fetch(id).then(
        (found) => {
          if (this.#details.get(id) === details) this.#known.set(id, found);
          return found;
        },
        (error) => {
          this.#details.delete(id);
          return { text, remark: `Its text may be cut short. ${error.message}` };
        },
      );
      this.#details.set(id, details);
      if (this.#details.size > KEPT) {
        const [oldest] = this.#details.keys();
        this.#details.delete(oldest);
        this.#known.delete(oldest);
      }
    }
    return this.#details.get(id);
  }

  async #fetch(id) {
    let remark = "Label a document or two of each class and propagate. The deciding words will then show here.";
    if (this.workspace.hasPredictions) {
      try {
        return { why: await this.workspace.get("explain", { id, top: REASONS }) };
      } catch (error) {
        if (error.status !== 422) throw error;
        remark = error.message;
      }
    }
    return { text: (await this.workspace.get("document", { id })).text, remark };
  }

  #drawDetails(item, { why, text, remark }) {
    const parts = why ? markedText(why, this.workspace.classes) : [text];
    const last = parts.at(-1);
    if (typeof last === "string" && last.length > LONG) {
      const rest = button("Show the rest", () => rest.replaceWith(last.slice(LONG)));
      parts.splice(-1, 1, last.slice(0, LONG), rest);
    }
    const scrolled = this.#text.scrollTop;
    fill(this.#text, parts);
    if (!this.#text.textContent.trim()) fill(this.#text, h("em.muted", "This document is blank."));
    this.#text.scrollTop = scrolled;
    fill(this.#why, why ? reasons(why, item, this.workspace) : remark && h("p.muted.wide", remark));
  }
}

// One document, with its other columns, its reasons and the buttons that label it.

import { NONE } from "./classes.js";
import { button, changes, fill, h } from "./dom.js";
import { picker } from "./picker.js";
import { markedText, reasons } from "./reasons.js";
import { inWords, partsOf, tagsOf } from "./tags.js";
import { count, percent } from "./wording.js";

const REASONS = 6;
const LONG = 50_000; // characters; more would stall the browser at each key
const KEPT = 50;
const FLICKING_MS = 120; // someone who holds a key down is not reading

/** Whether the audit's doubt about an item is still open. Any given label settles one about a model's answer. */
export function isDoubted(item, { given, answer, confirmed }) {
  return item.isAnswer ? given === null && item.doubted === answer : item.doubted === given && !confirmed;
}

export function proposal(item, standing) {
  if (isDoubted(item, standing)) return item.suggested;
  if (standing.source === "predicted" || standing.source === "asked") return standing.label;
  return standing.seemsNone ? NONE : null;
}

export function standingLine(item, standing, classes) {
  const { label, source, confidence, answer, askedBy, confirmed, waiting, gone } = standing;
  const saving = waiting && h("span.waiting", "not saved yet");
  const chipOf = (shown, from) => h("span.chips", { "data-source": from }, classes.chip(shown));
  const said = source !== "given" && answer !== null && [h("span.muted.teacher", h("bdi", askedBy), " said"), chipOf(answer, "asked")];
  if (isDoubted(item, standing)) return h("span.standing", said || chipOf(label, source), h("span.muted", "but looks like"), classes.chip(item.suggested));
  if (source === "asked") return h("span.standing", said, saving || h("span.muted", percent(confidence)));
  if (label === null) return h("span.standing.muted", { "data-source": source }, gone ? "removed" : standing.seemsNone ? "no tag" : "no label", said, saving);
  const how = source === "given" ? (confirmed ? "✓ confirmed" : "✓ given") : percent(confidence);
  return h("span.standing", chipOf(label, source), saving || h("span.muted", how), said);
}

export class Card {
  element = h("article.card.panel", { "aria-label": "Document" });
  #details = new Map(); // by id, a promise of its whole text, its cells and its explanation
  #known = new Map(); // those that have arrived
  #item;
  #timer;
  #changed = changes();
  #head = h("header");
  #cells = h("dl.cells");
  #text = h("div.text", { dir: "auto", tabindex: 0 });
  #actions = h("div.actions");
  #picking = h("div.actions", { hidden: true });
  #why = h("section.why", { "aria-label": "Reasons" });

  constructor(workspace, actions) {
    this.workspace = workspace;
    this.actions = actions;
    fill(this.element, this.#head, this.#cells, this.#text, this.#actions, this.#picking, this.#why);
  }

  forgetReasons() {
    this.#details.clear();
    this.#known.clear();
  }

  show(item, following) {
    if (item.id !== this.#item?.id) {
      this.closePicker();
      this.#drawDetails(this.#known.get(item.id) ?? { text: item.text });
      this.#text.scrollTop = 0;
    }
    this.#item = item;
    this.drawLabels();
    clearTimeout(this.#timer);
    this.#timer = setTimeout(async () => {
      const details = await this.#load(item);
      if (this.#item !== item) return;
      this.#drawDetails(details);
      if (following) this.#load(following);
    }, this.#known.has(item.id) ? 0 : FLICKING_MS);
  }

  scroll(direction) {
    this.#text.scrollTop += (direction * this.#text.clientHeight) / 3;
  }

  /** The picker takes the buttons' place. `give` gets the class, if one is chosen, and `does` says what that will do. */
  pick(give, does) {
    const answer = (label) => (this.closePicker(), label !== null && give(label));
    fill(this.#picking, this.#aboutTicked(), picker(this.workspace.classes, answer, { does }));
    [this.#picking.hidden, this.#actions.hidden] = [false, true];
    this.#picking.querySelector("input").focus();
  }

  closePicker() {
    fill(this.#picking);
    [this.#picking.hidden, this.#actions.hidden] = [true, false];
  }

  drawLabels() {
    const item = this.#item;
    if (!item) return;
    const { classes, labelling } = this.workspace;
    const standing = this.actions.standingOf(item.id);
    const aboutTicked = this.#aboutTicked();
    const shown = [item.id, standing, classes.order, classes.inUse, classes.areTags, labelling.canUndo, aboutTicked?.textContent];
    if (!this.#changed(shown)) return;
    fill(this.#head, h("bdi.id", { title: item.id }, item.id), standingLine(item, standing, classes));
    fill(this.#actions, aboutTicked, aboutTicked ? this.#buttonsForTicked() : this.#buttonsFor(item, standing));
  }

  /** A line that says which documents the buttons act on, unless that is the card's own. */
  #aboutTicked() {
    const ticked = this.actions.ticked();
    if (!ticked.length) return null;
    const given = ticked.filter((id) => this.actions.standingOf(id).given !== null).length;
    const warning = this.workspace.classes.areTags
      ? "Each keeps the tags that it shows, and they all become given ones."
      : given > 0 && h("span.problem", `This replaces ${count(given, "given label")}.`);
    return h("p.ticked", h("strong", `For ${count(ticked.length, "ticked document")}.`), " ", warning);
  }

  #buttonsForTicked() {
    const { give, untick } = this.actions;
    const { withKeys } = this.workspace.classes;
    return [
      withKeys.length > 0 && h("div.buttons.offered", withKeys.map((label) => this.#classButton(label))),
      h("div.buttons", this.#classButton(NONE), this.#pickerButton(),
        button("Clear their labels", () => give(null), { key: "X" }), button("Untick", untick, { key: "Esc" }), this.#undoButton()),
    ];
  }

  #buttonsFor(item, standing) {
    const { classes } = this.workspace;
    const { give, accept, keep, skip } = this.actions;
    const proposed = proposal(item, standing);
    const isGiven = standing.source === "given";
    const isDone = classes.areTags && isGiven && proposed === null;
    const choice = (label) => this.#classButton(label, { ...standing, proposed });
    const offered = [...new Set([...classes.withKeys, ...tagsOf(standing.label), ...tagsOf(proposed)])];
    const proposedInWords = proposed === NONE && classes.areTags ? "no tag" : inWords(proposed);
    return [
      offered.length > 0 && h("div.buttons.offered", offered.map(choice)),
      h("div.buttons",
        proposed !== null && button(h("span", isGiven || isDoubted(item, standing) ? "Change to " : "Accept ", h("bdi", proposedInWords)), accept, { key: "Enter", class: "primary" }),
        isDone && button("Done", accept, { key: "Enter", class: "primary" }),
        isDoubted(item, standing) && button("Keep", keep, { key: "Y" }),
        choice(NONE),
        this.#pickerButton(),
        !isDone && button(isGiven && !isDoubted(item, standing) ? "Next" : "Skip", skip, { key: "→" }),
        isGiven && button("Clear", () => give(null), { key: "X" }),
        this.#undoButton()),
    ];
  }

  #classButton(label, { given = null, proposed = null, chances = {} } = {}) {
    const { classes } = this.workspace;
    const none = classes.areTags ? "No tag" : "None of these";
    const content = [
      classes.keyOf(label) && h("kbd", { "aria-hidden": "true" }, classes.keyOf(label)),
      h("bdi", label === NONE ? none : label),
      Object.hasOwn(chances, label) && h("span.chance", { "aria-hidden": "true" }, percent(chances[label])),
    ];
    return h("span.choice", classes.colour(label), button(content, () => this.actions.give(label), {
      class: "class", title: label, "aria-pressed": String(partsOf(given).includes(label)), "data-proposed": partsOf(proposed).includes(label),
    }));
  }

  #pickerButton() {
    const { allHaveKeys, areTags, names } = this.workspace.classes;
    const text = allHaveKeys ? `New ${areTags ? "tag" : "class"}` : `All ${areTags ? "tags" : "classes"}`;
    return button(text, this.actions.type, { key: "N", class: !names.length && "primary" });
  }

  #undoButton() {
    return button("Undo", () => this.workspace.undo(), { key: "U", class: "quiet apart", disabled: !this.workspace.labelling.canUndo });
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
    const [stored, explained] = await Promise.all([this.workspace.get("document", { id }), this.#explain(id)]);
    return { ...stored, ...explained };
  }

  async #explain(id) {
    if (this.actions.blind) return { remark: "The prediction is hidden, so that it cannot lead you. Answer each in turn; you may stop at any time." };
    if (!this.workspace.hasPredictions) {
      return { remark: "Label a document or two of each class and press Propagate. The deciding words will then show here." };
    }
    try {
      return { why: await this.workspace.get("explain", { id, top: REASONS }) };
    } catch (error) {
      if (error.status !== 422) throw error;
      return { remark: error.message };
    }
  }

  #drawDetails({ why, text, cells = [], remark }) {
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
    fill(this.#cells, cells.map(({ column, value }) => h("div", h("dt", column), h("dd", { dir: "auto", title: value.slice(0, 2000) }, value.slice(0, 200)))));
    fill(this.#why, why ? reasons(why, this.workspace) : remark && h("p.muted.wide", remark));
  }
}

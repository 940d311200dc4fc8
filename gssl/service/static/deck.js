// A list of documents beside the card of the current one. Review, Documents and Audit are each a deck.
// An item is {id, text}, perhaps with a marked `excerpt`, or with a `doubted` and a `suggested` class. It holds no label.

import { Card, isDoubted, proposal, standingLine } from "./card.js";
import { changes, fill, h, toast } from "./dom.js";
import { Selection } from "./selection.js";
import { NONE, inWords, partsOf, toggled } from "./tags.js";
import { count } from "./wording.js";

const EXCERPT = 240;
const NOTICING_MS = 800; // a key that comes sooner after a change was meant for what the card showed before

export class Deck {
  items = [];
  at = 0; // one past the last item, it shows the placeholder
  #rows = new Map(); // by id: its element, and whether its standing has changed
  #list = h("ol.rows");
  #stage = h("div.stage");
  #placeholder = null;
  #seen = {}; // the card's standing, and the one before it
  heading = h("h2");
  tools = h("div.tools");
  footer = h("div.more");

  /** A `blind` deck shows no prediction and no reason. One that `isQueue` asks for the labels that are missing, so it
   * moves on past documents that have one. A `tickable` one has a `selection`. */
  constructor(workspace, signal, { title, onMove = () => {}, blind = false, isQueue = false, tickable = false }) {
    Object.assign(this, { workspace, title, onMove, isQueue });
    this.selection = tickable ? new Selection(this) : null;
    this.standingOf = (id) => {
      const standing = workspace.standings.of(id);
      return blind && standing.source !== "given" ? { ...standing, label: null, confidence: null, answer: null, source: "none", seemsNone: false, chances: {} } : standing;
    };
    this.card = new Card(workspace, {
      blind,
      standingOf: this.standingOf,
      give: (label) => this.#choose(label),
      accept: () => this.#accept(),
      type: () => this.type(),
      keep: () => this.#keep(),
      skip: () => this.#skip(),
      ticked: () => this.#ticked,
      untick: () => this.selection.clear(),
    });
    const list = h("section.list.panel", { "aria-label": title }, this.heading, this.tools, h("div.scroll", this.#list, this.footer));
    this.element = h("div.deck", this.#stage, list);
    workspace.on("labels", () => this.#drawStandings(), signal);
    workspace.on("overview", () => this.#drawStandings(), signal);
    workspace.on("revision", () => (this.card.forgetReasons(), this.#draw()), signal);
    workspace.on("undo", (ids) => ids.length === 1 && this.#rows.has(ids[0]) && this.moveTo(this.#place(ids[0])), signal);
  }

  get current() {
    return this.items[this.at];
  }

  /** What stands in the card's place when there is no current item. */
  set placeholder(element) {
    this.#placeholder = element;
    if (!this.current) fill(this.#stage, element);
  }

  /** Call it before `setItems` with any new items, so that their labels are known. */
  meet(items) {
    return this.workspace.standings.watch(this.title, [...this.#ticked, ...[...this.items, ...items].map(({ id }) => id)]);
  }

  setItems(items, at = this.at) {
    this.items = items;
    this.at = Math.max(0, Math.min(at, items.length));
    this.element.classList.toggle("bare", !items.length);
    this.#rows.clear();
    fill(this.#list, items.map((item) => this.#row(item)));
    this.#drawStandings();
    this.#draw();
  }

  moveTo(at) {
    const last = this.#ticked.length ? this.items.length - 1 : this.items.length; // the ticked ones need the card's buttons
    this.#show(Math.max(0, Math.min(at, last)));
    this.reveal();
    this.onMove();
  }

  #show(at) {
    this.at = at;
    this.#draw();
  }

  /** Returns whether the key was one of the deck's. */
  onKey(key, repeated) {
    const step = { j: 1, ArrowRight: 1, k: -1, ArrowLeft: -1 }[key];
    if (step > 0) this.#skip();
    if (step < 0) this.moveTo(this.at - 1);
    if (step || !this.current) return Boolean(step);
    const direction = { ArrowDown: 1, ArrowUp: -1 }[key];
    if (direction) {
      this.card.scroll(direction);
      return true;
    }
    const label = this.workspace.classes.ofKey(key);
    if (repeated) return false; // a held key must not label a row of unread documents
    if (label != null) this.#choose(label);
    else if (key === "x") this.#choose(null);
    else if (key === "n") this.type();
    else if (key === "Escape" && this.#ticked.length) this.selection.clear();
    else if (this.#ticked.length) return false;
    else if (key === "Enter") this.#accept();
    else if (key === "y") this.#keep();
    else return false;
    return true;
  }

  #place = (id) => this.items.findIndex((item) => item.id === id);

  get #ticked() {
    return this.selection?.ids ?? [];
  }

  /** For the selection. The card's buttons change sides, so a picker that was opened for other documents closes. */
  onTicked() {
    this.card.closePicker();
    if (this.#ticked.length && !this.current) this.moveTo(this.at);
    this.card.drawLabels();
  }

  /** The current document's standing as the person has had time to see it. In a queue, someone else's label may arrive
   * while they read the text, and they never mean to replace that. */
  get #noticed() {
    const { standing, before, since } = this.#seen;
    if (!before) return standing;
    const wasAnsweredMeanwhile = this.isQueue && before.given === null && standing.given !== null;
    return wasAnsweredMeanwhile || performance.now() - since < NOTICING_MS ? before : standing;
  }

  /** What a class does if it is chosen now. Every key, button and picker asks here, and the picker's hint says it. */
  #target() {
    const { classes, labelling, standings } = this.workspace;
    if (this.#ticked.length) {
      const seen = this.#ticked.map((id) => [id, standings.of(id).given]);
      return {
        says: (label) => `gives “${label}” to ${count(seen.length, "document")}`,
        choose: (label) => (labelling.add(seen, label), this.selection.clear()),
      };
    }
    const item = this.current;
    const seen = this.#noticed;
    const isTag = (label) => classes.areTags && ![null, NONE].includes(label);
    return {
      says: (label) => `${isTag(label) && partsOf(seen.label).includes(label) ? "takes away" : "gives"} “${label}”`,
      // A tag is switched on or off, and the document stays for the next one.
      choose: (label) => (isTag(label) ? this.#give(toggled(seen.label, label), item, seen, true) : this.#give(label, item, seen)),
    };
  }

  #choose(label) {
    this.#target().choose(label);
  }

  /** Opens the picker. */
  type() {
    const { says, choose } = this.#target();
    this.card.pick(choose, says);
  }

  #give(label, item = this.current, seen = this.#noticed, stays = label === null) {
    if (seen.gone) return toast(`The label of ${item.id} was not saved: that document was removed.`, { error: true });
    this.workspace.labelling.label([[item.id, seen.given]], label);
    this.#seen = {};
    if (stays) this.#look();
    else this.#moveOn(this.#place(item.id));
  }

  /** Goes to the item after that place, or in a queue to the next one without a given label. */
  #moveOn(from) {
    const next = this.items.findIndex(({ id }, i) => i > from && !(this.isQueue && this.standingOf(id).source === "given"));
    this.moveTo(next < 0 ? this.items.length : next);
  }

  /** From a labelled document, it is one step, so that earlier answers can be looked through. */
  #skip() {
    if (this.current && this.#noticed.given === null) this.#moveOn(this.at);
    else this.moveTo(this.at + 1);
  }

  #accept() {
    const [meant, { standing }] = [proposal(this.current, this.#noticed), this.#seen];
    if (this.isQueue && standing.source === "given" && this.#noticed.given === null) {
      toast(`Someone else has just labelled ${this.current.id} “${inWords(standing.given)}”. That stays.`);
      this.#moveOn(this.at);
    } else if (standing.source !== "given" && meant !== proposal(this.current, standing)) toast("The proposal has just changed. Look again.");
    else if (meant !== null) this.#give(meant);
    else if (standing.source === "given" && this.workspace.classes.areTags) this.#moveOn(this.at);
    else if (standing.source === "given") toast(`${this.current.id} has the label “${inWords(standing.given)}” already.`);
  }

  #keep() {
    const { current } = this;
    if (!isDoubted(current, this.#seen.standing)) return;
    if (current.isAnswer) return this.#give(current.doubted);
    this.workspace.labelling.confirm(current.id, current.doubted);
    this.moveTo(this.at + 1);
  }

  #row(item) {
    const excerpt = item.excerpt?.map(({ text, word }) => (word === null ? text : h("mark", text)));
    const open = (event) => {
      // A tick shows its document, without scrolling the list away from under the pointer.
      if (event.target.matches("input")) return event.target.checked && this.#show(this.#place(item.id));
      this.moveTo(this.#place(item.id));
      this.#stage.scrollIntoView({ block: "nearest" });
    };
    const element = h("li", { onclick: open, "data-id": item.id },
      this.selection?.box(item), h("p", { dir: "auto" }, excerpt ?? item.text.slice(0, EXCERPT)), h("span"));
    this.#rows.set(item.id, { element, changed: changes() });
    return element;
  }

  /** In place, so that the list keeps its order and its scrolling. */
  #drawStandings() {
    const { classes } = this.workspace;
    for (const item of this.items) {
      const [{ element, changed }, standing] = [this.#rows.get(item.id), this.standingOf(item.id)];
      if (changed([standing, partsOf(standing.label).map(classes.colour)])) element.lastChild.replaceWith(standingLine(item, standing, classes));
    }
    this.#look();
    this.card.drawLabels();
  }

  #look() {
    if (!this.current) return;
    const [{ id }, last] = [this.current, this.#seen];
    const standing = this.standingOf(id);
    if (last.id !== id || standing.waiting) this.#seen = { id, standing };
    else if (last.standing.label === standing.label && last.standing.given === standing.given) last.standing = standing;
    else this.#seen = { id, standing, before: this.#noticed, since: performance.now() };
  }

  #draw() {
    this.#list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    if (!this.current) {
      this.#seen = {};
      fill(this.#stage, this.#placeholder);
      return;
    }
    this.#rows.get(this.current.id).element.setAttribute("aria-current", "true");
    this.#look();
    this.card.show(this.current, this.items[this.at + 1]);
    if (!this.card.element.isConnected) fill(this.#stage, this.card.element);
  }

  /** Scrolls the list alone: in a narrow window, scrollIntoView would carry the card out of sight. */
  reveal() {
    const [row, scroller] = [this.#rows.get(this.current?.id)?.element, this.#list.parentElement];
    if (!row) return;
    const [inner, outer] = [row.getBoundingClientRect(), scroller.getBoundingClientRect()];
    const [above, below] = [inner.top - outer.top, inner.bottom + 2 * inner.height - outer.bottom];
    scroller.scrollTop += above < 0 ? above : Math.max(0, Math.min(below, above));
  }
}

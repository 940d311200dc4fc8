// Searching and filtering all the documents.

import { Deck } from "../deck.js";
import { button, complain, empty, failure, fill, h, onSubmit, select, waiting } from "../dom.js";
import { stay } from "../route.js";
import { count } from "../wording.js";

const PAGE = 50;
const TYPING_MS = 300;
const SOURCES = [["", "Any source"], ["given", "Given"], ["predicted", "Predicted"], ["none", "Without a label"]];
const ORDERS = [["", "In input order"], ["least-sure", "Least sure first"], ["most-sure", "Surest first"], ["id", "By id"]];
const TENTHS = [["", "Any confidence"], ...[...Array(10).keys()].map((i) => [`${i}`, `${10 * i}% to ${10 * i + 10}%`])];

export function documents(workspace, place, signal) {
  const deck = new Deck(workspace, signal, { title: "Documents", onMove: () => deck.items.length - deck.at < 5 && more() });
  let [next, turn, typing] = [null, 0, null];

  function change(name, value) {
    stay(Object.assign(place, { [name]: value }));
    load();
  }

  function query() {
    const { q, label, source, order, tenth } = place;
    // Confidences have four decimals, and the last tenth includes 1.
    const range = tenth && { min_confidence: tenth / 10, max_confidence: tenth < 9 ? tenth / 10 + 0.09995 : 1 };
    return { q, label, source: source || (tenth && "predicted"), order: order || "input", limit: PAGE, ...range };
  }

  async function load(keepPlace = false) {
    const mine = ++turn;
    next = null;
    deck.element.setAttribute("aria-busy", "true");
    if (!deck.items.length) deck.placeholder = waiting("Loading");
    try {
      const page = await workspace.get("documents", query());
      if (mine !== turn) return;
      const at = keepPlace ? page.items.findIndex(({ id }) => id === deck.current?.id) : 0;
      fill(deck.heading, count(page.total, "document"));
      deck.placeholder = page.total
        ? empty("That was the last one", "Change the search or the filters to see others.")
        : empty("No document matches", "Try fewer words, or part of one.", h("a", { href: workspace.link("documents") }, "Show all"));
      if (!keepPlace) deck.element.querySelector(".scroll").scrollTop = 0;
      show(page, [], Math.max(at, 0));
    } catch (error) {
      if (mine !== turn) return;
      deck.setItems([], 0);
      deck.placeholder = failure(error, () => load());
    }
    deck.element.removeAttribute("aria-busy");
  }

  async function more() {
    const [mine, after] = [turn, next];
    if (!after) return;
    next = null;
    try {
      const page = await workspace.get("documents", { ...query(), after });
      if (mine === turn) show(page, deck.items, deck.at);
    } catch (error) {
      if (mine === turn) next = after;
      complain(error);
    }
  }

  function show(page, earlier, at) {
    const listed = new Set(earlier.map(({ id }) => id));
    const items = page.items.filter(({ id }) => !listed.has(id));
    for (const item of items) item.text = item.excerpt.map((piece) => piece.text).join("");
    next = page.next;
    fill(deck.footer, next && button("Show more", more));
    deck.setItems([...earlier, ...items], at);
  }

  // Reloading would take the list from under someone who is working through it.
  function onRevision() {
    if (deck.at === 0) load(true);
    else deck.heading.replaceChildren(deck.heading.firstChild, button("Show new predictions", () => load(true), { class: "quiet" }));
  }

  function search() {
    clearTimeout(typing);
    if (!signal.aborted && box.value !== (place.q ?? "")) change("q", box.value);
  }

  const box = h("input", {
    type: "search", value: place.q, maxlength: 500, "aria-label": "Search", placeholder: 'Words, an id, or "exact text"',
    oninput: () => (clearTimeout(typing), (typing = setTimeout(search, TYPING_MS))),
  });
  const labels = [...new Set([...workspace.classes.names, place.label])].filter(Boolean).map((name) => [name, name]);
  const filter = (title, name, options) =>
    select(title, options, place[name] ?? "", (value) => (change(name, value), document.activeElement.blur()));
  const toolbar = h("form.toolbar", { role: "search", onsubmit: onSubmit(() => (search(), box.blur())) },
    box, filter("Class", "label", [["", "Any class"], ...labels]), filter("Source", "source", SOURCES),
    filter("Confidence", "tenth", TENTHS), filter("Order", "order", ORDERS));

  workspace.on("revision", onRevision, signal);
  deck.element.classList.add("browsing");
  deck.setItems([], 0);
  load();
  return { element: h("div.documents", toolbar, deck.element), onKey: (...key) => deck.onKey(...key) };
}

// Searching and filtering all the documents.

import * as api from "../api.js";
import { NONE } from "../classes.js";
import { Deck } from "../deck.js";
import { button, changes, complain, empty, failure, fill, h, onSubmit, select, waiting } from "../dom.js";
import { stay } from "../route.js";
import { count, number } from "../wording.js";

const PAGE = 50;
const MOST_LISTED = 5000; // as many as one undo takes back
const TYPING_MS = 300;
const SOURCES = [["", "Any source"], ["given", "Given"], ["asked", "A model's answer"], ["predicted", "Predicted"], ["none", "Without a label"]];
const ORDERS = [["", "In input order"], ["least-sure", "Least sure first"], ["most-sure", "Surest first"], ["id", "By id"]];
const TENTHS = [["", "Any confidence"], ...[...Array(10).keys()].map((i) => [`${i}`, `${10 * i}% to ${10 * i + 10}%`])];

export function documents(workspace, place, signal) {
  const onMove = () => deck.items.length - deck.at < 5 && more();
  const deck = new Deck(workspace, signal, { title: "Documents", onMove, tickable: true });
  deck.tools.append(deck.selection.element);
  // The ids of all the matches are fixed when the list is made, so a later page belongs to the same list as the first.
  let list = null; // {ids, total, tickable, marked, shown, isLoading}
  let turn = 0;
  let typing = null;

  function change(name, value) {
    stay(Object.assign(place, { [name]: value }));
    load();
  }

  function query() {
    const { q, word, label, source, order, tenth, column, value } = place;
    // Confidences have four decimals, and the last tenth includes 1.
    const range = tenth && { min_confidence: tenth / 10, max_confidence: tenth < 9 ? tenth / 10 + 0.09995 : 1 };
    const cell = column && value && { column, value };
    const named = { q, word, label, source: source || (tenth && "predicted"), order: order || "input" };
    return { ...Object.fromEntries(Object.entries(named).filter(([, each]) => each)), limit: MOST_LISTED, ...range, ...cell };
  }

  async function load() {
    const mine = ++turn;
    list = null;
    deck.element.setAttribute("aria-busy", "true");
    if (!deck.items.length) deck.placeholder = waiting("Loading");
    try {
      const marked = { q: place.q || null, word: place.word || null };
      const { ids, total } = await workspace.get("matches", query());
      const fresh = { ids, total, tickable: total > ids.length ? [] : ids, marked, shown: 0 };
      const items = mine === turn && (await nextPage(fresh));
      if (mine !== turn) return;
      list = fresh;
      fill(deck.heading, `${count(total, "document")}${place.word ? ` with the word “${place.word}”` : ""}`);
      deck.placeholder = total
        ? empty("That was the last one", "Change the search or the filters to see others.")
        : empty("No document matches", "Try fewer words, or part of one.", h("a", { href: workspace.link("documents") }, "Show all"));
      deck.element.querySelector(".scroll").scrollTop = 0;
      show(items, 0);
    } catch (error) {
      if (mine !== turn) return;
      deck.selection.list([], []);
      deck.setItems([], 0);
      deck.placeholder = failure(error, load);
    }
    deck.element.removeAttribute("aria-busy");
  }

  async function nextPage({ ids, shown, marked }) {
    const rows = await api.post("excerpts", { corpus: workspace.name, ...marked }, { ids: ids.slice(shown, shown + PAGE) });
    const items = rows.map(({ id, excerpt }) => ({ id, excerpt, text: excerpt.map((piece) => piece.text).join("") }));
    await deck.meet(items);
    return items;
  }

  async function more() {
    const mine = list;
    if (!mine || mine.isLoading || mine.shown >= mine.ids.length) return;
    mine.isLoading = true;
    const items = await nextPage(mine).catch(complain);
    mine.isLoading = false;
    if (items && mine === list) show([...deck.items, ...items], deck.at);
  }

  function show(items, at) {
    list.shown += PAGE;
    const cutShort = list.total > list.ids.length && h("p.muted", `Only the first ${number(MOST_LISTED)} are listed. Narrow the search to see others.`);
    fill(deck.footer, list.shown < list.ids.length ? button("Show more", more) : cutShort);
    deck.selection.list(items, list.tickable);
    deck.setItems(items, at);
  }

  // The labels follow by themselves. Listing anew would take the list from under someone who is working through it.
  function onRevision() {
    deck.heading.replaceChildren(deck.heading.firstChild ?? "", button("List again", load, { class: "quiet" }));
  }

  function search() {
    clearTimeout(typing);
    if (signal.aborted || box.value === (place.q ?? "")) return;
    place.word = "";
    change("q", box.value);
  }

  const box = h("input", {
    type: "search", value: place.q, maxlength: 500, "aria-label": "Search", placeholder: 'Words, "exact text", or an id',
    oninput: () => (clearTimeout(typing), (typing = setTimeout(search, TYPING_MS))),
  });
  const filter = (title, name, options) =>
    select(title, options, place[name] ?? "", (value) => change(name, value));
  const [classFilter, cellFilter, classesChanged] = [h("span"), h("span.buttons"), changes()];

  function drawClassFilter() {
    const labels = [...new Set([...workspace.classes.names, NONE, place.label])].filter(Boolean);
    if (classesChanged(labels)) fill(classFilter, filter("Class", "label", [["", "Any class"], ...labels.map((name) => [name, name])]));
  }

  function drawCellFilter() {
    const { columns } = workspace.overview;
    const values = h("datalist", { id: "values" });
    const choose = (column) => (Object.assign(place, { column }), change("value", ""), drawCellFilter());
    fill(cellFilter,
      columns.length > 0 && select("Column", [["", "Any other column"], ...columns.map((name) => [name, name])], place.column ?? "", choose),
      place.column && [values, h("input", {
        list: "values", value: place.value, "aria-label": "Value", placeholder: "A value, or its start and *",
        onchange: ({ target }) => change("value", target.value.trim()),
      })]);
    if (!place.column) return;
    const option = ({ value, documents }) => h("option", { value }, count(documents, "document"));
    workspace.get("column", { name: place.column }).then((found) => fill(values, found.map(option)), complain);
  }

  const toolbar = h("form.toolbar", { role: "search", onsubmit: onSubmit(() => (search(), document.activeElement.blur())) },
    box, classFilter, filter("Source", "source", SOURCES), filter("Confidence", "tenth", TENTHS), cellFilter,
    filter("Order", "order", ORDERS), h("button", { hidden: true }));

  drawClassFilter();
  drawCellFilter();
  workspace.on("overview", drawClassFilter, signal);
  workspace.on("revision", onRevision, signal);
  deck.element.classList.add("browsing");
  deck.setItems([], 0);
  load();
  return { element: h("div.documents", toolbar, deck.element), onKey: (...key) => deck.onKey(...key) };
}

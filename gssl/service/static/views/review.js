// The documents that are most worth a label, one after another. The queue refills as you go.

import { Deck } from "../deck.js";
import { button, empty, failure, fill, h, waiting } from "../dom.js";
import { number } from "../wording.js";

const BATCH = 15;
const REFILL_AT = 5;
const REMEMBERED = 200; // documents behind the current one
const MOST = 500;

const queues = new WeakMap();

/** The queue outlives a visit to another view, and follows the labels given there. */
function queueOf(workspace) {
  if (!queues.has(workspace)) {
    const queue = { items: [], at: 0, revision: null };
    workspace.on("label", ({ id, state }) => Object.assign(queue.items.find((item) => item.id === id) ?? {}, state));
    queues.set(workspace, queue);
  }
  return queues.get(workspace);
}

export function review(workspace, _place, signal) {
  const deck = new Deck(workspace, signal, { title: "Queue", onMove });
  const kept = queueOf(workspace);
  let [loading, again, exhausted] = [false, false, false];

  function onMove() {
    Object.assign(kept, { items: deck.items, at: deck.at });
    const done = deck.items.filter((item) => item.source === "given").length;
    fill(deck.heading, "Suggested", done > 0 && h("span", `${number(done)} labelled`));
    if (deck.items.length - deck.at <= REFILL_AT && !loading && !exhausted) refill();
  }

  /** Replaces what lies past the next document, since newer labels make for better suggestions. */
  async function refill() {
    again = loading;
    if (loading) return;
    loading = true;
    deck.placeholder = waiting("Choosing the documents that are most worth a label");
    try {
      const passed = deck.items.filter((item) => item.source !== "given").length;
      const suggestions = await workspace.get("suggest", { top: Math.min(BATCH + passed, MOST) });
      if (signal.aborted) return;
      merge(suggestions.map(asItem));
    } catch (error) {
      exhausted = true;
      deck.placeholder = failure(error, refill);
    }
    loading = false;
    if (again) refill();
    else onMove();
  }

  function merge(fresh) {
    const stay = deck.items.filter((item, i) => i <= deck.at + 1 || item.source === "given");
    const seen = new Set(stay.map(({ id }) => id));
    const ahead = fresh.filter(({ id }) => !seen.has(id)).slice(0, BATCH);
    const forgotten = Math.max(0, deck.at - REMEMBERED);
    exhausted = ahead.length <= REFILL_AT;
    deck.placeholder = empty("Nothing more to suggest", "Every document that could teach something is labelled or skipped.",
      button("Start over", () => (deck.setItems([], 0), refill())));
    deck.setItems([...stay.slice(forgotten), ...ahead], deck.at - forgotten);
  }

  workspace.on("revision", refill, signal);
  deck.setItems(kept.items, kept.at);
  requestAnimationFrame(() => deck.reveal());
  if (kept.revision !== workspace.overview.revision || !deck.current) refill();
  signal.addEventListener("abort", () => (kept.revision = workspace.overview?.revision));
  onMove();
  return deck;
}

const asItem = ({ id, predicted, confidence, text }) =>
  ({ id, text, confidence, label: predicted, source: predicted === null ? "none" : "predicted" });

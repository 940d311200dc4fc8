// The documents that are most worth a label, one after another. The queue refills as you go, and is yours alone.

import * as api from "../api.js";
import { Deck } from "../deck.js";
import { button, changes, empty, failure, fill, h, inTurn, select, waiting } from "../dom.js";
import { searchProgress } from "../finding.js";
import { go } from "../route.js";
import { person } from "../stored.js";
import { number } from "../wording.js";

const BATCH = 15;
const REFILL_AT = 5;
const REMEMBERED = 200; // documents behind the current one

const queues = new WeakMap(); // so that the queue outlives a visit to another view

export function review(workspace, { find }, signal) {
  const deck = new Deck(workspace, signal, { title: "Queue", isQueue: true, onMove });
  workspace.finding = find ?? null;
  if (!queues.has(workspace) || queues.get(workspace).find !== find) queues.set(workspace, { find, items: [], at: 0, revision: null });
  const kept = queues.get(workspace);
  const isGiven = ({ id }) => workspace.standings.of(id).source === "given";
  let [loading, exhausted, failed, suggested] = [false, false, false, []];

  function drawHeading() {
    const done = deck.items.filter(isGiven).length;
    fill(deck.heading, find ? "Likeliest first" : "Suggested", done > 0 && h("span", `${number(done)} labelled`));
  }

  function onMove() {
    Object.assign(kept, { items: deck.items, at: deck.at });
    if (deck.items.length - deck.at <= REFILL_AT && !loading && !exhausted && !failed) refill();
  }

  /** Replaces what lies past the next document, since newer labels make for better suggestions. */
  const refill = inTurn(async () => {
    if (signal.aborted) return;
    [loading, failed] = [true, false];
    deck.placeholder = waiting("Choosing the documents that are most worth a label");
    try {
      const { revision } = workspace.overview;
      const passed = deck.items.slice(0, deck.at + 2).filter(({ id }) => !isGiven({ id }) || workspace.standings.of(id).waiting);
      const body = { person: person().person, kept: passed.map(({ id }) => id), top: BATCH, find };
      suggested = await api.post("queue", { corpus: workspace.name }, body);
      const fresh = suggested.map(({ id, text }) => ({ id, text }));
      await deck.meet(fresh);
      if (signal.aborted) return;
      merge(fresh);
      kept.revision = revision;
    } catch (error) {
      failed = true;
      deck.placeholder = failure(error, refill);
      if (find && error.status === 404) deck.placeholder = empty("Nothing to start from", error.message, h("a", { href: workspace.link("review", { find: null }) }, "Back to the suggestions"));
    }
    loading = false;
    onMove();
  });

  function merge(fresh) {
    const stay = deck.items.filter((item, i) => i <= deck.at + 1 || isGiven(item));
    const seen = new Set(stay.map(({ id }) => id));
    const ahead = fresh.filter((item) => !seen.has(item.id) && !isGiven(item));
    const forgotten = Math.max(0, deck.at - REMEMBERED);
    exhausted = !ahead.length || fresh.length <= REFILL_AT;
    deck.placeholder = empty("Nothing more to suggest", "Every document that could teach something is labelled or skipped.",
      button("Start over", () => (deck.setItems([], 0), refill())));
    deck.setItems([...stay.slice(forgotten), ...ahead], deck.at - forgotten);
    drawHeading();
  }

  const classesThen = workspace.classes; // a search follows its class through a rename
  const [mode, classesChanged] = [h("div.stack"), changes()];
  function drawMode() {
    const { names } = workspace.classes;
    const choices = [["", "To teach the learner"], ...names.map((name) => [name, `To find all of: ${name}`])];
    if (classesChanged(names)) fill(mode, select("Suggest", choices, find ?? "", (label) => go({ corpus: workspace.name, find: label })));
  }
  deck.tools.append(mode, ...(find ? [searchProgress(workspace, find, signal)] : []));
  workspace.on("overview", drawMode, signal);
  workspace.on("overview", () => find && workspace.classes.renamed(find, classesThen) !== find && location.replace(workspace.link("review")), signal);
  drawMode();

  let wasOut = false;
  workspace.on("jobs", () => {
    if (failed && wasOut && !workspace.trouble) refill();
    wasOut = Boolean(workspace.trouble);
  }, signal);
  const answer = () => refill().then(() => failed || workspace.standings.foresee(suggested));
  if (!find) workspace.on("due", (answers) => answers.push(answer()), signal);
  workspace.on("revision", refill, signal);
  workspace.on("labels", drawHeading, signal);
  deck.setItems(kept.items, kept.at);
  drawHeading();
  requestAnimationFrame(() => deck.reveal());
  if (kept.revision !== workspace.overview.revision || !deck.current) refill();
  else onMove();
  return deck;
}

// Documents drawn at random, to be labelled with no prediction in sight. Each person is dealt the next few that are open.

import * as api from "../api.js";
import { Deck } from "../deck.js";
import { button, changes, complain, confirmed, empty, failure, fill, h, inTurn, onSubmit, waiting } from "../dom.js";
import { person } from "../stored.js";
import { count, number } from "../wording.js";

const USUAL_SIZE = 200;
const BATCH = 8; // few, since the documents that one person holds and leaves count as skipped
const REFILL_AT = 4;
const MOST_KEPT = 1000;

export function check(workspace, _place, signal) {
  const deck = new Deck(workspace, signal, { title: "Check", blind: true, isQueue: true, onMove });
  const isOpen = ({ id }) => workspace.standings.of(id).source !== "given";
  const isUnsaved = ({ id }) => workspace.standings.of(id).waiting;
  const deal = (kept, top) => api.post("check/queue", { corpus: workspace.name }, { person: person().person, kept, top });
  let drawn = null; // unknown until the first answer
  let elsewhere = 0; // the unanswered documents that are not listed here

  const needsMore = () => deck.items.slice(deck.at).filter(isOpen).length <= REFILL_AT;

  function onMove() {
    if (elsewhere > 0 && needsMore()) load();
  }

  const load = inTurn(async () => {
    if (signal.aborted) return;
    try {
      const kept = deck.items.filter((item) => isOpen(item) || isUnsaved(item)).map(({ id }) => id);
      const queue = await deal(kept.slice(-MOST_KEPT), needsMore() ? BATCH : 0);
      const listed = new Set(deck.items.map(({ id }) => id));
      const fresh = queue.questions.filter(({ id }) => !listed.has(id));
      await deck.meet(fresh);
      drawn = queue.drawn;
      elsewhere = queue.elsewhere;
      deck.setItems([...deck.items, ...fresh]);
      changed(null);
      draw();
    } catch (error) {
      deck.placeholder = failure(error, load);
      changed(null);
    }
  });

  const size = h("input", { type: "number", min: 1, max: 100_000, required: true, value: USUAL_SIZE, "aria-label": "Documents to draw" });
  const drawMore = () => workspace.send("POST", "check", { size: Number(size.value), drawn }).then(load, complain);
  const changed = changes();

  function draw() {
    if (drawn === null) return;
    const skipped = deck.items.filter(isOpen);
    fill(deck.heading, "Drawn at random", h("span", `${number(drawn - elsewhere - skipped.length)} of ${number(drawn)}`));
    if (changed([drawn, elsewhere, skipped.length])) deck.placeholder = afterTheLast(skipped);
  }

  function afterTheLast(skipped) {
    if (elsewhere > 0) return waiting("Fetching the next documents");
    const report = h("a", { href: workspace.link("report") }, "Open the report");
    if (skipped.length) {
      return empty(`${number(skipped.length)} skipped`, "A skipped document may be anything, so each one widens the report's intervals.",
        button("Answer them", () => deck.moveTo(deck.items.findIndex(isOpen)), { class: "primary" }), report);
    }
    const form = h("form.buttons", { onsubmit: onSubmit(drawMore) }, size, h(drawn ? "button" : "button.primary", drawn ? "Draw more" : "Draw"));
    if (drawn) return empty("The check is answered", "Draw more for narrower intervals, or after loading new documents.", report, form, givenButtons());
    return empty("How far can the labels be trusted?",
      "Label a random sample, with the predictions hidden. From 200 documents, the report gives the accuracy to within about 6 points, and each class's share.", form, givenButtons());
  }

  function givenButtons() {
    const { given, report } = workspace.overview;
    if (!given) return null;
    const use = (isGiven) => workspace.send("PUT", "check/given", { given: isGiven })
      .then(() => (location.hash = workspace.link("report")), complain);
    const text = `Say so only if your ${count(given, "label")} are a random sample or a whole batch. Examples that you picked would flatter every figure.`;
    const ask = async () => (await confirmed("Use your labels as the check?", text, "They are")) && use(true);
    return h("div.buttons.own-line", button("My labels are a whole batch, or a random sample", ask),
      report?.is_given && button("They are not", () => use(false), { class: "quiet" }));
  }

  workspace.on("labels", draw, signal);
  // Someone else may have drawn or answered documents, or an outage may have ended.
  workspace.on("overview", () => deck.current || load(), signal);
  signal.addEventListener("abort", () => deal([], 0).catch(() => {})); // otherwise the lease ends with the page
  deck.placeholder = waiting("Loading");
  deck.setItems([], 0);
  load();
  return deck;
}

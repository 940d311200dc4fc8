// Documents drawn at random, to be labelled with no prediction in sight.

import { Deck } from "../deck.js";
import { button, complain, empty, failure, fill, h, inTurn, onSubmit, waiting } from "../dom.js";
import { number } from "../wording.js";

const USUAL_SIZE = 200;
const REFILL_AT = 10;

export function check(workspace, _place, signal) {
  const deck = new Deck(workspace, signal, { title: "Check", blind: true, onMove });
  const isAnswered = ({ id }) => workspace.standings.of(id).source === "given";
  let [drawn, unlisted] = [0, 0];

  function onMove() {
    if (unlisted > 0 && deck.items.length - deck.at <= REFILL_AT) load();
  }

  const load = inTurn(async () => {
    try {
      const state = await workspace.get("check", { top: Math.min(deck.items.length + USUAL_SIZE, 10_000) });
      const listed = new Set(deck.items.map(({ id }) => id));
      const fresh = state.questions.filter(({ id }) => !listed.has(id));
      await deck.meet(fresh);
      [drawn, unlisted] = [state.drawn, state.unanswered - state.questions.length];
      deck.setItems([...deck.items, ...fresh]);
      draw();
    } catch (error) {
      deck.placeholder = failure(error, load);
    }
  });

  const size = h("input", { type: "number", min: 1, max: 100_000, required: true, value: USUAL_SIZE, "aria-label": "Documents to draw" });
  const more = () => workspace.send("POST", "check", { size: Number(size.value) }).then(load, complain);
  let shown;

  function draw() {
    const skipped = deck.items.filter((item) => !isAnswered(item));
    fill(deck.heading, "Drawn at random", h("span", `${number(drawn - unlisted - skipped.length)} of ${number(drawn)}`));
    if (shown === (shown = `${drawn} ${skipped.length}`)) return;
    const form = h("form.buttons", { onsubmit: onSubmit(more) }, size, h(drawn ? "button" : "button.primary", drawn ? "Draw more" : "Draw"));
    const report = h("a", { href: workspace.link("report") }, "Open the report");
    if (!drawn) {
      deck.placeholder = empty("How far can the labels be trusted?",
        "Label a random sample, with the predictions hidden. From 200 documents, the report gives the accuracy to within about 5 points, and each class's share.", form);
    } else if (skipped.length) {
      deck.placeholder = empty(`${number(skipped.length)} skipped`, "A skipped document may be anything, so each one widens the report's intervals.",
        button("Answer them", () => deck.moveTo(deck.items.indexOf(skipped[0])), { class: "primary" }), report);
    } else deck.placeholder = empty("The check is answered", "Draw more for narrower intervals, or after loading new documents.", report, form);
  }

  workspace.on("labels", () => drawn && draw(), signal);
  deck.placeholder = waiting("Loading");
  deck.setItems([], 0);
  load();
  return deck;
}

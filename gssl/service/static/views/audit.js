// Given labels, and a model's answers, that the rest of the graph contradicts.

import { isDoubted } from "../card.js";
import { Deck } from "../deck.js";
import { button, empty, failure, fill, h, waiting } from "../dom.js";
import { joined } from "../tags.js";
import { number } from "../wording.js";

const TOP = 100;

export function audit(workspace, _place, signal) {
  const deck = new Deck(workspace, signal, { title: "Doubtful labels" });

  function drawHeading() {
    const open = deck.items.filter((item) => isDoubted(item, workspace.standings.of(item.id)));
    fill(deck.heading, "Doubtful labels", h("span", number(open.length)));
  }

  async function load() {
    deck.setItems([], 0);
    deck.placeholder = waiting("Hiding each label in turn, to see what the others make of its document");
    try {
      await workspace.saved();
      const doubts = await workspace.get("audit", { top: TOP });
      await workspace.refresh();
      const then = workspace.classes;
      const items = doubts.map(({ id, text, label, suggested, source }) => ({
        id, text, isAnswer: source === "asked",
        get suggested() { return workspace.classes.renamed(joined(suggested), then); },
        get doubted() { return workspace.classes.renamed(joined(label), then) ?? undefined; },
      }));
      await deck.meet(items);
      const again = button("Check again", load);
      deck.placeholder = items.length
        ? empty("That was the last one", "Each correction can bring other mistakes to light.", again)
        : empty("No label looks wrong", "A label can be checked once its class has two or more.", again);
      deck.setItems(items);
      drawHeading();
    } catch (error) {
      deck.placeholder = error.status === 422 ? empty("Nothing to check yet", error.message) : failure(error, load);
    }
  }

  workspace.on("labels", drawHeading, signal);
  load();
  return deck;
}

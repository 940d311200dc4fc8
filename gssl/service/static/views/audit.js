// Given labels that the rest of the graph contradicts.

import { Deck } from "../deck.js";
import { button, empty, failure, fill, h, waiting } from "../dom.js";
import { number } from "../wording.js";

const TOP = 100;

export function audit(workspace, _place, signal) {
  const deck = new Deck(workspace, signal, { title: "Doubtful labels" });

  async function load() {
    deck.setItems([], 0);
    deck.placeholder = waiting("Hiding each label in turn, to see what the others make of its document");
    try {
      const doubts = await workspace.get("audit", { top: TOP });
      const again = button("Check again", load);
      fill(deck.heading, "Doubtful labels", h("span", number(doubts.length)));
      deck.placeholder = doubts.length
        ? empty("That was the last one", "Each correction can bring other mistakes to light.", again)
        : empty("No label looks wrong", "A label can be checked once its class has two or more.", again);
      deck.setItems(doubts.map((doubt) => ({ ...doubt, confidence: 1, source: "given" })));
    } catch (error) {
      deck.placeholder = error.status === 422 ? empty("Nothing to check yet", error.message) : failure(error, load);
    }
  }

  load();
  return deck;
}

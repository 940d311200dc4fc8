// Each class's words, and one word with its transitions.

import { button, complain, empty, failure, fill, h, onSubmit, refill, toast, waiting } from "../dom.js";
import { picker } from "../picker.js";
import { count, number, percent } from "../wording.js";

const MARKERS = new Map([["$Start$", "(start)"], ["$End$", "(end)"]]);

export function words(workspace, place, signal) {
  const lists = h("div.class-words", waiting("Loading"));
  const detail = h("div.stack");
  const box = h("input", { type: "search", required: true, maxlength: 500, "aria-label": "Word", placeholder: "Look up a word" });
  const wordLink = (word, attributes = {}) =>
    h("a", { href: workspace.link("words", { word }), dir: "auto", ...attributes }, MARKERS.get(word) ?? word);
  let [shown, turn] = [place.word, 0];

  async function loadLists() {
    try {
      const found = await workspace.get("words", { top: 24 });
      refill(lists, found.length ? found.map(panel) : empty("No words yet", "Each class gets its words when you press Propagate. Or look up a word, and tie it to a class."));
    } catch (error) {
      fill(lists, failure(error, loadLists));
    }
  }

  function panel({ label, words }) {
    const item = ({ word, count: uses, confidence, given }) =>
      h("li", { "--share": confidence, "data-given": given },
        wordLink(word, { title: count(uses, "use") }), h("span", given ? "seed" : percent(confidence)));
    const { classes } = workspace;
    return h("section.panel", { ...classes.colour(label), "aria-label": label }, h("h3", classes.chip(label)), h("ul", words.map(item)));
  }

  /** Unless the person has `moved` to another word, an open picker stays: their next letters would become commands. */
  async function loadWord({ moved = false } = {}) {
    const mine = ++turn;
    if (!shown) return fill(detail, h("p.muted", "Choose a word to see what stands before and after it, or to tie it to a class."));
    const content = await workspace.get("word", { word: shown }).then(describe, (error) => [h("h2", { dir: "auto" }, shown), h("p.muted", error.message)]);
    if (mine !== turn || (detail.querySelector(".picker") && !moved)) return;
    fill(detail, content);
    if (moved) detail.scrollIntoView({ block: "nearest" });
  }

  function tie(word, label) {
    const element = h("div.stack");
    const does = (name) => `ties it to “${name}”`;
    const pick = () => fill(element, picker(workspace.classes, (chosen) => (draw(), chosen !== null && seed(word, chosen)), { withNone: false, does }));
    const draw = () => fill(element, h("div.buttons",
      button(label === null ? "Tie it to a class" : "Tie it to another class", pick), label !== null && button("Untie it", () => seed(word, null))));
    return draw();
  }

  function describe(found) {
    const isMarker = MARKERS.has(found.word);
    return [
      h("header", h("h2", { dir: "auto" }, MARKERS.get(found.word) ?? found.word),
        found.label !== null && h("span.standing", workspace.classes.chip(found.label),
          h("span.muted", found.source === "given" ? "seed word" : percent(found.confidence)))),
      !isMarker && found.count > 0 && h("p", `${count(found.count, "use")} in `,
        found.parts.length ? count(found.documents, "document")
          : h("a", { href: workspace.link("documents", { word: found.word }) }, count(found.documents, "document"))),
      found.parts.length > 0 && h("p.buttons", "Its words:", found.parts.map((part) => wordLink(part)),
        h("a.apart", { href: workspace.link("documents", { q: found.word }) }, "Documents with all of them")),
      found.count > 0 && !found.parts.length && h("div.transitions", transitions("Before it", found.before), transitions("After it", found.after)),
      !isMarker && tie(found.word, found.source === "given" ? found.label : null),
      found.browser_url && h("a", { href: found.browser_url, target: "_blank", rel: "noreferrer" }, "Open in Neo4j Browser ↗"),
      h("details", h("summary", "The Cypher query"), h("pre", found.cypher)),
    ];
  }

  const transitions = (title, rows) =>
    h("section", { "aria-label": title }, h("h3", title), h("ul.weights", rows.map(({ word, count: uses, share }) =>
      h("li", wordLink(word), h("span", share < 0.005 ? "<1%" : percent(share)), h("span.muted", number(uses)),
        h("span.bar", { "--share": share / rows[0].share })))));

  async function seed(word, label) {
    try {
      const body = { labels: { [word]: label }, class_ids: workspace.classes.idsIn([label]) };
      await workspace.change(`your change to the word “${word}”`, "PUT", "seed-words", body);
      toast("Saved. It counts from the next propagation.");
    } catch (error) {
      complain(error);
    }
    load();
  }

  function load() {
    loadLists();
    loadWord();
  }

  let { version } = workspace.overview;
  workspace.on("overview", () => version !== (version = workspace.overview?.version) && load(), signal);
  workspace.on("revision", load, signal);
  load();
  const lookUp = onSubmit(() => (location.hash = workspace.link("words", { word: box.value.trim() })));
  return {
    element: h("div.words", lists, h("section.word.panel.stack", { "aria-label": "Transitions" }, h("form", { onsubmit: lookUp }, box), detail)),
    onPlace({ word }) {
      shown = word;
      loadWord({ moved: true });
    },
  };
}

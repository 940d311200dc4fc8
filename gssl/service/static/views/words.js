// Each class's words, and one word with its transitions.

import * as api from "../api.js";
import { complain, empty, failure, fill, h, onSubmit, select, toast, waiting } from "../dom.js";
import { count, number, percent } from "../wording.js";

const MARKERS = new Map([["$Start$", "(start)"], ["$End$", "(end)"]]);

export function words(workspace, place, signal) {
  const { classes } = workspace;
  const lists = h("div.class-words", waiting("Loading"));
  const detail = h("div.stack");
  const box = h("input", { type: "search", required: true, maxlength: 500, "aria-label": "Word", placeholder: "Look up a word" });
  const wordLink = (word, attributes = {}) =>
    h("a", { href: workspace.link("words", { word }), dir: "auto", ...attributes }, MARKERS.get(word) ?? word);
  let [shown, turn] = [place.word, 0];

  async function loadLists() {
    try {
      const found = await workspace.get("words", { top: 24 });
      classes.add(found.map(({ label }) => label));
      fill(lists, found.length ? found.map(panel) : empty("No words yet", "Each class gets its words when you propagate."));
    } catch (error) {
      fill(lists, failure(error, loadLists));
    }
  }

  function panel({ label, words }) {
    const item = ({ word, count: uses, confidence, given }) => h("li", wordLink(word, {
      "--share": confidence, "data-given": given, title: given ? "A seed word" : `${count(uses, "use")}, ${percent(confidence)} sure`,
    }));
    return h("section.panel", { ...classes.colour(label), "aria-label": label }, h("h3", classes.chip(label)), h("ul", words.map(item)));
  }

  async function loadWord() {
    const mine = ++turn;
    if (!shown) return fill(detail, h("p.muted", "Choose a word to see what stands before and after it, or to tie it to a class."));
    const content = await workspace.get("word", { word: shown }).then(describe, (error) => unknown(shown, error));
    if (mine === turn) fill(detail, content).scrollIntoView({ block: "nearest" });
  }

  function tie(word, label) {
    const choices = [["", "No seed word"], ...classes.names.map((name) => [name, name])];
    return h("label", "Tie it to a class", select("Seed word", choices, label, (chosen) => seed(word, chosen)));
  }

  // A phrase is no word of the graph, but it can become a seed.
  const unknown = (typed, error) => [400, 404, 422].includes(error.status)
    ? [h("h2", { dir: "auto" }, typed), h("p.muted", "The graph has no such word. A phrase that the texts hold can still be a seed."), tie(typed, "")]
    : h("p.problem", error.message);

  function describe(found) {
    const isMarker = MARKERS.has(found.word);
    return [
      h("header", h("h2", { dir: "auto" }, MARKERS.get(found.word) ?? found.word),
        found.label !== null && h("span.standing", classes.chip(found.label),
          h("span.muted", found.source === "given" ? "seed word" : percent(found.confidence)))),
      !isMarker && found.count > 0 && h("p", `${count(found.count, "use")} in `,
        h("a", { href: workspace.link("documents", { q: found.word }) }, count(found.documents, "document"))),
      found.count > 0 && h("div.transitions", transitions("Before it", found.before), transitions("After it", found.after)),
      !isMarker && tie(found.word, found.source === "given" ? found.label : ""),
      found.browser_url && h("a", { href: found.browser_url, target: "_blank", rel: "noreferrer" }, "Open in Neo4j Browser ↗"),
      h("details", h("summary", "The Cypher query"), h("pre", found.cypher)),
    ];
  }

  const transitions = (title, rows) =>
    h("section", { "aria-label": title }, h("h3", title), h("ul.weights", rows.map(({ word, count: uses, share }) =>
      h("li", { title: `${percent(share)} of its uses` }, wordLink(word),
        h("span.bar", { "--share": share / rows[0].share }), h("span.muted", number(uses))))));

  async function seed(word, label) {
    try {
      await api.put("seed-words", { corpus: workspace.name }, { labels: { [word]: label || null } });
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

  workspace.on("revision", load, signal);
  load();
  const lookUp = onSubmit(() => (location.hash = workspace.link("words", { word: box.value.trim() })));
  return {
    element: h("div.words", lists, h("section.word.panel.stack", { "aria-label": "Transitions" }, h("form", { onsubmit: lookUp }, box), detail)),
    onPlace({ word }) {
      shown = word;
      loadWord();
    },
  };
}

// Why a document has its label: its marked text, the words on each side, and the labelled documents behind it.

import { h } from "./dom.js";
import { percent } from "./wording.js";

const EXAMPLES = 3;

export function markedText(why, classes) {
  const heaviest = heaviestOf(why);
  const sides = new Map([
    ...why.against.map(({ word, weight }) => [word, ["mark.against", why.runner_up, weight]]),
    ...why.words.map(({ word, weight }) => [word, ["mark.for", why.label, weight]]),
  ]);
  return why.pieces.map(({ text, word }) => {
    if (word === null) return text;
    const [kind, label, weight] = sides.get(word);
    return h(kind, { ...classes.colour(label), "--share": weight / heaviest, title: `${word}: for ${label}` }, text);
  });
}

export function reasons(why, workspace) {
  const { classes } = workspace;
  const side = (label, words, remark) =>
    h("div", classes.colour(label),
      h("h3", "For ", classes.chip(label), h("span.muted", remark)),
      words.length ? h("ul.weights", words.map(weighed)) : h("p.muted", "None of its words."));
  const weighed = ({ word, weight }) =>
    h("li", h("a", { href: workspace.link("words", { word }), dir: "auto" }, word),
      h("span.bar", { "--share": weight / heaviestOf(why) }));
  const example = ({ id, label, text }) =>
    h("li", h("a", { href: workspace.link("documents", { q: id }) }, classes.chip(label), " ", h("bdi", text)));
  return [
    side(why.label, why.words),
    side(why.runner_up, why.against, why.given === null && `runner-up, ${percent(why.runner_up_confidence)}`),
    why.documents.length > 0 &&
      h("div.wide", h("h3", "Labelled documents that weighed most"),
        h("ul.examples", why.documents.slice(0, EXAMPLES).map(example))),
  ];
}

const heaviestOf = (why) => Math.max(1e-9, ...[...why.words, ...why.against].map(({ weight }) => weight));

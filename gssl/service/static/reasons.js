// Why a document has its label: its marked text, the words on each side, and the labelled documents behind it.

import { h } from "./dom.js";
import { joined } from "./tags.js";
import { percent } from "./wording.js";

const EXAMPLES = 3;

/** The label and the runner-up; or each tag, and the likeliest other one. */
function sidesOf({ tags, label, words, runner_up, runner_up_confidence, against, given }) {
  const remark = (text) => given === null && text;
  return tags?.map(({ tag, words, chosen, confidence, cutoff }) =>
    ({ label: tag, words, chosen, remark: chosen ? remark(percent(confidence)) : remark(`${percent(confidence)}, under ${percent(cutoff)}`) || "not given" })) ??
    [{ label, words, chosen: true }, { label: runner_up, words: against, chosen: false, remark: remark(`runner-up, ${percent(runner_up_confidence)}`) }];
}

export function markedText(why, classes) {
  const heaviest = heaviestOf(why);
  const marks = sidesOf(why).flatMap(({ label, words, chosen }) => words.map(({ word, weight }) => ({ word, weight, label, chosen })));
  marks.sort((one, other) => one.chosen - other.chosen || one.weight - other.weight);
  const sides = new Map(marks.map(({ word, weight, label, chosen }) => [word, [chosen ? "mark.for" : "mark.against", label, weight]]));
  return why.pieces.map(({ text, word }) => {
    if (word === null) return text;
    const [kind, label, weight] = sides.get(word);
    return h(kind, { ...classes.colour(label), "--share": weight / heaviest, title: `${word}: for ${label}` }, text);
  });
}

export function reasons(why, workspace) {
  const { classes } = workspace;
  const side = ({ label, words, remark }) =>
    h("div", classes.colour(label),
      h("h3", "For ", classes.chip(label), h("span.muted", remark)),
      words.length ? h("ul.weights", words.map(weighed)) : h("p.muted", "None of its words."));
  const weighed = ({ word, weight }) =>
    h("li", h("a", { href: workspace.link("words", { word }), dir: "auto" }, word),
      h("span.bar", { "--share": weight / heaviestOf(why) }));
  const example = ({ id, label, text }) =>
    h("li", h("a", { href: workspace.link("documents", { q: id }) }, classes.chip(joined(label)), " ", h("bdi", text)));
  return [
    ...sidesOf(why).map(side),
    why.documents.length > 0 &&
      h("div.wide", h("h3", "Labelled documents that weighed most"),
        h("ul.examples", why.documents.slice(0, EXAMPLES).map(example))),
  ];
}

const heaviestOf = (why) => Math.max(1e-9, ...[...why.words, ...why.against].map(({ weight }) => weight));

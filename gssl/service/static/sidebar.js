// The corpus at a glance: the accuracy, what no example is near, class sizes and confidence.

import { breakable, changes, h, refill } from "./dom.js";
import { count, number, percent } from "./wording.js";
import { AUTO_LABELS } from "./workspace.js";

export function sidebar(workspace, signal) {
  const figures = h("div.figures");
  const toggle = h("input", { type: "checkbox", checked: workspace.auto, onchange: () => (workspace.auto = toggle.checked) });
  const partial = h("input", { type: "checkbox", onchange: () => workspace.propagate({ partial: partial.checked }) });
  const element = h("aside.sidebar", { "aria-label": "Overview", hidden: true },
    figures, h("label.inline.muted", partial, "The classes cover only a part"),
    h("label.inline.muted", toggle, `Propagate after ${AUTO_LABELS} new labels`));
  const [changed, partialChanged] = [changes(), changes()];
  function draw() {
    element.hidden = !workspace.isWhole;
    if (element.hidden || !changed(workspace.overview)) return;
    if (partialChanged(workspace.overview.partial)) partial.checked = workspace.overview.partial;
    refill(figures, estimate(workspace.overview), unfamiliar(workspace.overview), classSizes(workspace), confidence(workspace));
  }
  workspace.on("overview", draw, signal);
  workspace.on("jobs", draw, signal);
  return element;
}

function estimate({ estimate, no_estimate }) {
  if (!estimate) {
    return h("section.estimate", h("h2", "Accuracy"), h("p.muted", no_estimate ?? "Only a random check tells the accuracy."));
  }
  return h("section.estimate", h("h2", estimate.of_whole_lists ? "Lists of tags exactly right" : "Estimated accuracy"),
    h("p", h("strong", percent(estimate.accuracy)), ` ${percent(estimate.low)} to ${percent(estimate.high)}`),
    h("p.muted", `95% interval, from ${count(estimate.held_out, estimate.from_given ? "given label" : "checked document")}`));
}

function unfamiliar({ unfamiliar: part }) {
  return part && h("section.unfamiliar", h("h2", "No example nearby"),
    h("p", `${count(part.documents, "document")}, about `, h("bdi", part.words.join(", "))),
    h("p.muted", "Their labels are unsure. Review asks about them first."));
}

const share = (known) => known && h("span.share.muted", `${percent(known.value)} of all (${percent(known.low)} to ${percent(known.high)})`);

function classSizes({ overview, classes, link }) {
  const { documents, given, asked, predicted } = overview;
  const sizes = classes.withThemeTotals(classes.inOrder(overview.classes)).filter(({ label, predicted }) => predicted > 0 || !overview.emptied.includes(label));
  const largest = Math.max(1, ...sizes.map((size) => size.given + size.predicted));
  const row = (size) => {
    const sure = size.predicted && size.confidence ? `, ${percent(size.confidence)} sure on average` : "";
    const title = `${size.label}: ${number(size.given)} given, ${number(size.predicted)} predicted${sure}`;
    const figures = (!classes.isSubtheme(size.label) && overview.report?.themes) || overview.report;
    return h("li", { class: classes.isSubtheme(size.label) && "subtheme" }, h("a", { ...classes.colour(size.label), href: link("documents", { label: size.label }), title },
      h("bdi", breakable(size.label)),
      h("span.muted", number(size.given), " / ", number(size.given + size.predicted)),
      share(figures?.classes[size.label]?.share),
      h("span.bar", { "--share": (size.given + size.predicted) / largest },
        h("span", { "--share": size.given / Math.max(1, size.given + size.predicted) }))));
  };
  const total = (value, source, text) => value > 0 && h("a", { href: link("documents", { source }) }, `${number(value)} ${text}`);
  return h("section",
    h("h2", "Classes", sizes.length > 0 && h("span", "given / all")),
    sizes.length ? h("ul.sizes.scroll", sizes.map(row)) : h("p.muted", "None yet. Name them as you meet them."),
    h("p.totals", total(given, "given", "given"), total(asked, "asked", "by a model"), total(predicted, "predicted", "predicted"),
      total(documents - given - asked - predicted, "none", "without a label")));
}

function confidence({ overview, link }) {
  const tallest = Math.max(...overview.confidence);
  const column = (documents, tenth) => {
    const title = `${10 * tenth}% to ${10 * tenth + 10}% sure: ${count(documents, "document")}`;
    return h("a", { href: link("documents", { tenth }), title, "aria-label": title },
      documents > 0 && h("span", { "--share": documents / tallest }));
  };
  return tallest > 0 && h("section", h("h2", "Confidence"), h("div.histogram", overview.confidence.map(column)),
    h("p.axis.muted", h("span", "0"), h("span", "50%"), h("span", "100%")));
}

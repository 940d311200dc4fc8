// How far the search for one class has come: found against read, and whether it is safe to stop.

import { fill, h, inTurn, svg } from "./dom.js";
import { number } from "./wording.js";

export function searchProgress(workspace, label, signal) {
  const element = h("div.search", { role: "status" });
  const load = inTurn(async () => {
    const search = (await workspace.get("searches")).find((each) => each.label === label);
    fill(element, search ? describe(search, workspace) : h("p.muted", "Label each one: this class, another, or none of these. The curve of those found will show here."));
  });
  const look = () => load().catch(() => {}); // the banner tells of an outage
  let { version } = workspace.overview;
  workspace.on("overview", () => version !== (version = workspace.overview?.version) && look(), signal);
  look();
  return element;
}

function describe({ found, read, unread, recall, reached, hits, suggested, skipped, some_skipped }, workspace) {
  const steps = hits.map((after, i) => `H${after}V${hits.length - i - 1}`).join("");
  const box = `0 0 ${Math.max(suggested, 1)} ${Math.max(hits.length, 1)}`;
  return [
    svg("svg", { viewBox: box, preserveAspectRatio: "none", role: "img", "aria-label": "Found against read" },
      svg("path", { d: `M0 ${Math.max(hits.length, 1)}${steps}H${suggested}`, "vector-effect": "non-scaling-stroke" })),
    h("p", h("strong", `${number(found)} found`), ` in ${number(read)} read, of ${number(read + unread)}.`),
    h("p.muted", `With 95% confidence, that is at least ${Math.floor(100 * recall)}% of them. `, reached ? h("strong", "You can stop.") : "Go on until that is 95%."),
    skipped > 0 && h("p.muted", `Skipped documents count as missed. Label those ${number(skipped)}: `,
      some_skipped.map((id) => [h("a", { href: workspace.link("documents", { q: id }) }, id), " "])),
  ];
}

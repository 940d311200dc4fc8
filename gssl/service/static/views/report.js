// The report, as the very file that can be passed on.

import * as api from "../api.js";
import { button, complain, failure, fill, h, inTurn, select, waiting } from "../dom.js";
import { stay } from "../route.js";
import { percent } from "../wording.js";

const PRECISIONS = ["0.8", "0.9", "0.95", "0.98", "0.99"];

/** In a shadow tree, so that the file's styles and the page's keep apart. */
function shown(file) {
  const [host, styles] = [h("article", { "aria-label": "Report" }), new CSSStyleSheet()];
  styles.replaceSync(file.body.dataset.style);
  Object.assign(host.attachShadow({ mode: "open" }), { adoptedStyleSheets: [styles] }).append(file.body);
  return host;
}

export function report(workspace, place, signal) {
  const [frame, actions] = [h("div.frame.panel"), h("div.buttons.apart")];
  const precision = () => place.precision ?? String(workspace.overview.min_precision || 0.95);

  const load = inTurn(async () => {
    fill(frame, waiting("Bringing the predictions up to date, and measuring them"));
    fill(actions);
    try {
      await workspace.catchUp();
      const figures = await workspace.get("report", { precision: precision() });
      const cutoff = figures.cutoff ?? figures.themes?.cutoff;
      const query = { corpus: workspace.name, precision: precision(), by: place.by || null };
      const file = await api.parsed("report.html", { ...query, inline_style: false });
      if (signal.aborted) return;
      fill(frame, shown(file));
      const { min_precision: applied, report: checked } = workspace.overview;
      const apply = (least) => workspace.propagate({ min_precision: least }).then((job) => job && workspace.ended(job)).then(load);
      fill(actions,
        cutoff && applied !== Number(precision()) && button("Label only above this cut-off", () => apply(Number(precision()))),
        applied > 0 && button("Label all again", () => apply(0)),
        h("a", { href: workspace.link("check") }, checked ? "Check more" : "Do a check"),
        button("Save the report", () => api.download(query, `${workspace.name}-report.html`, "report.html").catch(complain)),
        button("Save for Excel", () => api.download(query, `${workspace.name}-report.xlsx`, "report.xlsx").catch(complain)));
    } catch (error) {
      fill(frame, failure(error, load));
    }
  });

  const choose = (name) => (value) => (stay(Object.assign(place, { [name]: value })), load());
  const columns = workspace.overview.columns.map((name) => [name, `Shares by ${name}`]);
  const precisions = [...new Set([...PRECISIONS, precision()])].map((value) => [value, `Cut-off for ${percent(value)} precision`]);
  load();
  return {
    element: h("div.documents",
      h("div.toolbar", select("Precision", precisions, precision(), choose("precision")),
        columns.length > 0 && select("Split by", [["", "Shares of the whole"], ...columns], place.by ?? "", choose("by")), actions),
      frame),
  };
}

// The corpus as points, with like documents together. A click opens a document, and lists those around it.

import { colourAt } from "../classes.js";
import { Deck } from "../deck.js";
import { button, changes, empty, failure, fill, h, inTurn, select, svg, waiting } from "../dom.js";
import { stay } from "../route.js";
import { partsOf } from "../tags.js";
import { count, number } from "../wording.js";

const SIDE = 100;
const AROUND = 20; // documents
const WITHOUT = { class: "Without a label", group: "In no group" };

export function map(workspace, place, signal) {
  const deck = new Deck(workspace, signal, { title: "Documents here", onMove: mark });
  const [plane, legend, caption] = [h("div.plane"), h("div.legend.scroll", { "aria-label": "Legend" }), h("span.muted")];
  const changed = changes();
  let by = ["class", "group"].includes(place.by) ? place.by : workspace.hasPredictions ? "class" : "group";
  let [points, groups, singled] = [[], [], undefined]; // `singled` is the legend's chosen entry

  const load = inTurn(async () => {
    points = [];
    fill(legend);
    fill(plane, waiting("Laying out the documents"));
    try {
      await workspace.saved();
      groups = by === "group" ? await workspace.get("discover") : [];
      const found = await workspace.get("map", { groups: by === "group" });
      await workspace.standings.watch("map", found.map(({ id }) => id));
      if (!found.length) return fill(plane, empty("Nothing to draw", "The documents share too few words."));
      points = found.map((point) => ({ ...point, dot: svg("circle", { cx: SIDE * point.x, cy: SIDE * point.y, "data-id": point.id }, svg("title", {}, point.text)) }));
      const picture = svg("svg", { viewBox: `-2 -2 ${SIDE + 4} ${SIDE + 4}`, role: "img", "aria-label": "Map of the documents" }, points.map(({ dot }) => dot));
      picture.addEventListener("click", (event) => onClick(event, picture));
      fill(plane, picture);
      const { documents } = workspace.overview;
      fill(caption, found.length < documents ? `${number(found.length)} of ${count(documents, "document")}` : count(documents, "document"));
      changed(null);
      paint();
    } catch (error) {
      fill(plane, failure(error, load));
    }
  });
  signal.addEventListener("abort", () => workspace.standings.watch("map", []));

  const keysOf = ({ id, group }) => (by === "group" ? [group] : partsOf(workspace.standings.of(id).label)).filter((key) => key !== null);
  const colourOf = (key) => (by === "group" ? colourAt(key === null ? -1 : key - 1) : workspace.classes.colour(key ?? undefined));
  const nameOf = (key) => (key === null ? WITHOUT[by] : by === "group" ? groups[key - 1]?.words.slice(0, 3).join(", ") ?? `${key}` : key);

  /** A document with several tags takes the colour of its rarest. */
  function paint() {
    const keys = points.map(keysOf).map((found) => (found.length ? found : [null]));
    if (!keys.flat().includes(singled)) singled = undefined; // no entry of the legend would be left to take the choice back
    if (!points.length || !changed([keys, singled ?? [singled === null], workspace.classes.order])) return;
    const sizes = new Map();
    keys.flat().forEach((key) => sizes.set(key, 1 + (sizes.get(key) ?? 0)));
    points.forEach(({ dot }, i) => {
      const isSingled = keys[i].includes(singled);
      const key = isSingled ? singled : keys[i].toSorted((one, other) => sizes.get(one) - sizes.get(other))[0];
      Object.entries(colourOf(key)).forEach((property) => dot.style.setProperty(...property));
      dot.toggleAttribute("data-faded", singled !== undefined && !isSingled);
    });
    fill(legend, [...sizes].sort((one, other) => other[1] - one[1]).map(([key]) =>
      button([h("span.swatch"), h("bdi", nameOf(key))], () => single(key), { ...colourOf(key), class: "class", "aria-pressed": String(key === singled) })));
  }

  function single(key) {
    singled = key === singled ? undefined : key;
    paint();
    if (singled !== undefined) open(points.filter(({ dot }) => !dot.hasAttribute("data-faded")).slice(0, 10 * AROUND));
  }

  function onClick({ clientX, clientY }, picture) {
    const at = new DOMPoint(clientX, clientY).matrixTransform(picture.getScreenCTM().inverse());
    const distance = ({ x, y }) => Math.hypot(SIDE * x - at.x, SIDE * y - at.y);
    open(points.filter(({ dot }) => !dot.hasAttribute("data-faded")).sort((one, other) => distance(one) - distance(other)).slice(0, AROUND));
  }

  async function open(some) {
    const items = some.map(({ id, text }) => ({ id, text }));
    await deck.meet(items);
    deck.setItems(items, 0);
    deck.reveal();
    mark();
  }

  function mark() {
    points.forEach(({ id, dot }) => dot.toggleAttribute("data-current", id === deck.current?.id));
    const current = plane.querySelector("[data-current]");
    current?.parentNode.append(current); // on top of the others
  }

  function colourBy(choice) {
    [by, singled] = [choice, undefined];
    stay({ ...place, by });
    load();
  }

  workspace.on("labels", paint, signal);
  workspace.on("overview", paint, signal);
  fill(deck.heading, "Documents here");
  deck.placeholder = empty("Click the map", "Like documents lie together. Distances between islands mean little.");
  deck.setItems([], 0);
  load();
  const tools = h("div.buttons.toolbar", select("Colour", [["class", "Coloured by class"], ["group", "Coloured by group"]], by, colourBy), caption);
  return { element: h("div.map", h("section.panel.stack", { "aria-label": "Map" }, tools, plane, legend), deck.element), onKey: (...key) => deck.onKey(...key) };
}

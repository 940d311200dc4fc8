// Draws what the address names, and hands out the keys.

import { readTokenFromLink } from "./api.js";
import { clearToasts, failure, fill, h, waiting } from "./dom.js";
import { banners, header, showKeys } from "./header.js";
import { tell } from "./labelling.js";
import { outbox } from "./outbox.js";
import { place } from "./route.js";
import { sidebar } from "./sidebar.js";
import { audit } from "./views/audit.js";
import { check } from "./views/check.js";
import { classes } from "./views/classes.js";
import { documents } from "./views/documents.js";
import { files } from "./views/files.js";
import { groups } from "./views/groups.js";
import { history } from "./views/history.js";
import { home } from "./views/home.js";
import { map } from "./views/map.js";
import { report } from "./views/report.js";
import { review } from "./views/review.js";
import { unfinished } from "./views/unfinished.js";
import { words } from "./views/words.js";
import { capital } from "./wording.js";
import { Workspace } from "./workspace.js";

// A view is (workspace, place, signal) => {element, onKey?, onPlace?}. The signal aborts when it leaves the screen.
const VIEWS = new Map(Object.entries({ review, groups, map, documents, words, audit, check, report, classes, history, files }));
const VIEW_KEYS = new Map(Object.entries({ r: "review", g: "groups", m: "map", d: "documents", w: "words", a: "audit", c: "classes", h: "history" }));

const [main, tabs] = [h("main.view"), h("nav.tabs")];
let workspace = null;
let shown = null; // {make, view, leaving}
let screen = new AbortController();

function route() {
  const { corpus } = place();
  if (workspace && corpus === workspace.name) return drawView(true);
  screen.abort();
  shown?.leaving.abort();
  workspace?.close();
  clearToasts();
  [screen, shown, workspace] = [new AbortController(), null, corpus ? new Workspace(corpus) : null];
  document.title = corpus ? `${corpus} · gssl` : "gssl";
  const app = document.querySelector("#app");
  if (!workspace) return fill(app, home(screen.signal));
  fill(app, header(workspace, tabs, screen.signal), banners(workspace, screen.signal), h("div.body", sidebar(workspace, screen.signal), main));
  workspace.on("overview", () => drawView(false));
  workspace.on("jobs", () => drawView(false));
  drawView(true);
}

const opening = () => ({ element: waiting("Opening the corpus") });
const unreachable = ({ trouble }) => ({ element: failure(trouble, () => workspace.pollSoon()) });

function drawView(moved) {
  const name = VIEWS.has(place().view) ? place().view : "review";
  let make = workspace.isWhole || name === "files" ? VIEWS.get(name) : unfinished;
  if (workspace.overview === undefined) make = workspace.trouble ? unreachable : opening;
  if (make === shown?.make && !moved) return;
  if (make === shown?.make && shown.view.onPlace) return shown.view.onPlace(place());
  shown?.leaving.abort();
  const leaving = new AbortController();
  shown = { make, leaving, view: make(workspace, place(), leaving.signal) };
  fill(main, shown.view.element);
  fill(tabs, [...VIEWS.keys()].map((view) => h("a", { href: workspace.link(view), "aria-current": view === name && "page" }, capital(view))));
  tabs.querySelector("[aria-current]").scrollIntoView({ block: "nearest", inline: "nearest" });
}

function open(view) {
  if (view === (place().view ?? "review")) return;
  window.history.pushState(null, "", workspace.link(view));
  route(); // at once, unlike after a hashchange, so that the next key finds the new view
}

function onKey(event) {
  const { target, altKey, ctrlKey, metaKey, shiftKey } = event;
  if (!workspace?.isWhole || document.querySelector("dialog[open]") || altKey || event.isComposing) return;
  if (target.matches("input:not([type=checkbox]), select")) return event.key === "Escape" && target.blur();
  if (event.key === "Enter" && target.matches("a, button, summary") && !target.closest("dialog")) return;
  // On some keyboards, digits need Shift.
  const digit = !shiftKey && /^Digit(\d)$/.exec(event.code)?.[1];
  const key = digit || (event.key.length === 1 ? event.key.toLowerCase() : event.key);
  if (ctrlKey || metaKey ? key === "z" && !shiftKey : key === "u") event.repeat || workspace.undo();
  else if (ctrlKey || metaKey) return;
  else if (key === "p") event.repeat || workspace.propagate();
  else if (key === "?") showKeys();
  else if (key === "/") (open("documents"), main.querySelector("[type=search]").focus());
  else if (VIEW_KEYS.has(key)) open(VIEW_KEYS.get(key));
  else if (!shown.view.onKey?.(key, event.repeat)) return;
  event.preventDefault();
}

readTokenFromLink();
addEventListener("hashchange", () => (readTokenFromLink(), route()));
addEventListener("keydown", onKey);
// After a click, Enter should accept a label and not press that button again.
addEventListener("click", (event) => event.detail > 0 && event.target.closest("a, button, [type=checkbox]")?.blur());
// The second click of a double-click does nothing: it would repeat the first, or land on whatever that brought up.
addEventListener("click", (event) => {
  if (event.detail < 2 || !event.target.closest("button, [role=option]")) return;
  event.preventDefault();
  event.stopPropagation();
  event.target.closest("button")?.blur();
}, { capture: true });
// A key that follows a choice is meant for the view. In the list, it would choose something else.
addEventListener("change", ({ target }) => target.matches(".toolbar select") && target.blur());
// Labels may have been set elsewhere meanwhile, such as in Neo4j Browser.
addEventListener("focus", () => workspace?.refresh());
addEventListener("beforeunload", (event) => outbox.changes.length > 0 && event.preventDefault());
outbox.addEventListener("answer", ({ detail }) => tell(detail));
document.querySelector("#close-keys").addEventListener("click", () => document.querySelector("#keys").close());
outbox.start();
route();

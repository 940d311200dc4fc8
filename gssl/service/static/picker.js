// Choosing a class from all there are, or naming a new one. It stands in the page, so that the text stays in sight.

import { NONE } from "./classes.js";
import { button, fill, h, onSubmit } from "./dom.js";
import { resembling } from "./resembling.js";

const gives = (name) => `gives “${name}”`;

/** `answer` gets the class, or null. Enter takes the highlighted choice, and the hint says what it then `does`.
 *
 * Typing highlights only a class of that very name, so "urgent" and Enter never gives "not urgent": that Enter highlights
 * it. A new class takes Shift+Enter, an arrow or a click, unless all classes are in sight and none is like it.
 * Without `mayBeNew`, the person can only mean a class that exists, so the best match is highlighted at once. */
export function picker(classes, answer, { withNone = true, mayBeNew = true, without, does = gives } = {}) {
  const offered = mayBeNew ? classes.inUse : classes.names;
  const names = [...classes.grouped(offered, (one, other) => one.localeCompare(other)), ...(withNone ? [NONE] : [])]
    .filter((name) => name !== without);
  let choices = [];
  let fresh = null; // the name of the new class among the choices
  let at = -1; // the highlighted choice
  const list = h("ul.choices", { role: "listbox", id: "choices" });
  const hint = h("p.muted", { role: "status" });
  const input = h("input", {
    role: "combobox", "aria-label": "Class", "aria-controls": "choices", "aria-expanded": "true", maxlength: 200,
    autocomplete: "off", dir: "auto", oninput: match, onkeydown: onKey,
    placeholder: mayBeNew ? "Type to find a class, or to name a new one" : "Type to find a class",
  });

  function match() {
    const typed = input.value.trim();
    const { same, like, related } = typed ? resembling(typed, names) : { same: [], like: names, related: [] };
    fresh = mayBeNew && typed && !same.length ? typed : null;
    const below = [...same, ...like].flatMap(classes.subthemesOf).filter((name) => names.includes(name));
    choices = [...new Set([...same, ...like, ...below, ...related, ...(fresh ? [fresh] : [])])];
    const isPlainlyNew = fresh && !like.length && classes.allHaveKeys;
    if (same.length || (typed && !mayBeNew && like.length)) at = 0;
    else at = isPlainlyNew ? choices.length - 1 : -1;
    draw();
  }

  /** The class that Enter highlights while nothing is highlighted. */
  const nearest = () => (input.value.trim() && choices[0] !== fresh ? choices[0] : undefined);
  const take = (name) => answer(classes.typed(name));

  function onKey(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Escape") answer(null);
    else if (step && choices.length) at = ((at < 0 && step < 0 ? 0 : at) + step + choices.length) % choices.length;
    else if (event.key !== "Enter") return;
    else if (!event.repeat && event.shiftKey && fresh) take(fresh);
    else if (!event.repeat) return; // the form submits
    event.preventDefault();
    event.stopPropagation();
    draw();
  }

  function submit() {
    if (at >= 0) return take(choices[at]);
    if (nearest() !== undefined) at = 0;
    draw();
  }

  function hintText() {
    if (choices[at] === fresh) return `Enter makes the new class “${fresh}”.`;
    const orNew = fresh ? ` Shift+Enter makes the new class “${fresh}”.` : "";
    if (at >= 0) return `Enter ${does(choices[at])}.${orNew}`;
    if (!input.value.trim()) return "Type, or choose with ↓ and ↑, and then press Enter.";
    return nearest() === undefined ? `No class is like that.${orNew}` : `Enter highlights “${nearest()}”.${orNew}`;
  }

  function draw() {
    input.setAttribute("aria-activedescendant", at < 0 ? "" : `choice-${at}`);
    // In the whole list, each theme heads its sub-themes. Among matches, a sub-theme names its theme.
    const isGrouped = classes.parents.size > 0 && !input.value.trim();
    const theme = (name) => !isGrouped && classes.isSubtheme(name) && h("bdi.muted", ` in ${classes.themeOf(name)}`);
    fill(list, choices.map((name, i) =>
      h("li", { role: "option", id: `choice-${i}`, "aria-selected": String(i === at), class: isGrouped && !classes.isSubtheme(name) && "theme", onclick: () => take(name) },
        name === fresh ? ["New class: ", h("strong", { dir: "auto" }, name)] : [classes.chip(name), theme(name)])));
    fill(hint, hintText());
    if (at >= 0 && list.isConnected) list.children[at].scrollIntoView({ block: "nearest" });
  }

  match();
  const element = h("form.picker.stack", { "aria-label": "Choose or name a class", onsubmit: onSubmit(submit) },
    h("div.buttons", input, button("Cancel", () => answer(null), { key: "Esc", class: "quiet" })), list, hint);
  queueMicrotask(() => input.focus());
  return element;
}

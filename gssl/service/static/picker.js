// Choosing a class from all there are, or naming a new one. It stands in the page, so that the text stays in sight.

import { NONE, folded } from "./classes.js";
import { button, fill, h, onSubmit } from "./dom.js";

const LEAST_LETTERS = 4; // in a shorter name, one letter more or less is another name
const LONG_NAME = 12; // which may hold two slips

/** `answer` gets the class, or null. Enter alone takes only what was typed: any other choice is first moved to. */
export function picker(classes, answer, { withNone = true, without } = {}) {
  const names = [...classes.names.toSorted((one, other) => one.localeCompare(other)), ...(withNone ? [NONE] : [])]
    .filter((name) => name !== without);
  let [choices, at] = [[], -1];
  const list = h("ul.choices", { role: "listbox", id: "choices" });
  const hint = h("p.muted", { role: "status" });
  const input = h("input", {
    role: "combobox", "aria-label": "Class", "aria-controls": "choices", "aria-expanded": "true", maxlength: 200,
    autocomplete: "off", dir: "auto", placeholder: "Type to find a class, or to name a new one", oninput: match, onkeydown: onKey,
  });

  function match() {
    const typed = input.value.trim();
    const key = folded(typed);
    const same = names.filter((name) => folded(name) === key);
    const likely = names.filter((name) => isSlip(key, folded(name)) || folded(name).startsWith(key));
    const parts = typed.split(/[\s_-]+/).map(folded);
    const holding = names.filter((name) => parts.every((part) => folded(name).includes(part)));
    const fresh = typed && !same.length ? [typed] : [];
    choices = [...new Set([...same, ...likely, ...(likely.length ? [...holding, ...fresh] : [...fresh, ...holding])])];
    at = typed && (same.length || !likely.length) ? 0 : -1;
    draw();
  }

  function onKey(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Escape") answer(null);
    else if (step && choices.length) at = ((at < 0 && step < 0 ? 0 : at) + step + choices.length) % choices.length;
    else if (!(event.key === "Enter" && event.repeat)) return;
    event.preventDefault();
    event.stopPropagation();
    draw();
  }

  function submit() {
    if (at >= 0) return answer(classes.typed(choices[at]));
    if (input.value.trim()) at = 0;
    draw();
  }

  function draw() {
    input.setAttribute("aria-activedescendant", at < 0 ? "" : `choice-${at}`);
    fill(list, choices.map((name, i) =>
      h("li", { role: "option", id: `choice-${i}`, "aria-selected": String(i === at), onclick: (event) => event.detail < 2 && answer(classes.typed(name)) },
        names.includes(name) ? classes.chip(name) : ["New class: ", h("strong", { dir: "auto" }, name)])));
    const chosen = choices[at];
    fill(hint, at < 0 ? "Choose with ↓ and ↑, and then press Enter." : `Enter ${names.includes(chosen) ? "gives" : "makes the new class"} “${chosen}”.`);
    if (at >= 0 && list.isConnected) list.children[at].scrollIntoView({ block: "nearest" });
  }

  match();
  const element = h("form.picker.stack", { "aria-label": "Choose or name a class", onsubmit: onSubmit(submit) },
    h("div.buttons", input, button("Cancel", () => answer(null), { key: "Esc", class: "quiet" })), list, hint);
  queueMicrotask(() => input.focus());
  return element;
}

/** Whether `typed` is `name` with a letter left out, added, replaced or swapped. Other digits make another name. */
function isSlip(typed, name) {
  const digits = (text) => text.replace(/\D/g, "");
  const most = name.length >= LONG_NAME ? 2 : 1;
  if (name.length < LEAST_LETTERS || digits(typed) !== digits(name)) return false;
  const within = (one, other, slips) => {
    let i = 0;
    while (i < one.length && one[i] === other[i]) i++;
    if (i === one.length || i === other.length) return Math.abs(one.length - other.length) <= slips;
    const skips = [[1, 1], [1, 0], [0, 1], ...(one[i] === other[i + 1] && one[i + 1] === other[i] ? [[2, 2]] : [])];
    return slips > 0 && skips.some(([a, b]) => within(one.slice(i + a), other.slice(i + b), slips - 1));
  };
  return within(typed, name, most);
}

// Choosing a class by typing: any stored one, or a new one.

import { NONE } from "./classes.js";
import { ask, fill, h, onSubmit } from "./dom.js";

const SHOWN = 8;
// The service refuses classes that differ only in these.
const folded = (name) => name.normalize("NFC").toLowerCase().replace(/\s/g, "");

export function pickClass(classes) {
  return ask("Choose or name a class", (answer) => {
    const names = [...new Set([...classes.names, NONE])];
    let choices = [];
    let at = 0;
    const list = h("ul.choices", { role: "listbox", id: "choices" });
    const input = h("input", {
      role: "combobox", "aria-label": "Class", "aria-controls": "choices", "aria-expanded": "true",
      maxlength: 200, autocomplete: "off", dir: "auto", placeholder: "Type a name", oninput: match, onkeydown: move,
    });

    function match() {
      const typed = input.value.trim();
      const rank = (name) => (folded(name) === folded(typed) ? -1 : folded(name).indexOf(folded(typed)));
      const found = names.filter((name) => folded(name).includes(folded(typed)));
      found.sort((one, other) => rank(one) - rank(other));
      choices = found.filter((name) => name !== NONE || rank(name) < 0).slice(0, SHOWN);
      if (typed && !found.some((name) => rank(name) < 0)) choices.push(typed);
      if (found.includes(NONE) && !choices.includes(NONE)) choices.push(NONE); // last, or it would catch a new "no"
      at = 0;
      draw();
    }

    function move(event) {
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (!step || !choices.length) return;
      event.preventDefault();
      at = (at + step + choices.length) % choices.length;
      draw();
    }

    function draw() {
      input.setAttribute("aria-activedescendant", `choice-${at}`);
      fill(list, choices.map((name, i) =>
        h("li", { role: "option", id: `choice-${i}`, "aria-selected": String(i === at), onclick: () => answer(name) },
          names.includes(name) ? classes.chip(name) : ["New class: ", h("strong", { dir: "auto" }, name)])));
    }

    match();
    const hint = h("p.muted", h("kbd", "↑"), h("kbd", "↓"), " choose  ", h("kbd", "Enter"), " label  ", h("kbd", "Esc"), " close");
    return h("form.stack", { onsubmit: onSubmit(() => choices.length && answer(choices[at])) }, input, list, hint);
  });
}

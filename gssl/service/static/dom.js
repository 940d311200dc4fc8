// Building elements. A string always becomes a text node, so no text of a user's is ever read as HTML.

/** h("a.chip", {href, onclick}, ...children). A key that starts with "--" sets a CSS variable. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, rest);
}

export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  Object.entries(attributes).forEach((attribute) => element.setAttribute(...attribute));
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

export const button = (text, action, { key, ...attributes } = {}) =>
  h("button", { type: "button", onclick: () => action(), ...attributes }, text, key && h("kbd", { "aria-hidden": "true" }, key));

export function select(name, options, value, onchange) {
  const choices = options.map(([choice, text]) => h("option", { value: choice, selected: choice === value }, text));
  return h("select", { "aria-label": name, onchange: (event) => onchange(event.target.value) }, choices);
}

/** A name such as card_not_working, so that a line breaks after an underscore and not inside a word. */
export const breakable = (name) => name.split(/(?<=_)/).map((part, i) => [i > 0 && h("wbr"), part]);

export const empty = (title, text, ...actions) =>
  h("div.empty", h("h2", title), h("p", text), actions.length > 0 && h("div.buttons", actions));

export const waiting = (text) => h("div.empty", { role: "status" }, h("progress"), h("p", text));

export const failure = (error, retry) => empty("That did not work", error.message, button("Try again", retry));

/** Shows a modal dialog, whose content gets a function that closes it with an answer. Escape answers null. */
export function dialog(title, content) {
  return new Promise((resolve) => {
    const element = h("dialog", { "aria-label": title, onclose: () => answer(null) }, h("h2", title));
    function answer(value) {
      element.close();
      element.remove();
      resolve(value);
    }
    element.append(content(answer));
    document.body.append(element);
    showModal(element);
  });
}

/** A dialog gives the focus back when it closes. On the button that opened it, the next Enter would open it again. */
export function showModal(element) {
  if (document.activeElement.matches("a, button")) document.activeElement.blur();
  element.showModal();
}

/** Resolves to whether the person means it. */
export const confirmed = (title, text, yes, no = "Cancel") =>
  dialog(title, (answer) => h("div.stack", h("p", text),
    h("div.buttons.end", button(no, () => answer(false)), button(yes, () => answer(true), { class: "danger" }))));

export function toast(message, { error = false, stays = false } = {}) {
  if (!message) return;
  const toasts = document.querySelector("#toasts");
  const close = button("×", () => element.remove(), { class: "quiet", "aria-label": "Dismiss" });
  const element = h(error ? "div.toast.bad" : "div.toast", { role: error && "alert", "data-stays": stays }, h("span", message), close);
  const others = [...toasts.children].filter((old) => old.textContent !== element.textContent);
  fill(toasts, others.filter((old, i) => old.hasAttribute("data-stays") || i >= others.length - 2), element);
  if (!stays) setTimeout(() => element.remove(), (error ? 8000 : 2500) + 40 * message.length);
}

export const complain = (error) => toast(error.message, { error: true });

/** Takes away all messages but the errors that stay, which tell of a label that was not saved. */
export function clearToasts() {
  document.querySelectorAll(".toast:not([data-stays])").forEach((element) => element.remove());
}

/** A form's handler. While the promise of its `action` is pending, the form cannot be sent again. */
export function onSubmit(action) {
  let isBusy = false;
  return (event) => {
    event.preventDefault();
    if (isBusy) return;
    isBusy = true;
    Promise.resolve(action(event)).finally(() => (isBusy = false));
  };
}

/** A function that tells whether its argument differs from the last one. Needless drawing would swallow clicks. */
export function changes() {
  let last;
  return (value) => {
    const before = last;
    last = JSON.stringify(value);
    return last !== before;
  };
}

/** A function that does `work` after any run under way. Calls that come meanwhile share one run. */
export function inTurn(work) {
  let [running, next] = [Promise.resolve(), null];
  return () => {
    next ??= running.then(() => {
      next = null;
      return work();
    });
    running = next.catch(() => {});
    return next;
  };
}

/** Draws anew, with each scrolled part where it was. */
export function refill(element, ...children) {
  const scrollers = () => [element, ...element.querySelectorAll(".scroll")];
  const tops = scrollers().map((each) => each.scrollTop);
  fill(element, children);
  scrollers().forEach((each, i) => (each.scrollTop = tops[i] ?? 0));
}

// What this browser keeps: who it is, and for each corpus what must outlive a reload.

const OF_CORPUS = /^(?:undo|dismissed|finding) (.*)$/s;

export const load = (item, otherwise) => JSON.parse(localStorage.getItem(item)) ?? otherwise;
export const save = (item, value) => localStorage.setItem(item, JSON.stringify(value));

// crypto.randomUUID is missing on a page that another machine serves without TLS.
export const newKey = () => Array.from(crypto.getRandomValues(new Uint32Array(4)), (part) => part.toString(36)).join("");

/** There are no accounts: a person is a browser, with a name if they give one. */
export function person() {
  if (!load("person")) save("person", newKey());
  return { person: load("person"), who: load("name", "") };
}

/** So that a dropped corpus leaves no labels behind in this browser. */
export function forgetExcept(corpora) {
  for (const item of Object.keys(localStorage)) {
    const corpus = OF_CORPUS.exec(item)?.[1];
    if (corpus !== undefined && !corpora.includes(corpus)) localStorage.removeItem(item);
  }
}

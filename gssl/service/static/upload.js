// The form that loads a file, into a new corpus or a stored one.

import * as api from "./api.js";
import { complain, fill, h, inTurn, onSubmit, select, toast } from "./dom.js";
import { isActive, outcome, progressLine, propagateAfterLoad } from "./jobs.js";
import { forgetChanges } from "./labelling.js";
import { Preview } from "./preview.js";
import { person } from "./stored.js";
import { capital, forPage, size } from "./wording.js";

const POLL_MS = 300;
const PREVIEWED_BYTES = 2_000_000;
const READ_FROM_THE_START = /\.(csv|tsv|txt|jsonl|ndjson)$/i;
const ENCODINGS = [["", "UTF-8"], ["cp1252", "Western (Windows)"], ["cp1250", "Central European (Windows)"], ["cp1251", "Cyrillic (Windows)"],
  ["mac-roman", "Western (Mac)"], ["utf-16", "UTF-16"], ["gb18030", "Chinese (GB)"], ["big5", "Chinese (Big5)"], ["cp932", "Japanese"], ["cp949", "Korean"]];
const MARKS = [["auto", "As the file suggests"], ["", "Only an empty cell"], ...["-1", "0", "NA", "?", "-"].map((mark) => [mark, mark])];
const SEPARATORS = [["auto", "As the file suggests"], ["", "A cell is one label"], ...[";", ",", "|", "/", "+"].map((mark) => [mark, `Separated by ${mark}`]),
  [" ", "Separated by spaces"], ["\\n", "On separate lines"]];
const REPLACING = [["", "Stop, and say so"], ["keep-labels", "Replace, and keep their labels"], ["drop-labels", "Replace, and drop their labels"]];

export const languageChoices = ({ languages }) =>
  Object.entries(languages).map(([code, english]) => [code, capital(english)]).sort((one, other) => one[1].localeCompare(other[1]));

/** `stored` names the corpora there are. With `corpus`, the file goes there. `onLoaded` gets the corpus's name. */
export function uploadForm({ about, stored, corpus, onLoaded }) {
  let [reading, cancel, refused] = [{}, () => {}, null]; // how to read the file; the last job that was refused
  const loading = { language: "en" };
  const preview = new Preview();
  const chooser = h("input", { type: "file", "aria-label": "File", onchange: chosen });
  const caption = h("span", h("strong", "Choose a file"), " or drop it here");
  const name = h("input", { required: true, maxlength: 200, value: corpus, oninput: named });
  const field = (title, choices, value, set) => h("label", title, select(title, choices, value, set));
  const tick = (title, checked, set) => h("label.inline", h("input", { type: "checkbox", checked, onchange: ({ target }) => set(target.checked) }), title);
  const language = field("Language", languageChoices(about), "en", (code) => (loading.language = code));
  const updating = h("div.fields",
    field("Other texts under known ids", REPLACING, "", (way) => (loading.replace_texts = way || null)),
    tick("Delete the documents that are not in this file", false, (on) => (loading.remove_missing = on)));
  const [layout, target, problem, submit] = [h("span.fields"), h("p.muted"), h("p.problem", { role: "alert" }), h("button.primary")];
  const progress = progressLine(() => cancel());
  const rest = h("div.stack", { hidden: true }, preview.element,
    h("div.fields", !corpus && h("label", "Corpus", name), language,
      field("No label", MARKS, "auto", (mark) => (loading.unlabelled = mark === "auto" ? null : mark)),
      field("Several labels", SEPARATORS, "auto", (mark) => (loading.label_separator = mark === "auto" ? null : mark)), layout),
    updating, target, problem, h("div.buttons", submit, progress.element));
  const isStored = () => Boolean(corpus) || stored.includes(name.value);
  const query = () => ({ ...reading, corpus: name.value, filename: chooser.files[0].name.slice(-200) });

  function chosen() {
    const [file] = chooser.files;
    rest.hidden = !file;
    if (!file) return;
    fill(caption, h("strong", file.name), ` ${size(file.size)}`);
    name.value = corpus ?? file.name.replace(/(?<=.)\.[^.]+(\.gz)?$/i, "");
    reading = {};
    preview.forgetChoices();
    drawTarget();
    look();
  }

  /** A stored corpus remembers its columns, so the guesses depend on the name. */
  function named() {
    const wasStored = !updating.hidden;
    drawTarget();
    if (wasStored || isStored()) look();
  }

  const look = inTurn(async () => {
    const [file] = chooser.files;
    let found = { columns: [], sheets: [] };
    submit.disabled = true;
    fill(problem);
    try {
      if (file.size > about.max_upload) throw new Error(`The file is larger than ${size(about.max_upload)}. Split it, or compress it with gzip.`);
      await api.get("about"); // asks for the token if need be, before a large body is sent
      found = await api.post("preview", { ...query(), corpus: name.value || file.name.slice(-200) }, READ_FROM_THE_START.test(file.name) ? await start(file) : file);
      if (found.seems_headerless && reading.no_header === undefined) return reread({ no_header: true });
      Object.assign(reading, { sheet: found.sheets[0], no_header: found.no_header });
    } catch (error) {
      fill(problem, error.message);
    }
    preview.show(found.columns);
    submit.disabled = !found.columns.length;
    fill(layout,
      found.sheets.length > 1 && field("Sheet", found.sheets.map((sheet) => [sheet, sheet]), reading.sheet, (sheet) => reread({ sheet })),
      !found.sheets.length && field("Encoding", ENCODINGS, reading.encoding ?? "", (encoding) => reread({ encoding: encoding || null })),
      tick("The first row is a document", Boolean(reading.no_header), (on) => reread({ no_header: on })));
  });

  function reread(changes) {
    Object.assign(reading, changes);
    look();
  }

  function drawTarget() {
    [language.hidden, updating.hidden] = [isStored(), !isStored()];
    submit.textContent = isStored() ? "Add to the corpus" : "Load";
    fill(target, isStored() && `“${name.value}” is stored already. New ids are added to it, and known ids are updated.`);
  }

  async function load() {
    const { options } = preview;
    if (!options.text_column.length) throw new Error("Choose “Text” above the column that holds the texts.");
    const all = { ...query(), ...options, ...loading, ...person(), ...(isStored() && { language: null }) };
    const sending = new AbortController();
    cancel = () => sending.abort();
    let job = await api.upload(chooser.files[0], all, (done, total) => progress.show({ stage: "Sending", done, total }), sending.signal);
    if (!job) return;
    if (refused) await api.remove(`jobs/${refused.id}`).catch(() => {}); // this try takes its place
    cancel = () => api.post(`jobs/${job.id}/cancel`).catch(complain);
    while (isActive(job)) {
      progress.show(job);
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      job = await api.get(`jobs/${job.id}`);
    }
    refused = ["failed", "cancelled"].includes(job.state) ? job : null;
    if (job.state === "succeeded") return loaded(job);
    if (job.state === "interrupted") throw new Error("The service stopped during the load. Load the file again.");
    if (job.error) throw new Error(forPage(job.error));
  }

  async function loaded(job) {
    forgetChanges(job.corpus);
    if (corpus) toast(outcome(job));
    await propagateAfterLoad(job.corpus);
    onLoaded(job.corpus);
  }

  async function submitted() {
    fill(problem);
    submit.disabled = chooser.disabled = true;
    await load().catch((error) => fill(problem, error.message));
    progress.show(null);
    submit.disabled = chooser.disabled = false;
  }

  return h("form.upload.stack", { onsubmit: onSubmit(submitted) },
    h("div.drop", chooser, caption, h("span.muted", "Excel, CSV, JSON, Parquet, a reference list, or a text on each line.")), rest);
}

/** Up to a line's end, so that no character is cut in two. */
async function start(file) {
  const bytes = new Uint8Array(await file.slice(0, PREVIEWED_BYTES).arrayBuffer());
  const end = file.size > PREVIEWED_BYTES ? bytes.lastIndexOf(10) + 1 : 0;
  return end ? file.slice(0, end + (bytes[end] === 0)) : file;
}

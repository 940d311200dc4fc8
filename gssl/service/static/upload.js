// The form that loads a file, into a new corpus or a stored one.

import * as api from "./api.js";
import { complain, fill, h, onSubmit, select, toast } from "./dom.js";
import { isActive, outcome, progressLine } from "./jobs.js";
import { capital, forPage, size } from "./wording.js";

const POLL_MS = 300;
const OPTIONS = { text_column: "text", id_column: "id", label_column: "label", link: "", encoding: "UTF-8", sheet: "" };

/** `stored` names the corpora there are. With `corpus`, the file goes there. `onLoaded` gets the corpus's name. */
export function uploadForm({ about, stored, corpus, onLoaded }) {
  let language = "en";
  let cancel = () => {};
  const chooser = h("input", { type: "file", "aria-label": "File", onchange: chosen });
  const caption = h("span", h("strong", "Choose a file"), " or drop it here");
  const name = h("input", { required: true, maxlength: 200, value: corpus, oninput: drawTarget });
  const languages = Object.entries(about.languages).map(([code, english]) => [code, capital(english)]);
  languages.sort((one, other) => one[1].localeCompare(other[1]));
  const languageField = h("label", "Language", select("Language", languages, language, (code) => (language = code)));
  const inputs = Object.entries(OPTIONS).map(([option, placeholder]) => h("input", { name: option, placeholder }));
  const options = h("details", h("summary", "Columns and encoding"),
    h("div.fields", inputs.map((input) => h("label", capital(input.name.replace("_", " ")), input))));
  const [target, problem, submit] = [h("p.muted"), h("p.problem", { role: "alert" }), h("button.primary")];
  const progress = progressLine(() => cancel());
  const rest = h("div.stack", { hidden: true },
    h("div.fields", { hidden: Boolean(corpus) }, h("label", "Corpus", name), languageField),
    options, target, problem, h("div.buttons", submit, progress.element));
  const isStored = () => Boolean(corpus) || stored.includes(name.value);

  function chosen() {
    const [file] = chooser.files;
    rest.hidden = !file;
    if (!file) return;
    fill(caption, h("strong", file.name), ` ${size(file.size)}`);
    name.value = corpus ?? file.name.replace(/(?<=.)\.[^.]+(\.gz)?$/i, "");
    fill(problem);
    drawTarget();
  }

  function drawTarget() {
    languageField.hidden = isStored();
    submit.textContent = isStored() ? "Add to the corpus" : "Load";
    fill(target, isStored() && `“${name.value}” is stored already. New ids are added to it, and known ids are updated.`);
  }

  async function load() {
    const [file] = chooser.files;
    if (file.size > about.max_upload) {
      throw new Error(`The file is larger than ${size(about.max_upload)}. Split it, or compress it with gzip.`);
    }
    const query = Object.fromEntries(inputs.map((input) => [input.name, input.value.trim()]));
    Object.assign(query, { corpus: name.value, language: isStored() ? null : language });
    const sending = new AbortController();
    cancel = () => sending.abort();
    let job = await api.upload(file, query, (done, total) => progress.show({ stage: "Sending", done, total }), sending.signal);
    if (!job) return;
    cancel = () => api.post(`jobs/${job.id}/cancel`).catch(complain);
    while (isActive(job)) {
      progress.show(job);
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      job = await api.get(`jobs/${job.id}`);
    }
    if (job.state === "succeeded") return loaded(job);
    if (job.state === "interrupted") throw new Error("The service stopped during the load. Load the file again.");
    await api.remove(`jobs/${job.id}`); // the form still has the file, so the service need not keep it
    if (job.error) throw new Error(job.error);
  }

  async function loaded(job) {
    [outcome(job), ...job.notes.map(forPage)].forEach((message) => toast(message));
    const { classes } = await api.get("corpus", { corpus: job.corpus });
    if (classes.length > 1) await api.post("jobs/propagate", { corpus: job.corpus });
    onLoaded(job.corpus);
  }

  async function submitted() {
    fill(problem);
    submit.disabled = chooser.disabled = true;
    await load().catch((error) => {
      fill(problem, forPage(error.message));
      const named = inputs.find((input) => error.message.includes(`--${input.name.replace("_", "-")}`));
      options.open ||= Boolean(named);
      named?.focus();
    });
    progress.show(null);
    submit.disabled = chooser.disabled = false;
  }

  return h("form.upload.stack", { onsubmit: onSubmit(submitted) },
    h("div.drop", chooser, caption,
      h("span.muted", "CSV, Excel, JSON Lines or Parquet, with a column “text”. “id” and “label” are optional.")),
    rest);
}

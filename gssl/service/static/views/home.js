// The first screen: pick a corpus, or load a file.

import * as api from "../api.js";
import { failure, fill, h, waiting } from "../dom.js";
import { brand } from "../header.js";
import { go, link } from "../route.js";
import { forgetExcept } from "../stored.js";
import { uploadForm } from "../upload.js";
import { count, forPage } from "../wording.js";

export function home(signal) {
  const main = h("main.home");

  async function load() {
    fill(main, waiting("Loading"));
    const [about, corpora, jobs] = await Promise.all([api.get("about"), api.get("corpora"), api.get("jobs", { limit: 1000 })]);
    const stored = corpora.map(({ name }) => name);
    forgetExcept(stored);
    // A load that never got as far as making its corpus is found only through its job.
    const unborn = new Map(jobs.filter((job) => job.has_upload && !stored.includes(job.corpus)).map((job) => [job.corpus, job]));
    const rows = [
      ...corpora.map(({ name, documents, status }) => row(name, "review", `${count(documents, "document")} · ${status}`)),
      ...[...unborn.values()].map((job) => row(job.corpus, "files", job.error ? forPage(job.error) : `load ${job.state}`)),
    ];
    fill(main,
      h("h1", "Label thousands of texts from a few examples"),
      h("p.muted", "Load your documents, label the ones that gssl suggests, and it labels the rest."),
      uploadForm({ about, stored, onLoaded: (corpus) => signal.aborted || go({ corpus }) }),
      rows.length > 0 && [h("h2", "Corpora"), h("ul.corpora.panel", rows)]);
  }

  const start = () => load().catch((error) => fill(main, failure(error, start)));
  start();
  return [h("header.top", brand(), h("a.apart", { href: "docs" }, "HTTP API")), main];
}

const row = (corpus, view, text) => h("li", h("a", { href: link({ corpus, view }) }, h("bdi", corpus), h("span.muted", text)));

// Talking to the service. Addresses are relative, so that the page also works under a proxy's prefix.

import { ask, h, onSubmit } from "./dom.js";

export class ApiError extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

export const unreachable = () => new ApiError(0, "The service does not answer. Is `gssl serve` still running?");

export function address(path, query = {}) {
  const given = Object.entries(query).filter(([, value]) => value != null && value !== "");
  return `${path}?${new URLSearchParams(given)}`;
}

function authorization() {
  const token = sessionStorage.getItem("token");
  return token ? { Authorization: `Bearer ${token}` } : {};
}

let asking = null;

function askForToken() {
  const refused = sessionStorage.getItem("token") !== null;
  const input = h("input", { type: "password", required: true, pattern: "\\s*[!-~]+\\s*", autocomplete: "off" });
  asking ??= ask("This service needs its token", (answer) =>
    h("form.stack", { onsubmit: onSubmit(() => answer(input.value.trim())) },
      refused && h("p.problem", { role: "alert" }, "That token was refused."),
      h("label", "Token", input),
      h("p.muted", "It is the GSSL_TOKEN that the service was started with. Only this tab keeps it."),
      h("div.buttons.end", h("button.primary", "Continue"))),
  ).then((token) => {
    if (token) sessionStorage.setItem("token", token);
    asking = null;
  });
  return asking;
}

async function send(method, path, query, body) {
  for (;;) {
    const headers = { ...authorization(), ...(body && { "Content-Type": "application/json" }) };
    const response = await fetch(address(path, query), { method, headers, body: JSON.stringify(body) }).catch(() => {
      throw unreachable();
    });
    if (response.ok) return response;
    if (response.status !== 401) throw refusal(response.status, await response.json().catch(() => null));
    await askForToken();
  }
}

const refusal = (status, answer) => new ApiError(status, answer?.detail ?? `The service answered ${status}.`);

export const get = async (path, query) => (await send("GET", path, query)).json();
export const post = async (path, query, body) => (await send("POST", path, query, body)).json();
export const put = async (path, query, body) => (await send("PUT", path, query, body)).json();
export const remove = (path) => send("DELETE", path);

/** A plain link could not carry the token. */
export async function download(query, filename) {
  const href = URL.createObjectURL(await (await send("GET", "download", query)).blob());
  h("a", { href, download: filename }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Resolves to the job, or to null if `signal` aborts it. Unlike fetch, XMLHttpRequest tells how much it has sent. */
export function upload(file, query, onProgress, signal) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("POST", address("jobs/upload", { ...query, filename: file.name.slice(-200) }));
    request.responseType = "json";
    for (const header of Object.entries(authorization())) request.setRequestHeader(...header);
    request.upload.onprogress = (event) => onProgress(event.loaded, event.total);
    request.onload = () =>
      request.status === 202 ? resolve(request.response) : reject(refusal(request.status, request.response));
    request.onerror = () =>
      reject(new ApiError(0, "The upload broke off. If the file has changed since you chose it, choose it again."));
    request.onabort = () => resolve(null);
    signal.onabort = () => request.abort();
    request.send(file);
  });
}

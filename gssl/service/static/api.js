// Talking to the service. Addresses are relative, so that the page also works under a proxy's prefix.

import { dialog, h, onSubmit } from "./dom.js";
import { place, stay } from "./route.js";
import { forPage } from "./wording.js";

const OUT_OF_REACH = { 0: "The service does not answer.", 503: "The database does not answer." };
const PATIENCE_MS = 45_000; // for a change, which can safely be sent again

export class ApiError extends Error {
  constructor(status, message) {
    super(OUT_OF_REACH[status] ?? forPage(message));
    this.status = status;
    this.mayPass = [0, 408, 409, 429].includes(status) || status >= 500;
  }
}

/** A list repeats its name, and only null and undefined are left out. */
export function address(path, query = {}) {
  const given = Object.entries(query).flatMap(([name, value]) => [value ?? []].flat().map((each) => [name, each]));
  return `${path}?${new URLSearchParams(given)}`;
}

/** Signs in by the link that `gssl serve` prints, and takes the token out of the address. */
export function readTokenFromLink() {
  const { token, ...rest } = place();
  if (token === undefined) return;
  localStorage.setItem("token", token.replace(/[^!-~]/g, ""));
  stay(rest);
  document.querySelector("dialog:has(.token)")?.close();
}

function authorization() {
  const token = localStorage.getItem("token");
  return token ? { Authorization: `Bearer ${token}` } : {};
}

let asking = null;

function askForToken() {
  const refused = localStorage.getItem("token") !== null;
  const input = h("input", { type: "password", required: true, pattern: "\\s*[!-~]+\\s*", autocomplete: "off" });
  asking ??= dialog("This service needs its token", (answer) =>
    h("form.stack.token", { onsubmit: onSubmit(() => answer(input.value.trim())) },
      refused && h("p.problem", { role: "alert" }, "That token was refused."),
      h("label", "Token", input),
      h("p.muted", "Open the link that the service printed when it started, or enter the token from that link. This browser keeps it."),
      h("div.buttons.end", h("button.primary", "Continue"))),
  ).then((token) => {
    if (token) localStorage.setItem("token", token);
    asking = null;
  });
  return asking;
}

async function send(method, path, query, body) {
  for (;;) {
    const isFile = body instanceof Blob;
    const headers = { ...authorization(), ...(body && !isFile && { "Content-Type": "application/json" }) };
    const signal = method === "PUT" || path === "undo" ? AbortSignal.timeout(PATIENCE_MS) : null;
    const response = await fetch(address(path, query), { method, headers, signal, body: isFile ? body : JSON.stringify(body) }).catch(lost);
    if (response.ok) return response;
    if (response.status !== 401) throw refusal(response.status, await response.json().catch(() => null));
    await askForToken();
  }
}

const refusal = (status, answer) => new ApiError(status, answer?.detail ?? `The service answered ${status}.`);

function lost() {
  throw new ApiError(0);
}

export async function ask(method, path, query, body) {
  const response = await send(method, path, query, body);
  return response.status === 204 ? null : response.json().catch(lost);
}

export const get = (path, query) => ask("GET", path, query);
export const post = (path, query, body) => ask("POST", path, query, body);
export const remove = (path) => ask("DELETE", path);

/** A plain link could not carry the token. */
export async function download(query, filename, path = "download") {
  const href = URL.createObjectURL(await (await send("GET", path, query)).blob());
  h("a", { href, download: filename }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function opened(method, path, query, responseType) {
  const request = new XMLHttpRequest();
  request.open(method, address(path, query));
  request.responseType = responseType;
  for (const header of Object.entries(authorization())) request.setRequestHeader(...header);
  return request;
}

/** An HTML file as an inert document. The page's policy lets no script parse a string, so the request does it. */
export function parsed(path, query) {
  return new Promise((resolve, reject) => {
    const request = opened("GET", path, query, "document");
    request.onloadend = () => (request.status === 200 ? resolve(request.response) : reject(request.status ? refusal(request.status) : new ApiError(0)));
    request.send();
  });
}

/** Resolves to the job, or to null if `signal` aborts it. */
export async function upload(...what) {
  for (;;) {
    await get("about"); // asks for the token if need be: refused in the midst of a large file, the sending only breaks off
    try {
      return await sendFile(...what);
    } catch (error) {
      if (error.status !== 401) throw error;
    }
  }
}

/** Unlike fetch, XMLHttpRequest tells how much it has sent. */
function sendFile(body, query, onProgress, signal) {
  return new Promise((resolve, reject) => {
    const request = opened("POST", "jobs/upload", query, "json");
    request.upload.onprogress = (event) => onProgress(event.loaded, event.total);
    request.onload = () =>
      request.status === 202 ? resolve(request.response) : reject(refusal(request.status, request.response));
    request.onerror = () =>
      reject(new Error("The upload broke off. If the file has changed since you chose it, choose it again."));
    request.onabort = () => resolve(null);
    signal.onabort = () => request.abort();
    request.send(body);
  });
}

// The page's place, kept after the # so that Back, reloading and bookmarks work.

import { address } from "./api.js";

export const place = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
export const link = (parts) => `#${address("", parts).slice(1)}`;

export function go(parts) {
  location.hash = link(parts);
}

/** Changes the address without drawing the view again. */
export const stay = (parts) => history.replaceState(null, "", link(parts));

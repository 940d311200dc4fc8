// The page's place, kept after the # so that Back, reloading and bookmarks work.

export const place = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
export const link = (parts) => `#${new URLSearchParams(Object.entries(parts).filter(([, value]) => value != null && value !== ""))}`;

export function go(parts) {
  location.hash = link(parts);
}

/** Changes the address without drawing the view again. */
export const stay = (parts) => history.replaceState(null, "", link(parts));

// Numbers and messages, as the page says them.

export const number = (value) => value.toLocaleString("en");
export const count = (value, noun, plural = `${noun}s`) => `${number(value)} ${value === 1 ? noun : plural}`;
// Only a certainty reads as 100%.
export const percent = (share) => `${share < 1 ? Math.min(Math.round(100 * share), 99) : 100}%`;
export const capital = (text) => text[0].toUpperCase() + text.slice(1);

export function size(bytes) {
  return bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${number(Math.round(bytes / 1e5) / 10)} MB`;
}

/** The library's messages name the command line's options, which here are fields of the upload form. */
export function forPage(message) {
  const option = /(?<= )--(text-column|label-column|id-column|encoding|sheet|link|language)\b/g;
  return message.replace(option, (_, name) => `“${capital(name.replace("-", " "))}”`);
}

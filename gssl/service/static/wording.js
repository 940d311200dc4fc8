// Numbers and messages, as the page says them.

export const number = (value) => value.toLocaleString("en");
export const count = (value, noun, plural = `${noun}s`) => `${number(value)} ${value === 1 ? noun : plural}`;
// Only a certainty reads as 100%.
export const percent = (share) => `${share < 1 ? Math.min(Math.round(100 * share), 99) : 100}%`;
export const capital = (text) => text[0].toUpperCase() + text.slice(1);

export function size(bytes) {
  return bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${number(Math.round(bytes / 1e5) / 10)} MB`;
}

export const when = (time) => new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

// The library's messages name commands and options. Here they are buttons and fields.
const ON_THE_PAGE = [
  [/Run `gssl propagate`/g, "Press Propagate"],
  [/`gssl undo` restores them/g, "History can undo that"],
  [/use `gssl label`/g, "label it under Documents"],
  [/with `gssl classes --rename`/g, "under Classes"],
  [/, run: gssl rebuild .*/g, ", choose the language under Files."],
  [/add --remove-missing/g, "load it with “Delete the documents that are not in this file” ticked"],
  [/add --replace-texts (drop|keep)-labels/g, "set “Other texts under known ids” to “Replace, and $1 their labels”"],
  [/([Aa])dd --id-column ''/g, (_, a) => `${a === "A" ? "C" : "c"}hoose no column as the Id`],
  [/add --unlabelled ''/g, "set “No label” to “Only an empty cell”"],
  [/add --unlabelled (-1|0)/g, "set “No label” to “$1”"],
  [/add --label-separator ''/g, "set “Several labels” to “A cell is one label”"],
  [/add --label-separator '(.+?)'/g, (_, mark) => `set “Several labels” to “${mark === "\\n" ? "On separate lines" : `Separated by ${mark}`}”`],
  [/`gssl classes --no-tags` turns that off/g, "You can turn that off under Classes"],
  [/run `gssl check --given` instead/g, "say so under Check instead"],
  [/use --partial/g, "tick “The classes cover only a part”"],
  [/add --no-header[^.]*\..*/g, "tick “The first row is a document”."],
  [/ with --corpus/g, " from the first page"],
  [/ with --(text|label|id)-column/g, (_, role) => ` by choosing “${capital(role)}” above it`],
  [/, such as --encoding .*/g, " under “Encoding”."],
  [/ with --sheet/g, " under “Sheet”"],
  [/, or name its real format with --format/g, ""],
];
const FOR_THE_SHELL = /`gssl |gssl \w+ --|(^|[\s(])--[a-z]|\b(NEO4J|GSSL)_[A-Z]|TMPDIR|\b(GET|POST) \/|Authorization:|the command again/;

/** A sentence that still speaks of the shell is left out. */
export function forPage(message) {
  const translated = ON_THE_PAGE.reduce((text, [pattern, words]) => text.replace(pattern, words), message);
  return translated.split(/(?<=[.?]\s)(?=[A-Z])/).filter((sentence) => !FOR_THE_SHELL.test(sentence)).join("").trim();
}

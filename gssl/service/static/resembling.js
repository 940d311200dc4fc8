// Which classes a person may mean by what they have typed.

import { folded } from "./classes.js";

const LEAST_LETTERS = 4; // in a shorter name, one letter more or less is another name
const LONG_NAME = 12; // which may hold two slips

const wordsOf = (name) => name.replace(/(?<=\p{Ll})(?=\p{Lu})/gu, " ").split(/[^\p{L}\p{M}\p{N}+#]+/u).filter(Boolean).map(folded);

/** Sorts `names` into three lists, each with its best first: other spellings of the `same` name, those that are `like`
 * the whole of what was typed, and those that are `related` by only some of its words. The rest are left out. */
export function resembling(typed, names) {
  const key = folded(typed);
  const typedWords = wordsOf(typed);
  const rows = names.map((name) => {
    const own = folded(name);
    const words = wordsOf(name);
    const shared = typedWords.filter((part) => words.some((word) => isMeant(part, word))).length;
    const isClose = isSlip(key, own) || own.startsWith(key);
    const hasAllTyped = shared > 0 && shared === typedWords.length;
    const isAllTyped = words.length > 0 && words.every((word) => typedWords.includes(word));
    const isLike = isClose || hasAllTyped || isAllTyped || own.includes(key);
    return { name, isSame: own === key, isLike, isClose, shared, spare: words.length - shared };
  });
  rows.sort((one, other) => other.isClose - one.isClose || other.shared - one.shared || one.spare - other.spare);
  const namesOf = (wanted) => rows.filter(wanted).map(({ name }) => name);
  return {
    same: namesOf((row) => row.isSame),
    like: namesOf((row) => row.isLike && !row.isSame),
    related: namesOf((row) => !row.isLike && row.shared > 0),
  };
}

/** Whether a typed word may stand for a word of a name: as its start, with another ending, or with a slip. */
function isMeant(part, word) {
  const hasEnding = word.length >= LEAST_LETTERS && part.startsWith(word) && !/\d/.test(part);
  return word.startsWith(part) || hasEnding || isSlip(part, word);
}

/** Whether `typed` is `name` with a letter left out, added, replaced or swapped. Other digits make another name. */
function isSlip(typed, name) {
  const digits = (text) => text.replace(/\D/g, "");
  const most = name.length >= LONG_NAME ? 2 : 1;
  if (name.length < LEAST_LETTERS || digits(typed) !== digits(name)) return false;
  const within = (one, other, slips) => {
    let i = 0;
    while (i < one.length && one[i] === other[i]) i++;
    if (i === one.length || i === other.length) return Math.abs(one.length - other.length) <= slips;
    const skips = [[1, 1], [1, 0], [0, 1], ...(one[i] === other[i + 1] && one[i + 1] === other[i] ? [[2, 2]] : [])];
    return slips > 0 && skips.some(([a, b]) => within(one.slice(i + a), other.slice(i + b), slips - 1));
  };
  return within(typed, name, most);
}

// The page holds a list of tags as one string, so that labels compare alike whether they are one class or several.

export const NONE = "(none)";
const JOINT = "\x1f";

export const partsOf = (label) => (label ? label.split(JOINT) : []);
export const tagsOf = (label) => partsOf(label).filter((tag) => tag !== NONE);
export const inWords = (label) => partsOf(label).join(", ");

/** From the service. No tag is none of these. */
export const joined = (label) => (Array.isArray(label) ? [...new Set(label)].sort().join(JOINT) || NONE : label);

/** For the service. */
export const listed = (label, tags) => (label !== null && (tags || label.includes(JOINT)) ? tagsOf(label) : label);

export const withTag = (label, tag) => (tag === NONE ? NONE : joined([...tagsOf(label), tag]));
export const toggled = (label, tag) => (tagsOf(label).includes(tag) ? joined(tagsOf(label).filter((other) => other !== tag)) : withTag(label, tag));

/** @import {Class} from "./types.js" */

/**
 * Text without letter case, accents or the marks that join words.
 * @param {string} text
 */
function fold(text) {
  const plain = text.normalize("NFD").replace(/\p{Mn}/gu, "");
  return plain
    .toLowerCase()
    .replace(/[\s_-]+/g, " ")
    .trim();
}

/**
 * The classes that match what was typed: closest match first, and among equals the model's likeliest.
 * @param {Class[]} classes
 * @param {string} typed
 * @param {number[]} likely class ids, likeliest first
 */
export function searchClasses(classes, typed, likely) {
  const query = fold(typed);
  const parts = query.split(" ");
  /** @param {Class} candidate */
  const rank = ({ id, name }) => {
    const folded = fold(name);
    const words = folded.split(" ");
    const closeness = [
      name === typed.trim(),
      folded === query,
      folded.startsWith(query),
      parts.every((part) => words.some((word) => word.startsWith(part))),
      folded.includes(query),
    ].indexOf(true);
    return closeness < 0 ? -1 : closeness * (likely.length + 1) + [...likely, id].indexOf(id);
  };
  const ranked = classes.map((candidate) => ({ candidate, rank: rank(candidate) })).filter(({ rank }) => rank >= 0);
  return ranked.sort((a, b) => a.rank - b.rank).map(({ candidate }) => candidate);
}

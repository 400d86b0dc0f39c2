// What the results page asks of the server, and how it words the answers.
import { figure } from "../format.js";

/** @typedef {{value: number, low: number, high: number}} Band */
/** @typedef {{question: string, by: string[], per: string}} Query */

/**
 * @typedef {object} Row
 * @property {string} question
 * @property {string} answer
 * @property {string} [unit]
 * @property {string[]} group
 * @property {number} images
 * @property {number} [events]
 * @property {number} labelled
 * @property {number} audits
 * @property {Band} [estimate]
 * @property {Band} [share]
 */

/** What the server calls the value of the images that lack a field. */
export const NO_VALUE = "(none)";

/**
 * @param {string} path under /results
 * @param {Record<string, string | string[] | number | undefined>} parameters
 * @returns {string} relative to /api/v1
 */
export function resultsPath(path, parameters) {
  const search = new URLSearchParams();
  for (const [name, value] of Object.entries(parameters)) {
    if (Array.isArray(value)) for (const item of value) search.append(name, item || NO_VALUE);
    else if (value) search.set(name, String(value));
  }
  return `/results${path}?${search}`;
}

/** @param {Row} row */
export function groupName({ group }) {
  return group.map((value) => value || NO_VALUE).join(" / ");
}

/**
 * @param {Row} row
 * @returns {string} such as "deer, north / 2024-05"
 */
export function rowName(row) {
  return [row.answer || row.question, groupName(row)].filter(Boolean).join(", ");
}

/**
 * @param {Band} band
 * @param {(x: number) => string} [say]
 */
export function range({ low, high }, say = figure) {
  return `${say(low)} to ${say(high)}`;
}

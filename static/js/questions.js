// Questions as the API gives them.

/** @typedef {{id: number, name: string, description?: string, merged_into?: number}} Class */

/**
 * @typedef {object} Question
 * @property {number} id
 * @property {string} name
 * @property {string} kind one of those in kinds/kinds.js
 * @property {string} [instructions]
 * @property {boolean} [no_suggestions]
 * @property {{question: number, classes: number[], not?: boolean}} [only_if] see conditions.js
 * @property {Class[]} [classes]
 * @property {number} [min]
 * @property {number} [max]
 * @property {number} [step]
 * @property {string} [unit]
 * @property {string[]} [points]
 * @property {[number, number][]} [skeleton]
 */

/**
 * @param {Question | undefined} question
 * @returns {Class[]} those that have not been merged away
 */
export function liveClasses(question) {
  return (question?.classes ?? []).filter((option) => !option.merged_into);
}

/**
 * @param {Question | undefined} question
 * @returns {Class[]}
 */
export function classesByName(question) {
  return liveClasses(question).sort((a, b) => a.name.localeCompare(b.name));
}

/**
 * The live class that an id means today, after any merge.
 * @param {Question} question
 * @param {number} id
 */
export function liveClass(question, id) {
  const found = question.classes?.[id - 1];
  return found?.merged_into ? question.classes?.[found.merged_into - 1] : found;
}

/**
 * @param {Question} question
 * @param {string} name
 */
export function classNamed(question, name) {
  return question.classes?.find((known) => known.name === name && !known.merged_into);
}

/**
 * @param {string} name a class's
 * @returns {boolean} whether people give it to a frame with nothing in it
 */
export function meansEmpty(name) {
  const names = String(document.body.dataset.namesForEmpty).split(",");
  return names.includes(name.toLowerCase().replaceAll(/[_-]/g, " "));
}

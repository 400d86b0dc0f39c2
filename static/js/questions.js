// Questions as the API gives them.

/** @typedef {{id: number, name: string, description?: string, merged_into?: number}} Class */
/** @typedef {"classes" | "slider" | "landmarks"} Kind */

/**
 * @typedef {object} Question
 * @property {number} id
 * @property {string} name
 * @property {Kind} kind
 * @property {string} [instructions]
 * @property {boolean} [no_suggestions]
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

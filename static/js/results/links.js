// From a result to the images behind it.
import { classNamed } from "../questions.js";

/** @import { Filters } from "../gallery/links.js" */
/** @import { Question } from "../questions.js" */

/**
 * @param {Question | undefined} question
 * @param {string} answer a class or a tag, or nothing for a slider
 * @param {string[]} by
 * @param {string[]} group a value for each of those
 * @param {string[]} fields the project's own, since any project can be grouped by batch
 * @returns {Filters}
 */
export function filtersOf(question, answer, by, group, fields) {
  const conditions = by.map((name, i) => ({ name, value: group[i] }));
  return {
    question: question?.id,
    answer: question && answer ? classNamed(question, answer)?.id : undefined,
    sort: answer ? undefined : "-value",
    estimate: answer ? "true" : undefined,
    field: conditions.filter(({ name }) => fields.includes(name)).map(({ name, value }) => `${name}=${value}`),
    batch: conditions.find(({ name }) => !fields.includes(name))?.value,
  };
}

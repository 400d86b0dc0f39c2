// Answers in the annotator's words.

/** @import {Answer, ClassAnswer, Question, Verdict} from "./types.js" */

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
 * A slider's value with its unit, to three figures unless it is someone's own answer.
 * @param {Question} question
 * @param {number} value
 * @param {number} [figures]
 */
export function amount(question, value, figures = 3) {
  const rounded = Math.abs(value) >= 10 ** figures ? Math.round(value) : Number(value.toPrecision(figures));
  return `${rounded} ${question.unit ?? ""}`.trim();
}

/**
 * @param {Question} question
 * @param {Answer} answer
 */
export function describeAnswer(question, answer) {
  if (answer === null) return "can't tell";
  if (typeof answer === "number") return amount(question, answer, 6);
  if (question.kind === "classes") return liveClass(question, /** @type {ClassAnswer} */ (answer).id)?.name ?? "";
  return `${Object.values(answer).filter(Boolean).length} of ${question.points?.length} points`;
}

/**
 * @param {Question[]} questions
 * @param {Verdict} verdict
 */
export function describe(questions, { answers = {}, unnameable }) {
  if (unnameable) return "unnameable";
  const answered = questions.filter((question) => Object.hasOwn(answers, question.name));
  return answered.map((question) => describeAnswer(question, answers[question.name] ?? null)).join(" · ");
}

/**
 * What a grid screen says of its images.
 * @param {Question} question
 * @param {number} id a class, or 0 for unnameable
 * @returns {Verdict}
 */
export function screenVerdict(question, id) {
  return id ? { answers: { [question.name]: { id } } } : { unnameable: true };
}

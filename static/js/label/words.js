// Answers in the annotator's words.

import { kindOf } from "../kinds/kinds.js";

/** @import {Answer, Question, Verdict} from "./types.js" */

/**
 * @param {Question} question
 * @param {Answer} answer
 */
export function describeAnswer(question, answer) {
  return answer === null ? "can't tell" : kindOf(question).describe(question, answer);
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

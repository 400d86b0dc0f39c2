// Answers in the annotator's words.

import { kindOf } from "../kinds/kinds.js";

/** @import {Answer, ClassAnswer, Question, Verdict, Work} from "./types.js" */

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
 * @param {Answer | undefined} answer to a question that has classes
 * @returns {number[]} the ids of those that it gives
 */
export function classesIn(answer) {
  return /** @type {ClassAnswer[]} */ ([answer ?? []].flat()).map(({ id }) => id);
}

/**
 * What a grid screen says of its images: the model's answer or, for one that was saved earlier, the commonest.
 * @param {NonNullable<Work["screen"]>} screen
 * @param {(Verdict | null)[]} verdicts those of its images
 * @returns {Verdict}
 */
export function screenVerdict(screen, verdicts) {
  return screen.verdict ?? commonest(verdicts);
}

/**
 * @param {(Verdict | null)[]} verdicts
 * @returns {Verdict}
 */
export function commonest(verdicts) {
  const given = verdicts.filter((verdict) => verdict?.unnameable || Object.keys(verdict?.answers ?? {}).length);
  const texts = given.map((verdict) => JSON.stringify(verdict));
  const votes = texts.map((text) => texts.filter((other) => other === text).length);
  return given[votes.indexOf(Math.max(...votes))] ?? {};
}

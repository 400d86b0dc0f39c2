// Questions that are asked only for some answers to another.

import { liveClass } from "./questions.js";

/** @import { Question } from "./questions.js" */

/**
 * The live classes that a question's condition lists.
 * @param {Partial<Question>} question
 * @param {Question} about
 */
export function listedClasses({ only_if }, about) {
  return only_if?.question === about.id ? only_if.classes.map((id) => liveClass(about, id)?.id) : [];
}

/**
 * Whether answers show that a question does not apply. While those that it depends on are open, it may.
 * @param {Question[]} questions
 * @param {Question} question
 * @param {(question: Question) => any} answerTo gives classes by id, and undefined for no answer
 * @returns {boolean}
 */
export function ruledOut(questions, question, answerTo) {
  const about = questions.find(({ id }) => id === question.only_if?.question);
  if (!about) return false;
  const answer = answerTo(about);
  const given = [answer ?? []].flat().map(({ id }) => liveClass(about, id)?.id);
  const listed = listedClasses(question, about).some((id) => given.includes(id));
  const fails = answer !== undefined && listed === Boolean(question.only_if?.not);
  return fails || ruledOut(questions, about, answerTo);
}

/**
 * Such as "Only if species is not empty", or "" for a question that is always asked.
 * @param {Question[]} questions
 * @param {Question} question
 */
export function conditionInWords(questions, question) {
  const about = questions.find(({ id }) => id === question.only_if?.question);
  if (!about) return "";
  const listed = listedClasses(question, about);
  const names = (about.classes ?? []).filter(({ id }) => listed.includes(id)).map(({ name }) => name);
  return `Only if ${about.name} is ${question.only_if?.not ? "not " : ""}${names.join(" or ")}`;
}

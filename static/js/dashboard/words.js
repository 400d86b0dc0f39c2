// Errors in plain words.
import { figure, percent } from "../format.js";

/** @import { Band, Summary } from "./types.js" */

/**
 * @param {Summary} question
 * @returns {string} the unit of its error
 */
export function unitOf(question) {
  return { classes: "%", slider: question.unit ?? "", landmarks: "px" }[question.kind];
}

/**
 * @param {Summary} question
 * @returns {string} the name of its error, for an axis
 */
export function errorName(question) {
  const name = { classes: "Wrong answers", slider: "Typical miss, RMSE", landmarks: "Median distance" }[question.kind];
  return unitOf(question) ? `${name} (${unitOf(question)})` : name;
}

/**
 * @param {Summary} question
 * @param {number} error
 * @returns {string} such as "6%" or "12.3 g"
 */
export function amount(question, error) {
  return question.kind === "classes" ? percent(error) : `${figure(error)} ${unitOf(question)}`.trim();
}

/**
 * @param {Summary} question
 * @param {Band} error
 * @returns {string} such as "about 94% right"
 */
export function quality(question, error) {
  if (question.kind === "classes") {
    return error.value === 0 ? "no mistakes seen" : `about ${percent(1 - error.value)} right`;
  }
  return `typically off by ${amount(question, error.value)}`;
}

/**
 * @param {Summary} question
 * @param {Band} error
 * @returns {string} the band in the terms of `quality`
 */
export function qualityRange(question, { low, high }) {
  return question.kind === "classes"
    ? `${percent(1 - high)} to ${percent(1 - low)} right`
    : `off by ${figure(low)} to ${amount(question, high)}`;
}

/**
 * @param {Summary} question
 * @returns {string} such as "at most 10% wrong"
 * @param {number} target
 */
export function targetWords(question, target) {
  return question.kind === "classes"
    ? `at most ${figure(100 * target)}% wrong`
    : `a typical miss of at most ${amount(question, target)}`;
}

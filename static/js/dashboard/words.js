// Errors in plain words.
import { figure, percent } from "../format.js";

/** @import { Band, Summary } from "./types.js" */

/**
 * @param {Summary} question
 * @returns {string} the unit of its error
 */
export function unitOf(question) {
  return { error_rate: "%", rmse: question.unit ?? "", median_distance: "px" }[question.metric];
}

/**
 * @param {Summary} question
 * @returns {string} the name of its error, for an axis
 */
export function errorName(question) {
  const name = { error_rate: "Wrong answers", rmse: "Typical miss, RMSE", median_distance: "Median distance" }[
    question.metric
  ];
  return unitOf(question) ? `${name} (${unitOf(question)})` : name;
}

/**
 * @param {Summary} question
 * @param {number} error
 * @returns {string} such as "6%" or "12.3 g"
 */
export function amount(question, error) {
  return question.metric === "error_rate" ? percent(error) : `${figure(error)} ${unitOf(question)}`.trim();
}

/**
 * @param {Summary} question
 * @param {Band} error
 * @returns {string} such as "about 94% right"
 */
export function quality(question, error) {
  if (question.metric === "error_rate") {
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
  return question.metric === "error_rate"
    ? `${percent(1 - high)} to ${percent(1 - low)} right`
    : `off by ${figure(low)} to ${amount(question, high)}`;
}

/**
 * @param {Summary} question
 * @returns {string} such as "at most 10% wrong"
 * @param {number} target
 */
export function targetWords(question, target) {
  return question.metric === "error_rate"
    ? `at most ${figure(100 * target)}% wrong`
    : `a typical miss of at most ${amount(question, target)}`;
}

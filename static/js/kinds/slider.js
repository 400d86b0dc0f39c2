// A number in a range.

import { field } from "../admin/forms.js";
import { el } from "../dom.js";
import { figure } from "../format.js";
import { amount, Slider } from "../label/slider.js";

/** @import { Question } from "../questions.js" */
/** @import { Fields, Kind } from "./kinds.js" */

/** @type {Kind} */
export const slider = {
  title: "Slider",
  hint: "A number, such as an age or a weight",
  example: "age",
  hasRange: true,
  fields,
  summary: ({ min = 0, max = 0, step, unit }) =>
    `${min} to ${max}${unit ? ` ${unit}` : ""}${step ? `, in steps of ${step}` : ""}`,
  control: (question, changed, viewer) => new Slider(question, changed, viewer),
  withIDs: (_question, value) => value,
  describe: (question, value) => amount(question, value, 6),
  inWords: ({ unit = "" }, value, exact) =>
    `${exact ? value.toLocaleString("en", { maximumSignificantDigits: 10 }) : figure(value)} ${unit}`.trim(),
  correction,
};

/**
 * @param {Partial<Question>} question
 * @returns {Fields}
 */
function fields(question) {
  const number = { type: "number", step: "any" };
  const min = el("input", { ...number, name: "min", required: true, value: question.min ?? 0 });
  const max = el("input", { ...number, name: "max", required: true, value: question.id ? (question.max ?? 0) : 100 });
  const step = el("input", { ...number, name: "step", min: 0, placeholder: "Any", value: question.step });
  const unit = el("input", { name: "unit", placeholder: "None", value: question.unit });
  const all = [field("From", min), field("To", max), field("Step", step), field("Unit", unit)];
  return {
    element: el("div", { class: "columns quarters" }, all),
    read: () => ({ min: Number(min.value), max: Number(max.value), step: Number(step.value), unit: unit.value.trim() }),
  };
}

/**
 * @param {Question} question
 * @param {number | null | undefined} given
 * @returns {Fields}
 */
function correction({ name, min = 0, max = 0, step }, given) {
  const placeholder = given === null ? "Can't tell" : "Not answered";
  const element = el("input", { type: "number", step: "any", min, max, value: given, placeholder, "aria-label": name });
  // An answer can be changed here, but emptying the field would not take it away.
  element.required = typeof given === "number";
  // A median or an imported value need not lie on a step, but a typed one must.
  element.addEventListener("input", () => {
    element.step = step && element.valueAsNumber !== max ? String(step) : "any";
  });
  return { element, read: () => (element.value ? element.valueAsNumber : undefined) };
}

// The fields that each kind of question has.

import { el } from "../dom.js";
import { count } from "../format.js";
import { liveClasses } from "../questions.js";
import { field } from "./forms.js";

/** @import { Kind, Question } from "../questions.js" */
/** @typedef {{element: HTMLElement, read: () => object}} Fields */

/**
 * Reads a list with a name a line, or all on one line with commas. A name in double quotes keeps its commas.
 * @param {string} text
 * @returns {string[]}
 */
function names(text) {
  const list = text.trim();
  const parts = list.includes("\n") ? list.split("\n") : (list.match(/\s*"[^"]*"\s*(?=,|$)|[^,\t]+/g) ?? []);
  return parts
    .map((part) =>
      part
        .trim()
        .replace(/,$/, "")
        .replace(/^"([^"]*)"$/, "$1"),
    )
    .filter(Boolean);
}

/**
 * @param {Partial<Question>} question
 * @returns {Fields}
 */
function classFields(question) {
  const list = el("textarea", { name: "classes", rows: 5, placeholder: "deer\nfox\nempty" });
  const hint = "One a line. The list need not be complete: annotators can add a class when they meet it.";
  const advice = el(
    "p",
    { class: "notice accent small" },
    el("strong", {}, "“Empty” is a class. "),
    "If many frames show nothing, list it like any other. The “unnameable” button is only for images that nobody could answer for.",
  );
  return {
    element: el("div", { class: "stack" }, field(question.id ? "Classes to add" : "Classes", list, hint), advice),
    read: () => ({ classes: names(list.value) }),
  };
}

/**
 * @param {Partial<Question>} question
 * @returns {Fields}
 */
function sliderFields(question) {
  const number = { type: "number", step: "any" };
  const min = el("input", { ...number, name: "min", required: true, value: question.min ?? 0 });
  const max = el("input", { ...number, name: "max", required: true, value: question.id ? (question.max ?? 0) : 100 });
  const step = el("input", { ...number, name: "step", min: 0, placeholder: "Any", value: question.step });
  const unit = el("input", { name: "unit", placeholder: "None", value: question.unit });
  const fields = [field("From", min), field("To", max), field("Step", step), field("Unit", unit)];
  return {
    element: el("div", { class: "columns quarters" }, fields),
    read: () => ({ min: Number(min.value), max: Number(max.value), step: Number(step.value), unit: unit.value.trim() }),
  };
}

/**
 * Reads lines such as "nose > neck > tail" as pairs of positions in points.
 * @param {string} text
 * @param {string[]} points
 * @returns {number[][]}
 */
function bones(text, points) {
  return text.split("\n").flatMap((line) => {
    const chain = line.split(">").map((name) => name.trim());
    const unknown = chain.find((name) => name && !points.includes(name));
    if (unknown) throw new Error(`The skeleton names “${unknown}”, which is not one of the points.`);
    const positions = chain.filter(Boolean).map((name) => points.indexOf(name));
    return positions.slice(1).map((position, i) => [positions[i], position]);
  });
}

/**
 * @param {Partial<Question>} question
 * @returns {Fields}
 */
function landmarkFields({ points = [], skeleton = [] }) {
  const list = el("textarea", { name: "points", rows: 5, required: true, placeholder: "nose\nneck\ntail" });
  const lines = el("textarea", { name: "skeleton", rows: 5, placeholder: "nose > neck > tail" });
  list.value = points.map((name) => (/^[^"]*,[^"]*$/.test(name) ? `"${name}"` : name)).join("\n");
  lines.value = skeleton.map(([from, to]) => `${points[from]} > ${points[to]}`).join("\n");
  return {
    element: el(
      "div",
      { class: "columns pair" },
      field("Points", list, "One a line, in the order in which they are placed."),
      field("Skeleton (optional)", lines, "Points to join with lines, a chain on each line."),
    ),
    read: () => ({ points: names(list.value), skeleton: bones(lines.value, names(list.value)) }),
  };
}

/**
 * @type {Record<Kind, {title: string, hint: string, example: string,
 *   fields: (question: Partial<Question>) => Fields, summary: (question: Question) => string}>}
 */
export const kinds = {
  classes: {
    title: "Classes",
    hint: "One of a list, such as a species",
    example: "species",
    fields: classFields,
    summary: (question) => count(liveClasses(question).length, "class", "classes"),
  },
  slider: {
    title: "Slider",
    hint: "A number, such as an age or a weight",
    example: "age",
    fields: sliderFields,
    summary: ({ min = 0, max = 0, step, unit }) =>
      `${min} to ${max}${unit ? ` ${unit}` : ""}${step ? `, in steps of ${step}` : ""}`,
  },
  landmarks: {
    title: "Landmarks",
    hint: "Named points, such as a nose and a tail",
    example: "pose",
    fields: landmarkFields,
    summary: ({ points = [] }) => points.join(", "),
  },
};

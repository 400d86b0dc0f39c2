// Named points on the image.

import { field } from "../admin/forms.js";
import { el } from "../dom.js";
import { count } from "../format.js";
import { LandmarkEditor } from "../label/landmark-editor.js";
import { names } from "./names.js";

/** @import { Question } from "../questions.js" */
/** @import { Fields, Kind } from "./kinds.js" */

/** @type {Kind} */
export const landmarks = {
  title: "Landmarks",
  hint: "Named points, such as a nose and a tail",
  example: "pose",
  hasPoints: true,
  fields,
  summary: ({ points = [] }) => points.join(", "),
  control: (question, changed, viewer) => new LandmarkEditor(question, viewer, changed),
  withIDs: (_question, points) => points,
  describe: (question, points) => `${placed(points)} of ${question.points?.length} points`,
  inWords: (_question, points) => count(placed(points), "point"),
};

/** @param {import("../label/types.js").Points} points */
function placed(points) {
  return Object.values(points).filter(Boolean).length;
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
function fields({ points = [], skeleton = [] }) {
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

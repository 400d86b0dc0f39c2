// The table of a file's columns, in which the admin says what each becomes.
import { el } from "../dom.js";
import { kindOf, kinds } from "../kinds/kinds.js";
import { table } from "../table.js";

/**
 * @typedef {{name: string, samples: string[], use: string, question?: string, why?: string}} Column
 * @typedef {{name: string, kind: string}} Question
 */

/**
 * Lists what a column can become, as the values that the API takes with their words.
 * @param {Column} column
 * @param {Question[]} questions the project's
 * @param {boolean} asFields
 * @returns {[string, string][]}
 */
function usesOf(column, questions, asFields) {
  /** @type {[string, string][]} */
  const uses = [["image", "The image"]];
  if (asFields) {
    uses.push(["key", "The field to join by"]);
  } else {
    for (const question of questions) {
      if (!kindOf(question).hasPoints) uses.push([`question:${question.name}`, `Answers to ${question.name}`]);
    }
    const isTaken = questions.some(({ name }) => name.toLowerCase() === column.name.toLowerCase());
    // The kind comes first, since a phone shows little more.
    for (const kind of isTaken ? [] : Object.keys(kinds)) {
      uses.push([kind, `${kind[0].toUpperCase()}${kind.slice(1)} question`]);
    }
    uses.push(["annotator", "Who labelled it"]);
  }
  uses.push(["field", "A field"], ["nothing", "Nothing"]);
  if (column.use === "detail") uses.push(["detail", "A detail"]);
  return uses;
}

/**
 * @param {Column[]} columns
 * @param {{questions: Question[], asFields: boolean, choices: Map<string, string>,
 *   choose: (column: string, use: string) => void}} context
 */
export function columnTable(columns, { questions, asFields, choices, choose }) {
  const rows = columns.map((column) => {
    const uses = usesOf(column, questions, asFields);
    const answers = `question:${column.question}`;
    const current = choices.get(column.name) ?? (uses.some(([use]) => use === answers) ? answers : column.use);
    /** @type {HTMLSelectElement} */
    const select = el(
      "select",
      {
        "aria-label": `What ${column.name} becomes`,
        "data-column": column.name,
        onchange: () => choose(column.name, select.value),
      },
      uses.map(([use, words]) => el("option", { value: use, selected: use === current }, words)),
    );
    return [
      [column.name, el("div", { class: "hint" }, column.samples.join(" · "))],
      [select, column.why && el("div", { class: "hint" }, column.why)],
    ];
  });
  return table(["Column and first values", "Becomes"], rows);
}

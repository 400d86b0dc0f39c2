// The part of a question's form that says of which images it is asked.

import { get } from "../api.js";
import { listedClasses } from "../conditions.js";
import { el, fill, report } from "../dom.js";
import { liveClasses } from "../questions.js";
import { field } from "./forms.js";

/** @import { Question } from "../questions.js" */
/** @import { Fields } from "../kinds/kinds.js" */

/**
 * It stays hidden while no other question has classes to depend on.
 * @param {Partial<Question>} question
 * @returns {Fields}
 */
export function conditionFields(question) {
  const select = el("select", { name: "only_if" }, el("option", {}, "Every image"));
  const classes = el("fieldset", { hidden: true });
  const element = el("div", { class: "stack", hidden: true }, field("Ask it of", select), classes);
  /** @type {{about: Question, not: boolean}[]} one for each option after the first */
  let choices = [];
  const chosen = () => choices[select.selectedIndex - 1];

  const showClasses = () => {
    const about = chosen()?.about;
    classes.hidden = !about;
    if (!about) return;
    const listed = listedClasses(question, about);
    const boxes = liveClasses(about).map(({ id, name }) =>
      el("label", { class: "check" }, el("input", { type: "checkbox", value: id, checked: listed.includes(id) }), name),
    );
    fill(classes, el("legend", {}, "Any of these"), el("div", { class: "row chips" }, boxes));
  };
  select.addEventListener("change", showClasses);

  const offer = (/** @type {{questions: Question[]}} */ { questions }) => {
    const others = questions.filter((other) => other.id !== question.id && liveClasses(other).length > 0);
    choices = others.flatMap((about) => [true, false].map((not) => ({ about, not })));
    for (const { about, not } of choices) {
      const selected = question.only_if?.question === about.id && Boolean(question.only_if.not) === not;
      select.append(el("option", { selected }, `Images whose ${about.name} is${not ? " not" : ""}…`));
    }
    element.hidden = choices.length === 0;
    showClasses();
  };
  get("/questions").then(offer, report);

  const read = () => {
    const choice = chosen();
    if (!choice) return element.hidden ? {} : { only_if: {} };
    const ticked = [...classes.querySelectorAll("input")].filter((box) => box.checked);
    return { only_if: { question: choice.about.id, not: choice.not, classes: ticked.map((box) => Number(box.value)) } };
  };
  return { element, read };
}

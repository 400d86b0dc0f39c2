// The forms that add, change and remove a question.

import { call, post } from "../api.js";
import { confirmAction, el, fill, report } from "../dom.js";
import { kindOf, kinds } from "../kinds/kinds.js";
import { conditionFields } from "./condition-fields.js";
import { button, field, onSubmit, radioCard } from "./forms.js";

/** @import { Question } from "../questions.js" */
/** @import { Fields } from "../kinds/kinds.js" */

/**
 * @param {Partial<Question>} question
 * @returns {Fields}
 */
function commonFields(question) {
  const { instructions = "", no_suggestions } = question;
  const condition = conditionFields(question);
  const text = el("textarea", { name: "instructions", rows: 2 }, instructions);
  const suggest = el("input", { type: "checkbox", name: "suggest", checked: !no_suggestions });
  const choice = el("label", { class: "check" }, suggest, "Show annotators the model’s suggestion");
  return {
    element: el("div", { class: "stack" }, condition.element, field("Instructions (optional)", text), choice),
    read: () => ({ instructions: text.value.trim(), no_suggestions: !suggest.checked, ...condition.read() }),
  };
}

/**
 * @param {string} action
 * @param {() => void} [cancel]
 * @returns {HTMLElement}
 */
function footer(action, cancel) {
  return el(
    "div",
    { class: "row end" },
    cancel && button("Cancel", cancel),
    el("button", { class: "primary" }, action),
  );
}

/**
 * @param {() => unknown} added
 * @param {() => void} [cancel]
 * @returns {HTMLFormElement}
 */
export function newQuestionForm(added, cancel) {
  const name = el("input", { name: "name", required: true, autocomplete: "off" });
  const particular = el("div");
  const common = commonFields({});
  /** @type {() => object} */
  let read;
  const choices = Object.entries(kinds).map(([kind, { title, hint, example, fields }], position) => {
    const own = fields({});
    const choose = () => {
      name.placeholder = example;
      fill(particular, own.element);
      read = () => ({ name: name.value, kind, ...own.read(), ...common.read() });
    };
    if (position === 0) choose();
    return radioCard("kind", kind, { title, hint, checked: position === 0 }, choose);
  });
  const form = el(
    "form",
    { class: "stack" },
    el("fieldset", {}, el("legend", {}, "Kind of answer"), el("div", { class: "columns kinds" }, choices)),
    field("Name", name, "A word or two. It is also the column’s name in exports."),
    particular,
    common.element,
    footer("Add the question", cancel),
  );
  return onSubmit(form, async () => {
    await post("/questions", read());
    await added();
  });
}

/**
 * @param {Question} question
 * @param {() => unknown} saved
 * @param {() => void} cancel
 * @returns {HTMLFormElement}
 */
export function editQuestionForm(question, saved, cancel) {
  const own = kindOf(question).fields(question);
  const common = commonFields(question);
  return onSubmit(el("form", { class: "stack" }, own.element, common.element, footer("Save", cancel)), async () => {
    await call("PATCH", `/questions/${question.id}`, { ...own.read(), ...common.read() });
    await saved();
  });
}

/**
 * @param {Question} question
 * @param {() => unknown} removed
 * @returns {HTMLButtonElement}
 */
export function removeButton(question, removed) {
  const remove = async () => {
    const rule = el("p", {}, "A question can be removed only while nobody has answered it.");
    if (await confirmAction(`Remove “${question.name}”?`, rule, "Remove")) {
      await call("DELETE", `/questions/${question.id}`).then(removed).catch(report);
    }
  };
  return button("Remove", remove, "quiet small");
}

// Exactly one of a list.

import { field } from "../admin/forms.js";
import { el } from "../dom.js";
import { count } from "../format.js";
import { ClassPicker } from "../label/class-picker.js";
import { classesByName, classNamed, liveClass, liveClasses } from "../questions.js";
import { names } from "./names.js";

/** @import { Question } from "../questions.js" */
/** @import { Fields, Kind } from "./kinds.js" */

/** @type {Kind} */
export const classes = {
  title: "Classes",
  hint: "One of a list, such as a species",
  example: "species",
  classNoun: ["class", "classes"],
  oneClass: true,
  fields,
  summary: (question) => count(liveClasses(question).length, "class", "classes"),
  control: (question, changed) => new ClassPicker(question, changed),
  withIDs: (question, name) => {
    const id = classNamed(question, name)?.id;
    return id ? { id } : undefined;
  },
  describe: (question, { id }) => liveClass(question, id)?.name ?? "",
  choose: (answers, id) => answers.map(() => ({ id })),
  inWords: (_question, name) => name,
  correction,
};

/**
 * @param {Partial<Question>} question
 * @returns {Fields}
 */
function fields(question) {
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
 * @param {Question} question
 * @param {string | null | undefined} given
 * @returns {Fields}
 */
function correction(question, given) {
  const options = classesByName(question).map(({ name }) =>
    el("option", { value: name, selected: name === given }, name),
  );
  const blank = el("option", { value: "" }, given === null ? "Can't tell" : "Not answered");
  const element = el("select", { "aria-label": question.name }, !given && blank, options);
  return { element, read: () => element.value || undefined };
}

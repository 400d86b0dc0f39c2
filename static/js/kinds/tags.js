// Any number of a list, or none of it.

import { field } from "../admin/forms.js";
import { el } from "../dom.js";
import { count } from "../format.js";
import { describeTags, TagPicker, tagsIn } from "../label/tag-picker.js";
import { classesIn } from "../label/words.js";
import { classesByName, classNamed, liveClasses } from "../questions.js";
import { names } from "./names.js";

/** @import { Question } from "../questions.js" */
/** @import { ClassAnswer } from "../label/types.js" */
/** @import { Fields, Kind } from "./kinds.js" */

/** @type {Kind} */
export const tags = {
  title: "Tags",
  hint: "Any number of a list, such as behaviours",
  example: "behaviour",
  classNoun: ["tag", "tags"],
  fields,
  summary: (question) => count(liveClasses(question).length, "tag"),
  control: (question, changed) => new TagPicker(question, changed),
  withIDs: (question, /** @type {string[]} */ given) => {
    const ids = given.map((name) => classNamed(question, name)?.id ?? 0);
    return ids.includes(0) ? undefined : tagsIn(ids);
  },
  describe: describeTags,
  choose,
  inWords: (_question, given) => given.join(", ") || "None apply",
  correction,
};

/**
 * Gives a tag to all the answers or, if all have it, takes it away.
 * @param {(ClassAnswer[] | null | undefined)[]} answers
 * @param {number} id
 */
function choose(answers, id) {
  const given = answers.map(classesIn);
  const allHave = given.every((ids) => ids.includes(id));
  return given.map((ids) => tagsIn(allHave ? ids.filter((other) => other !== id) : [...ids, id]));
}

/**
 * @param {Partial<Question>} question
 * @returns {Fields}
 */
function fields(question) {
  const list = el("textarea", { name: "tags", rows: 5, placeholder: "feeding\nwalking\nyoung" });
  const hint =
    "One a line. List them all now if you can: a tag added later is unanswered for the images labelled so far.";
  return {
    element: field(question.id ? "Tags to add" : "Tags", list, hint),
    read: () => ({ classes: names(list.value) }),
  };
}

/**
 * @param {Question} question
 * @param {string[] | null | undefined} given
 * @returns {Fields}
 */
function correction(question, given) {
  const boxes = classesByName(question).map(({ name }) =>
    el("input", { type: "checkbox", value: name, checked: Boolean(given?.includes(name)) }),
  );
  const none = el("input", { type: "checkbox", checked: given?.length === 0 });
  const ticked = () => boxes.filter((box) => box.checked).map((box) => box.value);
  /** @param {Event} event */
  const onchange = ({ target }) => {
    if (target !== none) none.checked = ticked().length === 0;
    else if (none.checked) for (const box of boxes) box.checked = false;
  };
  const element = el(
    "div",
    { class: "row", role: "group", "aria-label": question.name, onchange },
    boxes.map((box) => el("label", { class: "check" }, box, box.value)),
    el("label", { class: "check muted" }, none, "None apply"),
  );
  return { element, read: () => (none.checked || ticked().length ? ticked() : undefined) };
}

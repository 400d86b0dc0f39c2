// Renames or describes a class, or merges it into another.

import { call, post } from "../api.js";
import { confirmAction, el } from "../dom.js";
import { kindOf } from "../kinds/kinds.js";
import { liveClasses } from "../questions.js";
import { button, field, onSubmit, openDialog } from "./forms.js";

/** @import { Class, Question } from "../questions.js" */

/**
 * @param {HTMLElement} control
 * @param {string} action
 * @returns {HTMLFormElement}
 */
function oneFieldForm(control, action) {
  return el("form", { class: "stack" }, el("div", { class: "row invite" }, control, el("button", {}, action)));
}

/**
 * @param {Question} question
 * @param {Class} chosen
 * @param {() => unknown} changed
 */
export function openClassDialog(question, chosen, changed) {
  const [noun] = kindOf(question).classNoun ?? [];
  const path = `/questions/${question.id}/classes/${chosen.id}`;
  const others = liveClasses(question).filter(({ id }) => id !== chosen.id);
  const name = el("input", { name: "class", required: true, value: chosen.name, autocomplete: "off" });
  const description = el("input", { name: "description", maxlength: 300, value: chosen.description ?? "" });
  const hint =
    "What it looks like, such as “a small striped wild pig”. Annotators see it, and so does a model that reads words.";
  const naming = el(
    "form",
    { class: "stack" },
    field("Name", name),
    field("Description", description, hint),
    el("div", { class: "row end" }, el("button", {}, "Save")),
  );
  const into = el(
    "select",
    { name: "into", required: true },
    el("option", { value: "" }, `Choose a ${noun}`),
    others.map((other) => el("option", { value: other.id }, other.name)),
  );
  openDialog(`The ${noun} “${chosen.name}”`, (close) => {
    const rename = onSubmit(naming, async () => {
      await call("PATCH", path, { name: name.value, description: description.value });
      close();
      await changed();
    });
    const merge = onSubmit(oneFieldForm(field("Or merge it into", into), "Merge"), async () => {
      const target = into.selectedOptions[0].text;
      const effect = el("p", {}, `Every “${chosen.name}” label will count as “${target}”. This cannot be undone.`);
      if (!(await confirmAction(`Merge into “${target}”?`, effect, "Merge"))) return;
      await post(`${path}/merge`, { into: Number(into.value) });
      close();
      await changed();
    });
    return [rename, others.length > 0 && merge, el("div", { class: "row end" }, button("Close", close))];
  });
}

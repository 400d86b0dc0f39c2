import { el, fill, find } from "../dom.js";
import { kindOf } from "../kinds/kinds.js";
import { liveClasses } from "../questions.js";

/** @import {Source} from "./source.js" */

/**
 * Lets the person choose which question, or which one class, the screens are for.
 * @param {Source} source
 * @param {() => void} chosen
 */
export function offerScreens(source, chosen) {
  const select = find("#screen-choice", HTMLSelectElement);
  const list = () => {
    const groups = source.workspace.questions
      .filter((question) => kindOf(question).choose && !question.no_suggestions)
      .map((question) => {
        const { id, name } = question;
        const options = liveClasses(question).map((one) => el("option", { value: `${id} ${one.id}` }, one.name));
        return el("optgroup", { label: name }, el("option", { value: id }, `Any ${name}`), options);
      });
    const { value } = select;
    fill(select, groups);
    if (value) select.value = value;
    find("#no-grid").hidden = groups.length > 0;
    for (const id of ["#screen-chooser", "#between-screens"]) find(id).hidden = groups.length === 0;
  };
  source.grid = {};
  source.workspace.addEventListener("change", list);
  list();
  select.addEventListener("change", () => {
    const [question = "0", one = "0"] = select.value.split(" ");
    source.grid = { question, class: one };
    chosen();
  });
}

import { el, fill, find, report } from "../dom.js";
import { fieldFilters, getFields } from "../field-filters.js";
import { kindOf } from "../kinds/kinds.js";
import { liveClasses } from "../questions.js";

/** @import {Source} from "./source.js" */

/**
 * Lets the person choose which question, which one class, or which values of the fields the screens are for.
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
  source.grid = [];
  source.workspace.addEventListener("change", list);
  list();
  const narrowing = find("#screen-fields form", HTMLFormElement);
  const choose = () => {
    const [question = "0", one = "0"] = select.value.split(" ");
    const conditions = new FormData(narrowing).getAll("field").filter(Boolean).map(String);
    source.grid = [["question", question], ["class", one], ...conditions.map((condition) => ["field", condition])];
    find("#screen-fields summary").textContent = conditions.join(", ") || "Narrow the screens";
    chosen();
  };
  select.addEventListener("change", choose);
  narrowing.addEventListener("change", choose);
  getFields().then((fields) => {
    fill(narrowing, fieldFilters(fields));
    find("#screen-fields").hidden = narrowing.childElementCount === 0;
  }, report);
}

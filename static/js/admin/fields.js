// The files page's card on fields and events.

import { call, get, inTurns } from "../api.js";
import { confirmAction, el, fill, find, report, toast } from "../dom.js";
import { getFields } from "../field-filters.js";
import { count } from "../format.js";
import { button, onSubmit, showSaved } from "./forms.js";

/** @import { Field } from "../field-filters.js" */

const form = find("#field-settings", HTMLFormElement);
const levels = find("[name=levels]", HTMLInputElement);
const gap = find("[name=event_gap_s]", HTMLInputElement);

const valuesShown = 5;

/** @type {Record<string, string>} */
const origins = { folder: "Folders", table: "A table", file: "The files" };

/** @param {string} name */
async function remove(name) {
  const explanation = el("p", {}, "Importing its table again brings it back.");
  if (!(await confirmAction(`Remove the field ${name}?`, explanation, "Remove"))) return;
  await call("DELETE", `/fields?${new URLSearchParams({ name })}`);
  await showFields();
}

/**
 * @param {Field} field
 * @returns {HTMLElement}
 */
function row({ name, origin, values }) {
  const named = (values ?? []).map(({ value }) => value).filter(Boolean);
  const more = named.length > valuesShown ? ` and ${count(named.length - valuesShown)} more` : "";
  const summary = named.slice(0, valuesShown).join(", ") + more || "No image has a value";
  return el(
    "tr",
    {},
    el("th", { scope: "row", class: "path" }, name),
    el("td", {}, origins[origin]),
    el("td", { class: "path" }, values ? summary : "Too many to list"),
    el("td", { class: "actions" }, origin === "table" && button("Remove", () => remove(name).catch(report), "small")),
  );
}

/** Shows the fields and the number of events, and leaves alone what is being typed. */
export const showFields = inTurns(async () => {
  const [fields, settings] = await Promise.all([getFields(), get("/fields/settings")]);
  showSaved(levels, settings.levels);
  showSaved(gap, settings.event_gap_s);
  find("#level-example").textContent = settings.example ? `One path is ${settings.example}.` : "";
  find("#event-count").textContent = settings.events
    ? `That makes ${count(settings.events, "event")}.`
    : "No image has a capture time yet.";
  find("#field-table").hidden = fields.length === 0;
  fill(find("#field-rows"), fields.map(row));
  form.hidden = false;
});

onSubmit(form, async () => {
  await call("PUT", "/fields/settings", { levels: levels.value, event_gap_s: Number(gap.value) });
  await showFields();
  form.reset();
  toast("Saved.");
});

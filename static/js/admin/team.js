// The team page: invitations, and a row a person.

import { call, get, post } from "../api.js";
import { confirmAction, el, fill, find, report } from "../dom.js";
import { ago, count } from "../format.js";
import { button, onSubmit } from "./forms.js";
import { invite } from "./invitation.js";
import { showRaters } from "./raters.js";

/**
 * @typedef {object} Member
 * @property {number} id
 * @property {string} name
 * @property {string} role
 * @property {boolean} revoked
 * @property {boolean} has_access
 * @property {boolean} excluded
 * @property {number} labels
 * @property {number} unnameable
 * @property {number} [seconds_each]
 * @property {string} [last_at]
 */

/**
 * @param {Member} person
 * @param {{role?: string, excluded?: boolean}} change
 * @returns {Promise<unknown>}
 */
function edit(person, change) {
  return call("PATCH", `/people/${person.id}`, change);
}

/** @param {Member} person */
async function revoke(person) {
  const effect = el("p", {}, "Their links, sessions and API tokens stop working at once. Their labels still count.");
  if (await confirmAction(`Revoke ${person.name}?`, effect, "Revoke")) await post(`/people/${person.id}/revoke`);
}

/** @param {Member} person */
async function exclude(person) {
  const effect = `The model and the exports will ignore their ${count(person.labels, "label")} until you restore them.`;
  if (await confirmAction(`Exclude the labels of ${person.name}?`, el("p", {}, effect), "Exclude")) {
    await edit(person, { excluded: true });
  }
}

/** @param {Promise<unknown>} change */
function showAfter(change) {
  change.catch(report).then(showPeople).catch(report);
}

/**
 * @param {Member} person
 * @param {boolean} isMe
 * @returns {HTMLElement}
 */
function actions(person, isMe) {
  /** @type {(text: string, act: () => Promise<unknown>) => HTMLElement} */
  const action = (text, act) => button(text, () => showAfter(act()), "quiet small");
  return el(
    "td",
    { class: "actions" },
    person.excluded && action("Restore labels", () => edit(person, { excluded: false })),
    !person.excluded && person.labels > 0 && action("Exclude labels", () => exclude(person)),
    !isMe && person.has_access && action("Revoke", () => revoke(person)),
    action("New link", () => invite({ name: person.name })),
  );
}

/**
 * @param {Member} person
 * @returns {HTMLElement}
 */
function roleChoice(person) {
  const choice = el(
    "select",
    { "aria-label": `Role of ${person.name}` },
    el("option", { value: "annotator" }, "Annotator"),
    el("option", { value: "admin", selected: person.role === "admin" }, "Admin"),
  );
  choice.addEventListener("change", () => showAfter(edit(person, { role: choice.value })));
  return choice;
}

/**
 * @param {Member} person
 * @param {boolean} isMe
 * @returns {HTMLElement}
 */
function row(person, isMe) {
  const noAccess = el("span", { class: "badge" }, person.revoked ? "Revoked" : "No access");
  const excluded = person.excluded && el("span", { class: "badge warn" }, "Labels excluded");
  return el(
    "tr",
    { "data-person": person.name },
    el("th", { scope: "row", class: "path" }, person.name, " ", excluded),
    el("td", {}, isMe ? "Admin (you)" : person.has_access ? roleChoice(person) : noAccess),
    el("td", { class: "number" }, count(person.labels)),
    el("td", { class: "number" }, count(person.unnameable)),
    el("td", { class: "number" }, person.seconds_each?.toFixed(1) ?? "–"),
    el("td", {}, person.last_at ? ago(person.last_at) : "–"),
    actions(person, isMe),
  );
}

async function showPeople() {
  /** @type {[{people: Member[]}, {id: number}]} */
  const [{ people }, me] = await Promise.all([get("/people"), get("/me")]);
  const rows = people.map((person) => row(person, person.id === me.id));
  fill(find("#people"), rows);
  await showRaters(people);
}

const form = find("#invite", HTMLFormElement);
onSubmit(form, async ({ submitter }) => {
  const fields = new FormData(form, submitter);
  await invite({ name: String(fields.get("name")), role: String(fields.get("role")), token: fields.has("token") });
  form.reset();
  await showPeople();
});
showPeople().catch(report);

// Fields, forms and dialogs for the admin's pages.

import { el } from "../dom.js";

/** @import { Child } from "../dom.js" */

/**
 * @param {string} label
 * @param {HTMLElement} control
 * @param {string} [hint]
 * @returns {HTMLLabelElement}
 */
export function field(label, control, hint) {
  return el("label", { class: "field" }, el("span", {}, label), control, hint && el("span", { class: "hint" }, hint));
}

/**
 * @param {string} text
 * @param {() => unknown} action
 * @param {string} [look] its classes
 * @returns {HTMLButtonElement}
 */
export function button(text, action, look = "") {
  return el("button", { type: "button", class: look, onclick: action }, text);
}

/**
 * @param {string} name
 * @param {string} label
 * @returns {{element: HTMLLabelElement, input: HTMLInputElement}}
 */
export function checkbox(name, label) {
  const input = el("input", { type: "checkbox", name });
  return { element: el("label", { class: "check" }, input, label), input };
}

/**
 * @param {string} name the group's
 * @param {string} value
 * @param {{title: string, hint: string, checked?: boolean}} choice
 * @param {() => unknown} choose
 * @returns {HTMLLabelElement}
 */
export function radioCard(name, value, { title, hint, checked }, choose) {
  const radio = el("input", { type: "radio", name, value, checked, onchange: choose });
  return el("label", { class: "radio-card" }, radio, el("strong", {}, title), el("span", { class: "hint" }, hint));
}

/**
 * Gives a field its saved value. Writing the same one again would drop what the person has selected in it.
 * @param {HTMLInputElement} input
 * @param {string | number} value
 */
export function showSaved(input, value) {
  if (input.defaultValue !== String(value)) input.defaultValue = String(value);
}

/**
 * Runs an action when a form is sent, one at a time. A failure is shown in the form, which keeps what was typed.
 * @param {HTMLFormElement} form
 * @param {(event: SubmitEvent) => Promise<unknown>} action
 * @returns {HTMLFormElement}
 */
export function onSubmit(form, action) {
  const failure = el("p", { class: "notice danger", role: "alert" });
  form.insertBefore(failure, form.lastElementChild);
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (form.ariaBusy) return;
    form.ariaBusy = "true";
    failure.textContent = "";
    try {
      await action(event);
    } catch (error) {
      failure.textContent = /** @type {Error} */ (error).message;
    }
    form.ariaBusy = null;
  });
  return form;
}

/**
 * Opens a dialog, which leaves the page when it is closed.
 * @param {string} title
 * @param {(close: () => void) => Child[]} content
 * @param {string} [look] its classes
 */
export function openDialog(title, content, look = "") {
  const dialog = el("dialog", { "aria-label": title, class: look });
  const close = () => dialog.close();
  dialog.append(el("div", { class: "stack" }, el("h2", {}, title), content(close)));
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
}

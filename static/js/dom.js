// Builds and finds elements. Text always goes in as text, never as markup.

/** @typedef {Node | string | number | false | null | undefined} Child */

/**
 * Makes an element. `onclick` and the like add listeners, and attributes that are false or absent are left out.
 * The pages' security policy forbids a style attribute: set `element.style` instead.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} [attributes]
 * @param {...(Child | Child[])} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (typeof value === "boolean" && !name.startsWith("aria-")) element.toggleAttribute(name, value);
    else if (value !== null && value !== undefined) element.setAttribute(name, String(value));
  }
  fill(element, ...children);
  return element;
}

/**
 * Replaces an element's children.
 * @param {Element} element
 * @param {...(Child | Child[])} children
 */
export function fill(element, ...children) {
  const present = children.flat().filter((child) => child !== false && child !== null && child !== undefined);
  element.replaceChildren(...present.map((child) => (child instanceof Node ? child : String(child))));
}

/**
 * Finds an element that must be there, as in `find("#name", HTMLInputElement)`.
 * @template {Element} [T=HTMLElement]
 * @param {string} selector
 * @param {new () => T} [type]
 * @param {ParentNode} [root]
 * @returns {T}
 */
export function find(selector, type, root = document) {
  const element = root.querySelector(selector);
  if (!(element instanceof (type ?? HTMLElement))) throw new Error(`the page has no ${selector}`);
  return /** @type {T} */ (element);
}

/**
 * Shows a message for a few seconds.
 * @param {string} message
 * @param {"good" | "warn" | "danger"} [tone]
 */
export function toast(message, tone = "good") {
  const notice = el("p", { class: `notice ${tone}` }, message);
  find("#toasts").append(notice);
  setTimeout(() => notice.remove(), tone === "good" ? 3000 : 8000);
}

/**
 * Shows why something failed: `post(...).catch(report)`.
 * @param {unknown} error
 */
export function report(error) {
  toast(error instanceof Error ? error.message : String(error), "danger");
}

/**
 * Asks before an action that is hard to take back.
 * @param {string} title
 * @param {Child | Child[]} explanation
 * @param {string} action the text of the button that goes ahead
 * @returns {Promise<boolean>}
 */
export function confirmAction(title, explanation, action) {
  const dialog = el("dialog", { "aria-label": title });
  const buttons = el(
    "div",
    { class: "row end" },
    el("button", { type: "button", onclick: () => dialog.close() }, "Cancel"),
    el("button", { class: "primary", value: "yes" }, action),
  );
  dialog.append(el("form", { method: "dialog", class: "stack" }, el("h2", {}, title), explanation, buttons));
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    });
  });
}

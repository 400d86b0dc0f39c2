import { fill } from "../dom.js";

/** @import { Child } from "../dom.js" */

/**
 * Replaces children during a live update. If nothing changed it leaves them, so that a click under
 * way still lands; otherwise focus moves to the new element with the same `data-key`.
 * @param {HTMLElement} element
 * @param {...(Child | Child[])} children
 */
export function refill(element, ...children) {
  const fresh = /** @type {HTMLElement} */ (element.cloneNode());
  fill(fresh, ...children);
  if (fresh.isEqualNode(element)) return;
  const key = element.contains(document.activeElement) && document.activeElement?.getAttribute("data-key");
  element.replaceChildren(...fresh.childNodes);
  const successor = key && element.querySelector(`[data-key="${key}"]`);
  if (successor instanceof HTMLElement) successor.focus({ preventScroll: true });
}

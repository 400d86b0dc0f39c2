// What the dashboard puts in its tables.
import { el } from "../dom.js";

/**
 * A number with a bar beside it.
 * @param {string} text
 * @param {number} share of the longest bar
 */
export function bar(text, share) {
  const length = el("i");
  length.style.width = `${100 * share || 0}%`;
  return el("span", { class: "bar" }, el("span", { class: "number" }, text), length);
}

/** @param {string} text */
export function aside(text) {
  return el("span", { class: "muted small" }, text);
}

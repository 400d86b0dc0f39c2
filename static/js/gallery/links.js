// Links from a count or a chart to its images.
import { searchOf } from "../api.js";
import { el } from "../dom.js";

/** @import { Child } from "../dom.js" */
/** @typedef {Record<string, string | string[] | number | undefined>} Filters */

/** @param {Filters} filters as the gallery's address has them */
export function galleryURL(filters) {
  return `/gallery?${searchOf(filters)}`;
}

/**
 * @param {Filters} filters
 * @param {Child} text
 * @param {string} [name] for those who cannot see the text's place
 */
export function galleryLink(filters, text, name) {
  const href = galleryURL(filters);
  return el("a", { href, class: "to-images", "aria-label": name, "data-key": href }, text);
}

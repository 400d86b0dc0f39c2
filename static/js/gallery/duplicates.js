// Groups of near-duplicates.
import { get } from "../api.js";
import { el, fill, find } from "../dom.js";
import { count } from "../format.js";

/** @import { Item } from "./item.js" */
/** @import { Selection } from "./selection.js" */
/** @typedef {{items: Item[], images: number, reserved?: number, leaks?: boolean}} Group */
/** @typedef {{groups: Group[], next: number, total: number, images: number, leaked_tests: number, searched: number, pending?: boolean}} Page */

const RETRY_MS = 1000;

/**
 * Waits until the search has ended.
 * @param {Record<string, string | number>} query
 * @param {AbortSignal} [signal]
 * @returns {Promise<Page>}
 */
export async function getDuplicates(query, signal) {
  for (;;) {
    const page = await get("/duplicates", query, { signal });
    if (!page.pending) return page;
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

/**
 * @param {number} leaked test images that have a near-copy in the pool
 * @returns {HTMLElement}
 */
export function leakWarning(leaked) {
  return el(
    "p",
    { class: "notice warn" },
    `${count(leaked, "test image has", "test images have")} a near-copy outside the test set, so the error on the test set may be too low. `,
    el("a", { href: "/gallery?view=duplicates&leaks=true" }, "See them"),
  );
}

/**
 * @param {Page} page
 * @param {boolean} onlyLeaks
 */
export function showSummary({ total, images, searched, leaked_tests }, onlyLeaks) {
  const among = `among ${count(searched, "image")}`;
  const which = onlyLeaks ? "with a test image and a copy outside the test set" : among;
  fill(
    find("#context"),
    el("h2", {}, total ? `${count(total, "group")} ${which}` : `No near-duplicates ${which}`),
    images > 0 &&
      el("a", { class: "button", href: "/gallery?duplicates=extra" }, "List all but the first of each group"),
    leaked_tests > 0 && !onlyLeaks && leakWarning(leaked_tests),
  );
  find("#context").hidden = false;
}

/**
 * @param {Group} group
 * @param {Selection} selection
 */
export function groupEntry({ items, images, reserved = 0, leaks }, selection) {
  const unlisted = images - reserved - items.length;
  return el(
    "li",
    { class: "stack" },
    el(
      "p",
      { class: "row small" },
      el("strong", {}, count(images, "image")),
      leaks && el("span", { class: "badge warn" }, "in and outside the test set"),
      reserved > 0 && el("span", { class: "muted" }, `${count(reserved)} kept for an audit, and not shown`),
      unlisted > 0 && el("span", { class: "muted" }, `${count(unlisted)} more not shown`),
    ),
    el(
      "ul",
      { class: "tiles" },
      items.map((item) => selection.add(item)),
    ),
  );
}

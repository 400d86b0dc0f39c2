import { el } from "./dom.js";

/** @import { Child } from "./dom.js" */

/**
 * @param {(Child | Child[])[]} headings
 * @param {(Child | Child[])[][]} rows each starting with its heading
 */
export function table(headings, rows) {
  const row = (/** @type {(Child | Child[])[]} */ [heading, ...cells]) =>
    el(
      "tr",
      {},
      el("th", { scope: "row" }, heading),
      cells.map((cell) => el("td", {}, cell)),
    );
  return el(
    "table",
    {},
    el(
      "thead",
      {},
      el(
        "tr",
        {},
        headings.map((heading) => el("th", { scope: "col" }, heading)),
      ),
    ),
    el("tbody", {}, rows.map(row)),
  );
}

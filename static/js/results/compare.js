// The difference between two groups.
import { get } from "../api.js";
import { el, fill, find, report } from "../dom.js";
import { figure } from "../format.js";
import { groupName, range, resultsPath } from "./query.js";

/** @import { Band, Query, Row } from "./query.js" */

const first = find("#first", HTMLSelectElement);
const second = find("#second", HTMLSelectElement);
let pending = new AbortController();

/**
 * @param {Query} query
 * @param {Row[]} rows one answer's, in each group
 */
export function showComparison(query, rows) {
  const groups = query.by.length ? rows.filter((row) => row.estimate) : [];
  find("#compare").hidden = groups.length < 2;
  if (groups.length < 2) return;
  for (const [position, select] of [first, second].entries()) {
    const chosen = select.value;
    fill(
      select,
      groups.map((row) => el("option", { value: JSON.stringify(row.group) }, groupName(row))),
    );
    select.value = chosen;
    if (select.selectedIndex < 0) select.selectedIndex = position;
  }
  const update = () => compare(query, groups[first.selectedIndex], groups[second.selectedIndex]).catch(report);
  find("#compare").onchange = update;
  update();
}

/**
 * @param {Query} query
 * @param {Row} a
 * @param {Row} b
 */
async function compare(query, a, b) {
  pending.abort();
  pending = new AbortController();
  const { signal } = pending;
  fill(find("#difference"), a === b ? "Choose two different groups." : "Working…");
  if (a === b) return;
  const path = resultsPath("/difference", { ...query, answer: a.answer, group: a.group, minus: b.group });
  try {
    /** @type {{estimate: Band, share?: Band}} */
    const { estimate, share } = await get(path, {}, { signal });
    const points = (/** @type {number} */ x) => figure(Math.round(1000 * x) / 10 || 0);
    fill(
      find("#difference"),
      el("strong", {}, `${figure(estimate.value)} ${share ? `${query.per}s` : (a.unit ?? "")}`.trim()),
      ` (${range(estimate)}).`,
      share && [" In share: ", el("strong", {}, `${points(share.value)} points`), ` (${range(share, points)}).`],
    );
  } catch (error) {
    if (!signal.aborted) throw error;
  }
}

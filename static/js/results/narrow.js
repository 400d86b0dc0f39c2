// "Narrow this": how many audits a narrower interval takes, and asking for them.
import { get, post } from "../api.js";
import { fill, find, report } from "../dom.js";
import { count, figure } from "../format.js";
import { range, resultsPath, rowName } from "./query.js";

/** @import { Band, Query, Row } from "./query.js" */

const dialog = find("#narrow", HTMLDialogElement);
const width = find("#width", HTMLInputElement);
const start = find("#narrow-start", HTMLButtonElement);
let pending = new AbortController();
find("#narrow-cancel").onclick = () => dialog.close();

/**
 * @param {Query} query
 * @param {Row} row
 * @param {Band} estimate
 * @param {() => void} started
 */
export function offerNarrowing(query, row, estimate, started) {
  const now = estimate.high - estimate.low;
  const path = () => resultsPath("/narrowing", { ...query, answer: row.answer, group: row.group, width: width.value });
  fill(find("#narrow-now"), `${rowName(row)}: ${range(estimate)}, a width of ${figure(now)}.`);
  width.value = String(Number((now / 2).toPrecision(2)));
  width.oninput = () => plan(path());
  find("form", HTMLFormElement, dialog).onsubmit = (event) => {
    event.preventDefault();
    post(path())
      .then(started, report)
      .finally(() => dialog.close());
  };
  dialog.showModal();
  plan(path());
}

/** @param {string} path */
async function plan(path) {
  pending.abort();
  pending = new AbortController();
  const { signal } = pending;
  const wanted = width.valueAsNumber;
  start.disabled = true;
  fill(find("#plan"), wanted > 0 ? "Working…" : "Give a width above 0.");
  if (!(wanted > 0)) return;
  try {
    /** @type {{audits: number, width: number}} */
    const planned = await get(path, {}, { signal });
    start.disabled = planned.audits === 0;
    fill(find("#plan"), advice(planned, wanted));
  } catch (error) {
    if (!signal.aborted && error instanceof Error) fill(find("#plan"), error.message);
  }
}

/**
 * @param {{audits: number, width: number}} planned
 * @param {number} wanted
 */
function advice({ audits, width }, wanted) {
  if (!audits) return width <= wanted ? "It is that narrow already." : "No image is left to audit.";
  const how = "They are drawn at random, the doubtful images more often, and asked before anything else.";
  if (width > wanted) return `One round can bring it to about ${figure(width)}, with ${count(audits, "audit")}. ${how}`;
  return `That takes about ${count(audits, "more audit")}. ${how}`;
}

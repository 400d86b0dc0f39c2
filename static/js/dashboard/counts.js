// The project's counts, and how far the folder has been read.
import { el, fill, find } from "../dom.js";
import { count, duration, percent } from "../format.js";
import { refill } from "./refill.js";

/** @import { Overview } from "./types.js" */

/** @param {Overview} overview */
export function showCounts({ status, unnameable_rate: rate, fault }) {
  const stat = (/** @type {string} */ name, /** @type {number} */ n, /** @type {string} */ note) =>
    el("div", {}, el("dt", {}, name), el("dd", {}, count(n)), el("dd", { class: "small muted" }, note));
  const copies = status.files - status.images;
  fill(
    find("#counts"),
    stat("Images", status.images, copies > 0 ? `and ${count(copies, "exact copy", "exact copies")}` : "in the folder"),
    stat("Labelled", status.labelled, `${count(status.pending)} still to answer`),
    stat("Audits", status.audits, "random, to measure the model"),
    status.tests > 0 && stat("Test set", status.tests, "imported, never learnt from"),
    stat("Unnameable", status.unnameable, rate?.value ? `about ${percent(rate.value)} of the folder` : "marked so far"),
  );
  showPreparing(status);
  const unready = status.images - status.embedded;
  // While some images have no prediction yet, the export page offers to wait or to go without them.
  const waiting = status.embedding && unready > 0;
  const predictable = status.labelled > status.tests;
  find("#download-predictions").hidden = !predictable || waiting;
  find("#export-predictions").hidden = !predictable || !waiting;
  const problems = [
    status.unreadable > 0 && `${count(status.unreadable, "file")} cannot be read.`,
    status.missing > 0 && `${count(status.missing, "image is", "images are")} missing.`,
    !status.embedding &&
      unready > 0 &&
      `${count(unready, "image has", "images have")} no features, and cannot be labelled.`,
    status.trouble && `Reading the folder has stopped: ${status.trouble}.`,
  ].filter(Boolean);
  refill(
    find("#problems"),
    fault && `The curves have stopped: ${fault}. `,
    problems.length > 0 && [problems.join(" "), " ", el("a", { href: "/files" }, "See the files")],
  );
}

/** @param {Overview["status"]} status */
function showPreparing({ embedding, embedded, images, seconds_remaining: seconds }) {
  find("#preparing").hidden = !embedding;
  const left = seconds > 0 ? `, about ${duration(seconds)} left` : "";
  const text = images
    ? `Preparing images: ${count(embedded)} of ${count(images)} ready${left}. Labelling need not wait.`
    : "Looking through the folder…";
  fill(
    find("#preparing"),
    el("progress", { value: embedded, max: images || 1, "aria-label": "Images ready" }),
    el("p", { class: "hint" }, text),
  );
}

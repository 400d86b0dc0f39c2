// The project's counts, and how far the folder has been read.
import { el, fill, find } from "../dom.js";
import { count, duration, percent } from "../format.js";
import { galleryLink } from "../gallery/links.js";
import { refill } from "./refill.js";

/** @import { Child } from "../dom.js" */
/** @import { Filters } from "../gallery/links.js" */
/** @import { Overview } from "./types.js" */

/** @param {Overview} overview */
export function showCounts({ status, unnameable_rate: rate, fault }) {
  const copies = status.files - status.images;
  const inFolder = copies > 0 ? `and ${count(copies, "exact copy", "exact copies")}` : "in the folder";
  const pending = galleryLink({ status: "pending" }, `${count(status.pending)} still to answer`);
  const unnameable = rate?.value ? `about ${percent(rate.value)} of the folder` : "marked so far";
  refill(
    find("#counts"),
    stat("Images", status.images, {}, inFolder),
    stat("Labelled", status.labelled, { status: "labelled" }, pending),
    stat("Audits", status.audits, { status: "audit" }, "random, to measure the model"),
    status.tests > 0 && stat("Test set", status.tests, { status: "test" }, "imported, never learnt from"),
    status.accepted > 0 && stat("Accepted", status.accepted, { status: "accepted" }, "still the model's answers"),
    status.set_aside > 0 && stat("Set aside", status.set_aside, { status: "set_aside" }, "not asked"),
    stat("Unnameable", status.unnameable, { label: "unnameable" }, unnameable),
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

/**
 * @param {string} name
 * @param {number} n
 * @param {Filters} filters that list those images
 * @param {Child} note
 */
function stat(name, n, filters, note) {
  const link = galleryLink(filters, count(n), `${name}: ${count(n)}`);
  return el("div", {}, el("dt", {}, name), el("dd", {}, link), el("dd", { class: "small muted" }, note));
}

// Each batch's own error, and the batches that have yet to be checked.
import { el, find } from "../dom.js";
import { count, percent } from "../format.js";
import { galleryLink } from "../gallery/links.js";
import { table } from "../table.js";
import { aside } from "./cells.js";
import { refill } from "./refill.js";
import { quality, qualityRange } from "./words.js";

/** @import { Batch, Detail } from "./types.js" */

/**
 * @param {Detail} question
 * @returns {Batch[]} those that the model answers for, and that cannot be vouched for
 */
export function uncheckedBatches({ batches = [], source }) {
  return source === "test" ? [] : batches.filter((batch) => !batch.checked && batch.unlabelled > 0);
}

/** @param {Detail} question */
export function showBatches(question) {
  const { batches = [] } = question;
  refill(
    find("#unchecked"),
    uncheckedBatches(question).map((batch) => el("p", { class: "notice warn" }, warning(batch))),
  );
  find("#unchecked").hidden = !find("#unchecked").children.length;
  find("#batches-card").hidden = !batches.length;
  const accepting = batches.some((batch) => batch.accepted);
  const rows = batches.map((batch) => [
    [`Batch ${batch.number}`, batch.added && aside(` added ${new Date(batch.added).toLocaleDateString()}`)],
    galleryLink({ batch: batch.number }, count(batch.images)),
    galleryLink({ batch: batch.number, question: question.id, label: "absent" }, count(batch.unlabelled)),
    galleryLink({ batch: batch.number, status: "audit" }, count(batch.audits)),
    batch.error
      ? [quality(question, batch.error), aside(` ${qualityRange(question, batch.error)}`)]
      : aside(batch.unlabelled ? "not checked yet" : "all labelled"),
    ...(accepting ? [percent(batch.accepted ?? 0)] : []),
  ]);
  find("#batches-hint").textContent =
    "Images that joined together are judged on their own audits. The error above weighs each batch by its unlabelled images.";
  const headings = ["Batch", "Images", "Unlabelled", "Audits", "The model", ...(accepting ? ["Can be accepted"] : [])];
  refill(find("#batches"), table(headings, rows));
}

/** @param {Batch} batch */
function warning({ number, images, needed, waiting, audits, measured }) {
  const subject = number > 1 ? count(images, "new image") : `The first ${count(images, "image")}`;
  if (needed) return `${subject}: not checked yet; about ${count(needed, audits ? "more audit" : "audit")} needed.`;
  if (waiting || measured < audits) return `${subject}: not checked yet; the model is still scoring the audits.`;
  return `${subject}: too few to check with audits, so no prediction for them is vouched for.`;
}

// The confusion matrix.
import { el, find } from "../dom.js";
import { count } from "../format.js";
import { galleryLink } from "../gallery/links.js";
import { refill } from "./refill.js";

/** @import { ClassRow, Detail } from "./types.js" */

const FEW_CLASSES = 10;
const MAX_CLASSES = 45;

/** @param {Detail} question */
export function showConfusion({ id: question, classes = [], confusion = [], error, source }) {
  find("#class-cards").classList.toggle("many", classes.length > FEW_CLASSES || !error);
  find("#confusion-card").hidden = !error || confusion.length === 0;
  if (!error) return;
  const images = new Map(confusion.map((cell) => [`${cell.label} ${cell.predicted}`, cell.images]));
  /** @type {Map<number, number>} */
  const mistakes = new Map();
  for (const cell of confusion) {
    const wrong = cell.label === cell.predicted ? 0 : cell.images;
    for (const id of [cell.label, cell.predicted]) mistakes.set(id, (mistakes.get(id) ?? 0) + wrong);
  }
  const shown = classes
    .filter((c) => mistakes.has(c.id))
    .sort((a, b) => (mistakes.get(b.id) ?? 0) - (mistakes.get(a.id) ?? 0))
    .slice(0, MAX_CLASSES)
    .sort((a, b) => a.name.localeCompare(b.name));

  const cell = (/** @type {ClassRow} */ label, /** @type {ClassRow} */ predicted) => {
    const n = images.get(`${label.id} ${predicted.id}`);
    if (!n) return el("td");
    const title = `${count(n, "image")} labelled ${label.name}, predicted ${predicted.name}`;
    const link = galleryLink({ question, cell: `${label.id},${predicted.id}` }, n, title);
    const td = el("td", { class: label === predicted ? "right" : "", title }, link);
    td.style.setProperty("--strength", `${18 + (27 * n) / label.measured}%`);
    return td;
  };
  const matrix = el(
    "table",
    {},
    el(
      "thead",
      {},
      el(
        "tr",
        {},
        el("td"),
        shown.map((c) => el("th", { scope: "col" }, el("span", {}, c.name))),
      ),
    ),
    el(
      "tbody",
      {},
      shown.map((label) =>
        el(
          "tr",
          {},
          el("th", { scope: "row" }, label.name),
          shown.map((c) => cell(label, c)),
        ),
      ),
    ),
  );
  refill(find("#confusion"), matrix);
  find("#confusion-hint").textContent =
    `Rows are what people said of the ${source} images, and columns what the model said. Mistakes lie off the diagonal.` +
    (shown.length < mistakes.size ? ` These are the ${shown.length} classes with the most mistakes.` : "");
}

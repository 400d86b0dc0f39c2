// What it costs to discard the images that the model calls empty.
import { find } from "../dom.js";
import { count, percent } from "../format.js";
import { galleryLink } from "../gallery/links.js";
import { table } from "../table.js";
import { aside } from "./cells.js";
import { refill } from "./refill.js";

/** @import { Detail } from "./types.js" */

/** @param {Detail} question */
export function showEmptyLoss({ id: question, empty_loss: loss, classes = [] }) {
  find("#empties-card").hidden = !loss;
  if (!loss) return;
  const name = classes.find((c) => c.id === loss.class)?.name;
  find("#empties-hint").textContent =
    `If you discard the unlabelled images predicted “${name}”, some animals go with them. ` +
    `That is measured on ${count(loss.animals, "audit")} of the other classes.`;
  const rows = loss.steps.map(({ confidence, discarded, lost }) => [
    confidence ? `${percent(confidence)} or more` : "Any",
    galleryLink(
      { question, label: "absent", prediction: loss.class, confidence: `${confidence}:` },
      percent(discarded),
    ),
    [percent(lost.value), aside(` ${percent(lost.low)} to ${percent(lost.high)}`)],
  ]);
  refill(find("#empties"), table(["Confidence", "Images discarded", "Animals lost"], rows));
}

// Says what the gallery is showing, where the filters' form cannot.
import { findMoreOf } from "../dashboard/find-more.js";
import { el, fill, find } from "../dom.js";
import { classesByName } from "../questions.js";

/** @import { Question } from "../questions.js" */

/** The parts of the address that only a link from elsewhere sets. */
export const LINKED = ["like", "cell", "images", "batch", "duplicates", "estimate"];

/**
 * @param {URLSearchParams} search
 * @param {Question | undefined} question
 * @returns {string[]} a title and an explanation, or nothing
 */
function describe(search, question) {
  const name = (/** @type {string} */ id) => classesByName(question).find((c) => String(c.id) === id)?.name ?? "?";
  if (search.has("like")) return ["The images that look most alike"];
  if (search.has("cell")) {
    const [label, predicted] = String(search.get("cell")).split(",").map(name);
    const hint = "These images measure the model. Correct one only if its label is plainly wrong.";
    return [`Labelled ${label}, predicted ${predicted}`, hint];
  }
  if (search.has("estimate")) {
    const hint =
      "Those that people labelled so and, of the rest, those that the model now predicts so. The estimate differs from their number: it allows for the model's mistakes, and for the images that await an audit.";
    return ["The images behind an estimate", hint];
  }
  if (search.has("duplicates")) {
    const hint = "Each group keeps a test image if it has one, or else a labelled one, or else its largest picture.";
    return ["Near-duplicates, without the first of each group", hint];
  }
  if (search.has("images")) return ["From the chart"];
  return search.has("batch") ? [`Batch ${search.get("batch")}`] : [];
}

/**
 * @param {URLSearchParams} search
 * @param {Question | undefined} question
 */
export function showContext(search, question) {
  const context = find("#context");
  const [title, hint] = describe(search, question);
  const asked = ["label", "prediction", "answer"].map((name) => search.get(name));
  const wanted = classesByName(question).find((c) => asked.includes(String(c.id)));
  context.hidden = !title && !wanted;
  if (title) {
    const back = el("a", { href: "/gallery" }, "Back to all images");
    fill(context, el("h2", {}, title), back, hint && el("p", { class: "hint" }, hint));
  } else if (question && wanted) {
    const onclick = () => findMoreOf(question.id, wanted);
    fill(context, el("h2", {}, wanted.name), el("button", { onclick }, "Find more of these to label"));
  }
}

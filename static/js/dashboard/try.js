// A dropped photo, with the model's answers and the labelled images that look most like it.
import { ApiError, get, imageURL, post } from "../api.js";
import { el, fill, find } from "../dom.js";
import { acceptDrops } from "../drop.js";
import { howSure, inWords, picture } from "../gallery/item.js";
import { kindOf } from "../kinds/kinds.js";
import { askForBox } from "./try_box.js";

/** @import { Item, Verdict } from "../gallery/item.js" */
/** @import { Question } from "../questions.js" */

/** @typedef {Verdict & {image: Item["image"]}} Example */
/** @typedef {NonNullable<Item["prediction"]> & {unfamiliar: boolean, width: number, height: number, nearest: Example[]}} Reply */

const input = find("#try-file", HTMLInputElement);
const outcome = find("#try-outcome");
let pending = new AbortController();
let shownURL = "";

/**
 * @param {File} file
 * @param {boolean} [cutOut]
 */
async function tryPhoto(file, cutOut = false) {
  pending.abort();
  pending = new AbortController();
  const { signal } = pending;
  fill(outcome, el("p", { class: "muted" }, "Looking…"));
  try {
    const [reply, { questions }] = await Promise.all([
      post(`/predict?cut_out=${cutOut}`, file, { signal }),
      get("/questions"),
    ]);
    show(file, reply, questions);
  } catch (error) {
    if (signal.aborted || !(error instanceof Error)) return;
    if (error instanceof ApiError && error.field === "box") {
      fill(outcome, ...askForBox(file, (subject) => tryPhoto(subject, true)));
      return;
    }
    fill(outcome, el("p", { class: "notice warn sentence" }, `${error.message.replace(/^image: /, "")}.`));
  }
}

/**
 * @param {File} file
 * @param {Reply} reply
 * @param {Question[]} questions
 */
function show(file, reply, questions) {
  const drawn = questions.find((question) => kindOf(question).hasPoints);
  fill(
    outcome,
    reply.unfamiliar &&
      el("p", { class: "notice warn" }, "This photo is unlike the project's images, so do not trust these answers."),
    el("div", { class: "tried" }, photo(file, reply, drawn), answers(reply, questions)),
    reply.nearest.length > 0 && el("h3", {}, "The nearest labelled images"),
    el(
      "ul",
      { class: "tiles" },
      reply.nearest.map((example) => el("li", {}, exampleTile(example, questions, drawn))),
    ),
  );
}

/**
 * @param {File} file
 * @param {Reply} reply
 * @param {Question | undefined} drawn
 */
function photo(file, reply, drawn) {
  URL.revokeObjectURL(shownURL);
  shownURL = URL.createObjectURL(file);
  const image = { id: 0, file_name: file.name, width: reply.width, height: reply.height };
  const frame = picture({ image, prediction: reply }, drawn, "screen", shownURL);
  // The server reads formats that a browser cannot show, such as TIFF.
  frame.addEventListener("error", () => frame.remove(), true);
  return frame;
}

/**
 * @param {Reply} reply
 * @param {Question[]} questions
 */
function answers(reply, questions) {
  if (reply.unnameable) return el("p", {}, el("strong", {}, "Unnameable"));
  const rows = questions
    .filter((question) => inWords(question, reply))
    .flatMap((question) => [
      el("dt", { class: "muted" }, question.name),
      el(
        "dd",
        {},
        el("strong", {}, inWords(question, reply)),
        " ",
        el("span", { class: "muted" }, howSure(question, reply)),
      ),
    ]);
  return el("dl", {}, rows);
}

/**
 * @param {Example} example
 * @param {Question[]} questions
 * @param {Question | undefined} drawn
 */
function exampleTile(example, questions, drawn) {
  const { image } = example;
  const said = new Set(questions.map((question) => inWords(question, example)).filter(Boolean));
  return el(
    "a",
    { class: "button tile", href: imageURL(image.id), target: "_blank", title: image.file_name },
    picture({ image, label: { ...example, purpose: "training" } }, drawn, "thumbnail"),
    el("span", { class: "caption" }, el("span", {}, [...said].join(", "))),
  );
}

acceptDrops(find("#try-drop"), input);
input.addEventListener("change", () => {
  if (input.files?.length) tryPhoto(input.files[0]);
});

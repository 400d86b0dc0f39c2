// An image with its label or prediction, in words and as a tile.
import { get, imageURL } from "../api.js";
import { el } from "../dom.js";
import { count, figure, imageName, isDoubtful, percent } from "../format.js";
import { kindOf } from "../kinds/kinds.js";

/** @import { Question } from "../questions.js" */

/** @typedef {{answers?: Record<string, any>, unnameable?: boolean}} Verdict */

/** @typedef {{confidence?: number, sd?: number, points?: Record<string, number>, from_names?: boolean}} Certainty */

/**
 * @typedef {object} Item
 * @property {{id: number, file_name: string, width: number, height: number, frame?: number, clip_url?: string}} image
 * @property {Verdict & {purpose: string}} [label]
 * @property {Verdict & {certainty: Record<string, Certainty>}} [prediction]
 * @property {Verdict} [accepted]
 * @property {boolean} [set_aside]
 * @property {boolean} [reserved]
 * @property {(Verdict & {annotator: string, at: string, ruling?: boolean, counts: boolean})[]} [history]
 */

/**
 * @param {Question} question
 * @param {Verdict} [verdict]
 * @returns {any} undefined if the question is not answered, and null for "can't tell"
 */
export function answerTo({ name }, verdict) {
  return verdict?.answers && Object.hasOwn(verdict.answers, name) ? verdict.answers[name] : undefined;
}

/**
 * @param {Question | undefined} question
 * @param {Verdict} [verdict]
 * @returns {string} empty if it says nothing of the question
 */
export function inWords(question, verdict) {
  if (verdict?.unnameable) return "Unnameable";
  const answer = question && answerTo(question, verdict);
  if (!question || answer === undefined) return "";
  if (answer === null) return "Can't tell";
  return kindOf(question).inWords(question, answer, !("certainty" in (verdict ?? {})));
}

/**
 * @param {Question | undefined} question
 * @param {Item["prediction"]} prediction
 * @returns {string} such as "model, 92% sure"
 */
export function howSure(question, prediction) {
  if (question && prediction?.certainty[question.name]?.from_names) return "not measured";
  const { confidence, sd, points = {} } = (question && prediction?.certainty[question.name]) || {};
  const doubtful = Object.values(points).filter(isDoubtful).length;
  if (doubtful) return `model, ${count(doubtful)} doubtful`;
  if (confidence) return `model, ${percent(Math.min(confidence, 0.999))} sure`;
  return sd ? `model, give or take ${figure(sd)}` : "model";
}

/**
 * The image, with the question's landmarks on it: the labelled ones, or else the predicted ones.
 * @param {Item} item
 * @param {Question | undefined} question
 * @param {"thumbnail" | "screen"} size
 * @param {string} [src] for an image that is not the project's
 */
export function picture({ image, label, prediction }, question, size, src = imageURL(image.id, size)) {
  const img = el("img", { src, alt: image.file_name, loading: "lazy" });
  const plays = size === "screen" && image.clip_url;
  const shown = plays
    ? el("video", { src: plays, poster: img.src, controls: true, "aria-label": image.file_name })
    : img;
  const frame = el("span", { class: "picture" }, shown);
  const labelled = Boolean(inWords(question, label));
  const points = question && kindOf(question).hasPoints && answerTo(question, labelled ? label : prediction);
  if (!points) return frame;
  const shape = (/** @type {string} */ tag, /** @type {Record<string, string | number>} */ attributes) => {
    const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
    return element;
  };
  const overlay = shape("svg", { viewBox: `0 0 ${image.width} ${image.height}`, "aria-hidden": "true" });
  overlay.classList.toggle("predicted", !labelled);
  for (const [x, y] of Object.values(points).filter(Boolean))
    overlay.append(shape("line", { x1: x, y1: y, x2: x, y2: y }));
  frame.append(overlay);
  return frame;
}

/**
 * @param {Item} item
 * @param {Question | undefined} question
 * @param {() => void} open
 */
export function tile(item, question, open) {
  const [labelled, predicted] = [inWords(question, item.label), inWords(question, item.prediction)];
  const line = (/** @type {string} */ tone, /** @type {string} */ text) => el("span", { class: tone }, text);
  let lines = [line("muted", "No label"), line("muted", item.reserved ? "kept for an audit" : "no prediction yet")];
  if (labelled) {
    const disputed = predicted && predicted !== labelled;
    const kind = item.label?.purpose === "training" ? "labelled" : `${item.label?.purpose} label`;
    lines = [
      line("", labelled),
      disputed
        ? line(`muted ${question && kindOf(question).classNoun ? "disputed" : ""}`, `model: ${predicted}`)
        : line("muted", kind),
    ];
  } else if (inWords(question, item.accepted)) {
    lines = [line("predicted", inWords(question, item.accepted)), line("accepted", "accepted")];
  } else if (predicted) {
    lines = [line("predicted", predicted), line("muted", howSure(question, item.prediction))];
  }
  if (item.set_aside) lines[1] = line("muted", "set aside");
  const caption = el("span", { class: "caption" }, lines);
  return el(
    "button",
    { class: item.set_aside ? "tile set-aside" : "tile", title: imageName(item.image), onclick: open },
    picture(item, question, "thumbnail"),
    caption,
  );
}

/**
 * Asks for a list of items until the server has finished working it out. Each call waits there briefly.
 * @param {string} path
 * @param {AbortSignal} signal
 * @returns {Promise<any>}
 */
export async function finished(path, signal) {
  let page;
  do page = await get(path, {}, { signal });
  while (page.pending);
  return page;
}

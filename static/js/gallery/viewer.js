// One image at full attention: correct it, read its history, or look for more like it.
import { get, post } from "../api.js";
import { el, fill, report, toast } from "../dom.js";
import { ago, imageName } from "../format.js";
import { kindOf } from "../kinds/kinds.js";
import { answerTo, howSure, inWords, picture, tile } from "./item.js";
import { placeWhenSeen } from "./placing.js";

/** @import { Question } from "../questions.js" */
/** @import { Item, Verdict } from "./item.js" */

/**
 * Stores the admin's verdict on an image, which outweighs any labels that it has.
 * @param {Item} item
 * @param {Verdict} verdict
 * @returns {Promise<number>} the action, for an undo
 */
export async function rule({ image, label }, verdict) {
  const { action } = await post("/actions", {
    kind: label ? "settle" : "correction",
    labels: [{ image: image.id, ...verdict }],
  });
  return action;
}

/**
 * A list entry with a tile that opens the viewer, and follows any correction made there.
 * @param {Item} item
 * @param {Question[]} questions
 * @param {Question | undefined} question the one that the tile shows
 */
export function tileEntry(item, questions, question) {
  const entry = el("li");
  const { id } = item.image;
  const show = (/** @type {Item} */ current) => {
    const focused = entry.contains(document.activeElement);
    const button = tile(current, question, () =>
      view(id, questions, question, async () => show(await get(`/gallery/${id}`)).focus()),
    );
    fill(entry, button);
    if (focused) button.focus();
    return button;
  };
  show(item);
  const bare = !item.reserved && !inWords(question, item.label) && !item.prediction?.unnameable;
  if (question && kindOf(question).hasPoints && bare) placeWhenSeen(entry, id, show);
  return entry;
}

/**
 * @param {number} id
 * @param {Question[]} questions
 * @param {Question | undefined} question the one whose landmarks are drawn
 * @param {(action: number) => unknown} onRuled
 */
export async function view(id, questions, question, onRuled) {
  /** @type {Item | undefined} */
  const item = await get(`/gallery/${id}`, { points: question && kindOf(question).hasPoints })
    // Without an encoder there are no points, and the image can still be shown.
    .catch(() => get(`/gallery/${id}`))
    .catch(report);
  if (!item || document.querySelector(".viewer")) return;
  /** @type {HTMLDialogElement} */
  const dialog = el("dialog", {
    class: "viewer",
    "aria-label": item.image.file_name,
    closedby: "any",
    onclose: () => dialog.remove(),
  });
  const fault = el("p", { class: "notice danger sentence", role: "alert" });
  const save = (/** @type {Verdict} */ verdict) =>
    rule(item, verdict).then(
      (action) => {
        dialog.close();
        toast("Saved.");
        onRuled(action);
      },
      (error) => fill(fault, error.message),
    );
  const similar = `/gallery?${new URLSearchParams({ like: String(id), question: String(question?.id ?? "") })}`;
  const header = el(
    "div",
    { class: "row" },
    el("h2", {}, imageName(item.image)),
    !item.reserved && el("a", { class: "button", href: similar }, "More like this"),
    el("button", { onclick: () => dialog.close() }, "Close"),
  );
  const blind = "This image is kept for a blind audit. It shows no prediction, and is handed out in its random turn.";
  const side = el(
    "div",
    { class: "stack" },
    item.reserved ? el("p", { class: "notice" }, blind) : questions.length > 0 && form(item, questions, question, save),
    item.accepted && el("p", { class: "hint" }, "The model's answer was accepted. Saving one of your own replaces it."),
    fault,
    history(item, questions),
  );
  dialog.append(
    el("div", { class: "stack" }, header, el("div", { class: "split" }, picture(item, question, "screen"), side)),
  );
  document.body.append(dialog);
  dialog.showModal();
}

/**
 * @param {Item} item
 * @param {Question[]} questions
 * @param {Question | undefined} shown the question that the person came to look at
 * @param {(verdict: Verdict) => unknown} save
 */
function form(item, questions, shown, save) {
  const fields = questions.map((question) => {
    const input = kindOf(question).correction?.(question, answerTo(question, item.label));
    return { question, input, before: JSON.stringify(input?.read()) };
  });
  // A ruling names only what was changed, so that other people's answers are not stored as the admin's.
  const onsubmit = (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    const answered = fields.filter(({ input }) => input?.read() !== undefined);
    const changed = answered.filter(({ input, before }) => JSON.stringify(input?.read()) !== before);
    const named = changed.length ? changed : answered.filter(({ question }) => question.id === shown?.id);
    save({ answers: Object.fromEntries(named.map(({ question, input }) => [question.name, input?.read()])) });
  };
  return el(
    "form",
    { class: "stack", onsubmit },
    item.label?.unnameable && el("p", { class: "notice" }, "Marked as unnameable."),
    fields.map(({ question, input }) => {
      const predicted = inWords(question, item.prediction);
      return el(
        "div",
        { class: "field" },
        el("span", {}, question.name, question.unit && ` (${question.unit})`),
        input?.element ?? el("a", { href: `/label?image=${item.image.id}` }, "Place the points on the labelling page"),
        predicted && el("span", { class: "hint" }, `${predicted} (${howSure(question, item.prediction)})`),
      );
    }),
    el(
      "div",
      { class: "row" },
      fields.some((field) => field.input) && el("button", { class: "primary" }, "Save"),
      el("button", { type: "button", onclick: () => save({ unnameable: true }) }, "Unnameable"),
    ),
  );
}

/**
 * @param {Item} item
 * @param {Question[]} questions
 */
function history({ history = [], label }, questions) {
  const said = (/** @type {Verdict} */ verdict) =>
    verdict.unnameable
      ? "Unnameable"
      : questions
          .filter((question) => inWords(question, verdict))
          .map((question) => `${questions.length > 1 ? `${question.name}: ` : ""}${inWords(question, verdict)}`)
          .join(", ") || "Label withdrawn";
  const entries = history.map((entry) =>
    el(
      "li",
      {},
      said(entry),
      " ",
      entry.ruling && entry.counts && el("span", { class: "badge accent" }, "ruling"),
      !entry.counts && el("span", { class: "badge" }, "no longer counts"),
      el("div", { class: "muted", title: new Date(entry.at).toLocaleString() }, `${entry.annotator}, ${ago(entry.at)}`),
    ),
  );
  const measures = label && label.purpose !== "training";
  return [
    el("h3", {}, "History"),
    entries.length ? el("ol", { class: "history" }, entries) : el("p", { class: "hint" }, "Nobody has labelled it."),
    measures &&
      el(
        "p",
        { class: "hint" },
        `This ${label.purpose} image measures the model. Correct it only if the label is plainly wrong.`,
      ),
  ];
}

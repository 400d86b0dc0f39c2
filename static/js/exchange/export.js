// The export page: the formats that suit the questions, their options, and a link that is checked before it is offered.

import { ApiError, get } from "../api.js";
import { el, fill, find, report } from "../dom.js";
import { getFields } from "../field-filters.js";
import { count } from "../format.js";
import { kindOf } from "../kinds/kinds.js";
import "./save-model.js";

/**
 * @typedef {{name: string, title: string, description: string, file_name: string, holds?: string, needs_boxes?: boolean,
 *   no_points: boolean, one_question: boolean, predictions: boolean, splits: boolean, needs_split?: boolean}} Format
 * @typedef {{name: string, kind: string}} Question
 */

const POLL_MS = 500;
const UNKNOWN_POLLS = 60;

const form = find("#options", HTMLFormElement);
const outcome = find("#outcome");
const questionSelect = find("[name=question]", HTMLSelectElement);
const predictions = find("[name=predictions]", HTMLInputElement);
const shares = find("[name=split]", HTMLInputElement);

let pending = new AbortController();

/**
 * Shows an option or hides it. A hidden one is not sent.
 * @param {string} name
 * @param {boolean} shown
 */
function offer(name, shown) {
  find(`#${name}-field`).hidden = !shown;
  find(`[name=${name}]`).toggleAttribute("disabled", !shown);
}

/**
 * @param {Format} format
 * @param {Question[]} questions those that it can hold
 */
function offerOptions(format, questions) {
  const chosen = questionSelect.value;
  fill(
    questionSelect,
    !format.one_question && el("option", { value: "" }, "All"),
    questions.map(({ name }) => el("option", { value: name, selected: name === chosen }, name)),
  );
  offer("question", questions.length > 1);
  offer("predictions", format.predictions);
  const predicting = format.predictions && predictions.checked;
  offer("precision", predicting && questions.some((question) => kindOf(question).classNoun));
  if (!predicting) offer("partial", false);
  offer("split", format.splits);
  const splitting = Boolean(format.needs_split || (format.splits && shares.value.trim()));
  shares.placeholder = format.needs_split ? "80/20" : "No split; or shares such as 80/10/10";
  offer("split_by", splitting);
  offer("split_seed", splitting);
}

/**
 * Says how a download ends, since a browser may list half a file as finished.
 * @param {string} ticket
 * @param {string} name
 * @param {HTMLElement} place
 */
async function follow(ticket, name, place) {
  fill(place, el("p", { class: "row" }, el("span", { class: "spinner" }), `Writing ${name}…`));
  let failure = "";
  try {
    for (let unknown = 0; !failure; ) {
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      const { state, message } = await get(`/export/downloads/${ticket}`);
      if (state === "done") return fill(place, el("p", { class: "notice good" }, `All of ${name} has been sent.`));
      if (state === "failed") failure = message;
      if (state === "unknown" && ++unknown > UNKNOWN_POLLS)
        failure = "the server has not heard of it, or was restarted";
    }
  } catch {
    failure = "the server cannot be reached";
  }
  const message = `The download of ${name} failed, so delete any part that was saved: ${failure}.`;
  fill(place, el("p", { class: "notice danger" }, message));
  if (!place.isConnected) outcome.after(place);
}

/** @param {Format} format */
async function preview(format) {
  const query = new URLSearchParams();
  for (const [name, value] of new FormData(form)) if (value) query.set(name, value === "on" ? "true" : String(value));
  pending.abort();
  pending = new AbortController();
  const { signal } = pending;
  fill(outcome, el("p", { class: "row" }, el("button", { disabled: true }, "Checking…")));
  try {
    /** @type {{files: number, at_most?: boolean, split?: string, notes: string[] | null}} */
    const { files, at_most, split, notes } = await get(`/export/preview?${query}`, {}, { signal });
    const size = `${at_most ? "Up to " : ""}${count(files, "image")}`;
    const link = el("a", { id: "download", class: "button primary", href: `/api/v1/export?${query}`, download: true });
    link.append(`Download ${format.file_name}`);
    const ending = el("div", { id: "ending" });
    link.addEventListener("click", () => {
      query.set("ticket", Math.random().toString(36).slice(2));
      link.href = `/api/v1/export?${query}`;
      follow(String(query.get("ticket")), format.file_name, ending);
    });
    fill(
      outcome,
      split && el("p", { class: "notice" }, split),
      (notes ?? []).map((note) => el("p", { class: "notice warn" }, note)),
      el(
        "p",
        { class: "row" },
        link,
        el("span", { class: "muted" }, files ? size : "No image has an answer for this export yet."),
      ),
      ending,
    );
  } catch (error) {
    if (signal.aborted || !(error instanceof ApiError)) return;
    if (error.field === "partial") offer("partial", true);
    fill(outcome, el("p", { class: "notice warn sentence" }, `${error.message.replace(`${error.field}: `, "")}.`));
  }
}

async function start() {
  /** @type {[Format[], {questions: Question[] | null}]} */
  const [all, { questions }] = await Promise.all([get("/export/formats"), get("/questions")]);
  const heldBy = (/** @type {Format} */ { holds, no_points }) =>
    (questions ?? []).filter((q) => (!holds || q.kind === holds) && !(no_points && kindOf(q).hasPoints));
  const boxes = await get("/boxes");
  const formats = all
    .filter((format) => !format.needs_boxes || boxes.given)
    .filter((format) => (!format.holds && !format.no_points) || heldBy(format).length > 0);
  const choices = formats.map(({ name, title, description }, i) =>
    el(
      "label",
      { class: "radio-card" },
      el("input", { type: "radio", name: "format", value: name, checked: i === 0 }),
      el("strong", {}, title),
      el("span", { class: "hint" }, description),
    ),
  );
  fill(find("#formats"), choices);
  fill(
    find("[name=split_by]"),
    el("option", { value: "" }, "The images of an event"),
    (await getFields()).map(({ name }) => el("option", { value: name }, `The images of one ${name}`)),
    el("option", { value: "image" }, "Nothing else"),
  );
  const update = () => {
    const format = formats.find(({ name }) => name === new FormData(form).get("format"));
    if (!format) return;
    offerOptions(format, heldBy(format));
    preview(format);
  };
  predictions.checked ||= new URLSearchParams(location.search).has("predictions");
  form.addEventListener("change", update);
  form.addEventListener("submit", (event) => event.preventDefault());
  update();
}

start().catch(report);

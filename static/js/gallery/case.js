// An image in doubt, with a button for each answer that might be right.
import { get, post } from "../api.js";
import { el, fill, report } from "../dom.js";
import { kindOf } from "../kinds/kinds.js";
import { answerTo, inWords, picture } from "./item.js";
import { rule, view } from "./viewer.js";

/** @import { Question } from "../questions.js" */
/** @import { Item, Verdict } from "./item.js" */
/** @typedef {{verdict: Verdict, from: string, keeps?: boolean}} Choice */

/**
 * A ruled case keeps its place, so that nothing moves under the pointer.
 * @param {Item} item
 * @param {Question[]} questions
 * @param {Question} question
 * @param {Choice[]} choices
 */
export function caseEntry(item, questions, question, choices) {
  const panel = el("div", { class: "choices" });
  const ruled = async (/** @type {number} */ action) => {
    const { label } = await get(`/gallery/${item.image.id}`);
    const onclick = () => post(`/actions/${action}/undo`).then(() => offer().focus(), report);
    const undo = el("button", { class: "small", onclick }, "Undo");
    fill(
      panel,
      el("p", {}, el("span", { class: "badge good" }, "Ruled"), " ", inWords(question, label)),
      el("div", {}, undo),
    );
    undo.focus();
  };
  const button = (/** @type {Choice} */ { verdict, from, keeps }) => {
    const ruling = verdict.unnameable
      ? { unnameable: true }
      : { answers: { [question.name]: answerTo(question, verdict) } };
    return el(
      "button",
      { onclick: () => rule(item, ruling).then(ruled).catch(report) },
      kindOf(question).hasPoints && picture({ ...item, label: { ...verdict, purpose: "" } }, question, "screen"),
      `${keeps ? "Keep: " : ""}${inWords(question, verdict)}`,
      el("span", { class: "small muted" }, from),
    );
  };
  const open = () => view(item.image.id, questions, question, ruled);
  const offer = () => {
    const buttons = choices.map(button);
    fill(panel, buttons, el("button", { class: "quiet small", onclick: open }, "Another answer…"));
    return buttons[0];
  };
  offer();
  return el(
    "li",
    { class: "case" },
    el("button", { class: "tile", onclick: open }, picture(item, question, "thumbnail")),
    panel,
  );
}

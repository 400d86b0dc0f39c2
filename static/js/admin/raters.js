// How each person's answers differ from the others', and from the model's.
import { get } from "../api.js";
import { el, fill, find } from "../dom.js";
import { count, figure, percent } from "../format.js";
import { liveClass } from "../questions.js";
import { table } from "../table.js";

/** @import { Question } from "../questions.js" */

/** @typedef {{value: number, low: number, high: number}} Band */
/** @typedef {Band & {of: number}} Share */

/**
 * @typedef {object} Rater
 * @property {number} person
 * @property {number} question
 * @property {number} compared
 * @property {Band} [offset]
 * @property {Band} [differs]
 * @property {(Share & {others: number, said: number})[]} [confusions]
 * @property {Share} [accepts]
 * @property {Share} [agrees]
 */

/** @param {{id: number, name: string}[]} people */
export async function showRaters(people) {
  /** @type {[{raters: Rater[]}, {questions: Question[] | null}]} */
  const [{ raters }, { questions }] = await Promise.all([get("/people/raters"), get("/questions")]);
  const rows = raters.flatMap((rater) => {
    const question = questions?.find(({ id }) => id === rater.question);
    const name = people.find(({ id }) => id === rater.person)?.name;
    if (!question || !(rater.offset || rater.differs || rater.accepts || rater.agrees)) return [];
    return [[name, question.name, againstOthers(rater, question), share(rater.accepts), share(rater.agrees)]];
  });
  const headings = ["Name", "Question", "Against the others", "Accepts suggestions", "Agrees blind"];
  find("#raters-card").hidden = !rows.length;
  fill(find("#raters"), table(headings, rows));
}

/** @param {string} text */
function aside(text) {
  return el("span", { class: "hint" }, ` (${text})`);
}

/** @param {Share | undefined} share */
function share(share) {
  return share ? [percent(share.value), aside(`${percent(share.low)} to ${percent(share.high)}, of ${share.of}`)] : "–";
}

/**
 * @param {Rater} rater
 * @param {Question} question
 */
function againstOthers({ offset, differs, confusions = [], compared }, question) {
  const images = `on ${count(compared, "image")}`;
  if (offset) {
    const signed = (/** @type {number} */ x) => `${x > 0 ? "+" : ""}${figure(x)}`;
    const lean = (offset.low > 0 && "Reads high") || (offset.high < 0 && "Reads low");
    return [
      `${signed(offset.value)} ${question.unit ?? ""}`,
      aside(`${signed(offset.low)} to ${signed(offset.high)}, ${images}`),
      " ",
      lean && el("span", { class: "badge warn" }, lean),
    ];
  }
  if (!differs) return el("span", { class: "hint" }, "Too few second opinions");
  const nameOf = (/** @type {number} */ id) => liveClass(question, id)?.name;
  return [
    `Differs on ${percent(differs.value)}`,
    aside(`${percent(differs.low)} to ${percent(differs.high)}, ${images}`),
    ...confusions.map((c) => el("div", {}, `Says “${nameOf(c.said)}” for “${nameOf(c.others)}”: `, share(c))),
  ];
}

// The review page: conflicts, likely mistakes, and a sample of what is predicted unnameable.
import { get } from "../api.js";
import { el, fill, find, report } from "../dom.js";
import { count, figure } from "../format.js";
import { kindOf } from "../kinds/kinds.js";
import { caseEntry } from "./case.js";
import { finished, howSure, inWords } from "./item.js";
import { tileEntry } from "./viewer.js";

/** @import { Child } from "../dom.js" */
/** @import { Choice } from "./case.js" */
/** @import { Question } from "../questions.js" */
/** @import { Item } from "./item.js" */

const CASES_AT_ONCE = 12;
const SAMPLE = 21;
const SAMPLE_REQUESTS = 40;

/** @type {{questions: Question[]}} */
const { questions } = await get("/questions");
const select = find("#question", HTMLSelectElement);
let current = new AbortController();

function show() {
  current.abort();
  current = new AbortController();
  const { signal } = current;
  const question = questions[select.selectedIndex];
  for (const section of [showConflicts, showMistakes, showUnnameable]) {
    section(question, signal).catch((error) => signal.aborted || report(error));
  }
}

/**
 * @param {string} id
 * @param {Child | Child[]} summary
 * @param {HTMLElement[]} entries
 * @param {Child} [more]
 */
function showSection(id, summary, entries, more) {
  fill(find(`#${id} .summary`), summary);
  fill(find(`#${id} ul`), entries);
  fill(find(`#${id} .more`), more);
}

/**
 * @param {Question} question
 * @param {AbortSignal} signal
 */
async function showConflicts(question, signal) {
  const { items, total, agreement } = await finished(`/review/questions/${question.id}/conflicts`, signal);
  const choices = (/** @type {Item} */ { history = [] }) =>
    history
      .filter((entry) => entry.counts && inWords(question, entry))
      .map((entry) => ({ verdict: entry, from: entry.annotator }));
  const left = total ? `${count(total, "conflict")} to settle: choose the right answer.` : "Nothing is left to settle.";
  const summary = agreement.images
    ? `${agreementInWords(agreement)} ${left}`
    : [
        "No image has answers from two people yet. Ask for second opinions under ",
        el("a", { href: "/questions#settings" }, "Questions"),
        ".",
      ];
  showCases("conflicts", summary, question, items, choices, () => showConflicts(question, signal));
}

/** @param {{images: number, alpha?: number, distance?: number}} agreement */
function agreementInWords({ images, alpha, distance }) {
  const over = `Over ${count(images, "image")} with a second opinion,`;
  if (distance !== undefined) return `${over} people place a point typically ${figure(distance)} px apart.`;
  if (alpha === undefined) return `${over} the answers vary too little to measure agreement.`;
  const grade = alpha >= 0.8 ? "good" : alpha >= 0.667 ? "fair" : "poor";
  return `${over} agreement is ${grade} (Krippendorff's alpha ${alpha.toFixed(2)}, where 1 is perfect and 0 is chance).`;
}

/**
 * @param {Question} question
 * @param {AbortSignal} signal
 */
async function showMistakes(question, signal) {
  const { items, total } = await finished(`/review/questions/${question.id}/mistakes`, signal);
  const choices = (/** @type {Item} */ { label = { purpose: "" }, prediction, history = [] }) => {
    const people = history
      .filter((entry) => entry.counts && inWords(question, entry) === inWords(question, label))
      .map((entry) => entry.annotator);
    const kept = { verdict: label, keeps: true, from: `as labelled by ${people.join(", ") || "consensus"}` };
    // A predicted value is too rough to be stored as someone's measurement.
    if (kindOf(question).hasRange && !prediction?.unnameable) {
      return [{ ...kept, from: `${kept.from}; the model expects about ${inWords(question, prediction)}` }];
    }
    return [kept, { verdict: prediction ?? {}, from: howSure(question, prediction) }];
  };
  const none = kindOf(question).hasPoints
    ? "Landmarks are checked by second opinions only."
    : "The model doubts none of the labels.";
  const [, classes] = kindOf(question).classNoun ?? [];
  const rare = classes ? ` It also disputes right labels in ${classes} that have few others.` : "";
  const some = `Going by all the other labels, the model disputes ${count(total, "label")}. The likeliest mistakes come first, so stop when they thin out.${rare}`;
  showCases("mistakes", total ? some : none, question, items, choices, () => showMistakes(question, signal));
}

/**
 * @param {string} id
 * @param {Child | Child[]} summary
 * @param {Question} question
 * @param {Item[]} items
 * @param {(item: Item) => Choice[]} choices
 * @param {() => Promise<void>} reload
 */
function showCases(id, summary, question, items, choices, reload) {
  const list = find(`#${id} ul`);
  const waiting = items.map((item) => caseEntry(item, questions, question, choices(item)));
  const onclick = () => (waiting.length ? reveal() : reload().catch(report));
  const more = el("button", { onclick });
  const reveal = () => {
    list.append(...waiting.splice(0, CASES_AT_ONCE));
    more.textContent = waiting.length ? "Show more" : "Refresh the list";
  };
  showSection(id, summary, [], items.length > 0 && more);
  reveal();
}

/**
 * @param {Question} question
 * @param {AbortSignal} signal
 */
async function showUnnameable(question, signal) {
  const query = { question: question.id, label: "absent", prediction: "unnameable", shuffle: Date.now() };
  /** @type {Item[]} */
  const items = [];
  let page = { items, next: 0, total: 1 };
  for (let asked = 0; asked < SAMPLE_REQUESTS && items.length < SAMPLE && page.next < page.total; asked++) {
    page = await get("/gallery", { ...query, from: page.next }, { signal });
    items.push(...page.items);
  }
  const among = page.next < page.total ? `none of ${count(page.next, "random image")}` : "no unlabelled image";
  const summary = items.length
    ? "A random sample of the unlabelled images that it takes to be unnameable. Open any that can be named, and label it."
    : `It takes ${among} to be unnameable.`;
  const another = el("button", { onclick: () => showUnnameable(question, signal).catch(report) }, "Another sample");
  const entries = items.slice(0, SAMPLE).map((item) => tileEntry(item, questions, question));
  showSection("unnameable", summary, entries, items.length > SAMPLE && another);
}

fill(
  select,
  questions.map((question) => el("option", {}, question.name)),
);
select.onchange = show;
find("#question-field").hidden = questions.length < 2;
find("#no-questions").hidden = questions.length > 0;
for (const section of document.querySelectorAll("section")) section.hidden = !questions.length;
if (questions.length) show();

// The gallery's filters, which live in the page's URL.
import { el, fill, find } from "../dom.js";
import { fieldFilters, getFields } from "../field-filters.js";
import { percent } from "../format.js";
import { kindOf } from "../kinds/kinds.js";
import { classesByName } from "../questions.js";
import { LINKED } from "./context.js";

/** @import { Question } from "../questions.js" */

const form = find("#filters", HTMLFormElement);
const fields = await getFields();
const toggle = find("#show-filters");
toggle.onclick = () => {
  toggle.ariaExpanded = String(form.classList.toggle("open"));
};

/** @type {[string, string][]} */
const CONFIDENCES = [
  ["", "Any"],
  [":0.5", "Under 50%"],
  ["0.5:0.9", "50 to 90%"],
  ["0.9:", "Over 90%"],
  ["0.95:", "Over 95%"],
  ["0.99:", "Over 99%"],
];

const STATUSES = [
  ["", "Any"],
  ["pending", "Still to answer"],
  ["labelled", "Labelled"],
  ["audit", "Audits"],
  ["test", "Test set"],
  ["accepted", "Accepted"],
  ["set_aside", "Set aside"],
];

/** @param {Question | undefined} question */
function orders(question) {
  const kind = question && kindOf(question);
  const byConfidence = [
    ["confidence", "Least sure first"],
    ["-confidence", "Surest first"],
  ];
  const byValue = [
    ["value", "Lowest value first"],
    ["-value", "Highest value first"],
  ];
  return [
    ["", "As found"],
    ...(kind && !kind.hasPoints ? byConfidence : []),
    ...(kind?.hasRange ? byValue : []),
    ["time", "Earliest first"],
    ["-time", "Latest first"],
    ["likeness", "By likeness"],
  ];
}

/**
 * Fills in the form from the URL, with the fields that suit the question.
 * @param {URLSearchParams} search
 * @param {Question[]} questions
 * @param {Question | undefined} question
 * @param {{id: number, name: string}[]} people
 */
export function showFilters(search, questions, question, people) {
  // They appear only now that the page listens to them, so that no early choice is lost.
  const byField = find("#field-filters");
  if (!byField.childElementCount) fill(byField, fieldFilters(fields));
  const pairs = (/** @type {{id: number, name: string}[]} */ list) => list.map(({ id, name }) => [String(id), name]);
  const answers = [["unnameable", "Unnameable"], ...pairs(classesByName(question))];
  const choices = {
    question: pairs(questions),
    label: [["", "Any"], ["present", "Labelled"], ["absent", "Not labelled"], ...answers],
    prediction: [["", "Any"], ...answers],
    answer: [["", "Any"], ...answers],
    confidence: CONFIDENCES,
    status: STATUSES,
    sort: orders(question),
    annotator: [["", "Anyone"], ...pairs(people)],
  };
  for (let [name, options] of Object.entries(choices)) {
    const given = search.get(name);
    // A link may ask for what the list does not offer.
    if (given && !options.some(([value]) => value === given)) {
      options = [...options, [given, name === "confidence" ? `Over ${percent(parseFloat(given))}` : given]];
    }
    fill(
      find(`[name=${name}]`),
      options.map(([value, text]) => el("option", { value, selected: value === search.get(name) }, text)),
    );
  }
  for (const input of form.querySelectorAll("input")) input.value = search.get(input.name) ?? "";
  for (const select of find("#field-filters").querySelectorAll("select")) {
    select.value = [...select.options].find(({ value }) => search.getAll("field").includes(value))?.value ?? "";
  }
  find("#question-field").hidden = questions.length < 2;
  const kind = question && kindOf(question);
  find("#confidence-field").hidden = !kind?.classNoun;
  find("#answer-field").hidden = !search.get("answer");
  find("#sort-field").hidden = search.has("like") || Boolean(search.get("words"));
  for (const id of ["#min_value-field", "#max_value-field"]) find(id).hidden = !kind?.hasRange;
}

/** @param {(search: URLSearchParams) => void} changed */
export function onFilter(changed) {
  form.onsubmit = (event) => event.preventDefault();
  form.onchange = ({ target }) => {
    // Classes and values mean nothing to another question.
    const switched = target instanceof HTMLSelectElement && target.name === "question";
    const general = ["words", "question", "status", "annotator", "folder", "field", "batch"];
    const searched = target instanceof HTMLInputElement && target.name === "words";
    const offered = [...find("#field-filters").querySelectorAll("option")].map(({ value }) => value);
    const linked = [...new URLSearchParams(location.search)].filter(([name, value]) =>
      name === "field" ? !offered.includes(value) : LINKED.includes(name) && !searched,
    );
    const kept = [...new FormData(form), ...linked].filter(
      ([name, value]) => value && (!switched || general.includes(name)),
    );
    changed(new URLSearchParams(kept.map(([name, value]) => [name, String(value)])));
  };
}

/**
 * @param {URLSearchParams} search
 * @returns {Record<string, string | string[]>} the query of /gallery
 */
export function queryOf(search) {
  const { confidence = ":", ...rest } = Object.fromEntries(search);
  const [min_confidence, max_confidence] = confidence.split(":");
  return { ...rest, min_confidence, max_confidence, field: search.getAll("field") };
}

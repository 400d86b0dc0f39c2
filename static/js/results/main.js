// The results page: the choices, which are kept in the URL, and the table and charts that they give.
import { call, get } from "../api.js";
import { el, fill, find, report } from "../dom.js";
import { count, figure, percent } from "../format.js";
import { galleryLink } from "../gallery/links.js";
import { meansEmpty } from "../questions.js";
import { table } from "../table.js";
import { showComparison } from "./compare.js";
import { figureOf } from "./figure.js";
import { filtersOf } from "./links.js";
import { offerNarrowing } from "./narrow.js";
import { groupName, NO_VALUE, range, resultsPath, rowName } from "./query.js";

/** @import { Query, Row } from "./query.js" */
/** @import { Question } from "../questions.js" */

const MAX_ROWS = 1000;
const TIME_FIELDS = ["hour", "month"];
const CHOICES = ["question", "by", "and", "answer", "per", "shares"];

const choice = (/** @type {string} */ id) => find(`#${id}`, HTMLSelectElement);
const wanted = new URLSearchParams(location.search);
/** @type {string[]} */
let timeFields = [];
/** @type {{questions: Question[], fields: string[]}} */
let project;
let pending = new AbortController();

/**
 * Fills a list, and keeps what was chosen if that is still there.
 * @param {string} id
 * @param {string[]} values
 * @param {string} [none] the text of an empty first option
 */
function offer(id, values, none) {
  const options = values.map((value) => el("option", { value, selected: value === wanted.get(id) }, value));
  fill(choice(id), none && el("option", { value: "" }, none), options);
}

/** @returns {Query} */
function currentQuery() {
  const by = choice("by").value ? [choice("by").value, choice("and").value] : [];
  return { question: choice("question").value, by: [...new Set(by.filter(Boolean))], per: choice("per").value };
}

async function update() {
  pending.abort();
  pending = new AbortController();
  const { signal } = pending;
  const query = currentQuery();
  find("#and-field").hidden = !query.by.length;
  find("#csv", HTMLAnchorElement).href = `/api/v1${resultsPath("/table.csv", query)}`;
  find("#report", HTMLAnchorElement).href = `/api/v1${resultsPath("/report.html", { ...query, question: "" })}`;
  find("#outcome").ariaBusy = "true";
  fill(find("#working"), "Working out the results…");
  try {
    /** @type {{rows: Row[], notes: string[], extra_audits: number}} */
    const { rows, notes, extra_audits } = await get(resultsPath("", query), {}, { signal });
    showNotes(notes, extra_audits);
    show(query, rows);
  } catch (error) {
    if (signal.aborted || !(error instanceof Error)) return;
    find("#outcome").hidden = true;
    fill(find("#notes"), el("p", { class: "notice danger sentence" }, error.message));
  }
  find("#outcome").ariaBusy = "false";
  fill(find("#working"));
}

/**
 * @param {string[]} notes
 * @param {number} extraAudits
 */
function showNotes(notes, extraAudits) {
  const stop = () => call("DELETE", "/results/narrowing").then(update, report);
  fill(
    find("#notes"),
    extraAudits > 0 &&
      el(
        "div",
        { class: "notice accent row spread" },
        `${count(extraAudits, "audit is", "audits are")} waiting to narrow an estimate.`,
        el(
          "span",
          { class: "row" },
          el("a", { class: "button primary", href: "/label" }, "Label them"),
          el("button", { type: "button", onclick: stop }, "Stop asking"),
        ),
      ),
    notes.map((note) => el("p", { class: "notice warn" }, note)),
  );
}

/**
 * @param {Row[]} rows
 * @returns {string[]} their answers, the commonest first, but "empty" last: it is seldom what people came for
 */
function answersOf(rows) {
  /** @type {Map<string, number>} */
  const totals = new Map();
  for (const { answer, estimate } of rows) totals.set(answer, (totals.get(answer) ?? 0) + (estimate?.value ?? 0));
  const answers = [...totals].sort((a, b) => b[1] - a[1]).map(([answer]) => answer);
  return [...answers.filter((answer) => !meansEmpty(answer)), ...answers.filter(meansEmpty)];
}

/**
 * @param {Query} query
 * @param {Row[]} all
 */
function show(query, all) {
  const counts = all.some((row) => row.share);
  const grouped = query.by.length > 0;
  const answers = answersOf(all);
  offer("answer", answers);
  find("#answer-field").hidden = !counts || !(grouped || timeFields.length);
  find("#shares-field").hidden = !counts;
  find("#outcome").hidden = !all.length;
  if (!all.length) {
    find("#notes").append(el("p", { class: "notice" }, "There is nothing to count until an image has been labelled."));
    return;
  }
  const answer = choice("answer").value;
  const drawing = { ...query, answer, shares: choice("shares").value };
  const subject = answer || query.question;
  const rows = grouped
    ? all.filter((row) => row.answer === answer)
    : all.toSorted((a, b) => answers.indexOf(a.answer) - answers.indexOf(b.answer));
  const ofBar = (/** @type {string} */ bar) => {
    const row = rows.find((row) => (groupName(row) || row.answer) === bar) ?? rows[0];
    return imagesOf(query, row.answer, row.group);
  };
  const overTime = (/** @type {string} */ field) => {
    const timed = { ...drawing, by: [field] };
    return figureOf(timed, `${subject} by ${field}`, (bar) => imagesOf(timed, answer, [bar === NO_VALUE ? "" : bar]));
  };
  find("#chart").hidden = rows.length < 2;
  fill(find("#chart"), figureOf(drawing, grouped ? `${subject} by ${query.by.join(" and ")}` : query.question, ofBar));
  showTable(query, rows, counts);
  showComparison(query, rows);
  fill(
    find("#activity"),
    timeFields
      .filter((field) => field !== query.by.join())
      .map((field) => el("section", { class: "card stack" }, overTime(field))),
  );
}

/**
 * @param {Query} query
 * @param {Row[]} rows
 * @param {boolean} counts
 */
function showTable(query, rows, counts) {
  const unit = rows[0].unit ? ` (${rows[0].unit})` : "";
  const headings = [
    query.by.join(" / ") || (counts ? "Answer" : "Question"),
    counts ? `Count${query.by.length ? ` of ${rows[0].answer}` : ""}` : `Mean${unit}`,
    "95% interval",
    ...(counts ? ["Share"] : []),
    query.per === "event" ? "Events" : "Images",
    "Labelled",
    "Audits",
    el("span", { class: "visually-hidden" }, "Actions"),
  ];
  const cells = (/** @type {Row} */ row) => [
    galleryLink(imagesOf(query, row.answer, row.group), groupName(row) || row.answer || row.question),
    el("strong", {}, row.estimate ? figure(row.estimate.value) : "no value"),
    row.estimate && (row.estimate.low < row.estimate.high ? range(row.estimate) : "exact"),
    ...(row.share ? [`${percent(row.share.value)} (${range(row.share, percent)})`] : []),
    count(row.events ?? row.images),
    count(row.labelled),
    count(row.audits),
    narrowButton(query, row),
  ];
  fill(
    find("#table"),
    table(headings, rows.slice(0, MAX_ROWS).map(cells)),
    rows.length > MAX_ROWS && el("p", { class: "hint" }, `The CSV download has all ${count(rows.length, "group")}.`),
  );
}

/**
 * @param {Query} query
 * @param {Row} row
 */
function narrowButton(query, row) {
  const { estimate } = row;
  if (!estimate || estimate.low === estimate.high) return null;
  const onclick = () => offerNarrowing(query, row, estimate, update);
  const name = `Narrow this: ${rowName(row)}`;
  return el("button", { class: "small quiet", type: "button", "aria-label": name, onclick }, "Narrow this");
}

/**
 * @param {Query} query
 * @param {string} answer
 * @param {string[]} group
 */
function imagesOf({ question, by }, answer, group) {
  return filtersOf(
    project.questions.find(({ name }) => name === question),
    answer,
    by,
    group,
    project.fields,
  );
}

function remember() {
  for (const id of CHOICES) {
    if (choice(id).value) wanted.set(id, choice(id).value);
    else wanted.delete(id);
  }
  history.replaceState(null, "", `?${wanted}`);
}

async function start() {
  /** @type {[{questions: Question[] | null}, {fields: {name: string}[]}, {events: number}]} */
  const [{ questions }, { fields }, { events }] = await Promise.all([
    get("/questions"),
    get("/fields"),
    get("/fields/settings"),
  ]);
  const countable = (questions ?? []).filter((question) => !question.points?.length);
  find("#nothing").hidden = countable.length > 0;
  find("#query").hidden = !countable.length;
  if (!countable.length) return;
  project = { questions: countable, fields: fields.map((field) => field.name) };
  const names = [...new Set([...fields.map((field) => field.name), "batch"])];
  timeFields = TIME_FIELDS.filter((name) => names.includes(name));
  offer(
    "question",
    countable.map((question) => question.name),
  );
  offer("by", names, "All images together");
  offer("and", names, "Nothing more");
  find("#per-field").hidden = !events;
  choice("per").value = events && wanted.get("per") === "event" ? "event" : "image";
  choice("shares").value = wanted.get("shares") === "true" ? "true" : "";
  find("#query").onchange = () => {
    remember();
    update();
  };
  await update();
}

start().catch(report);

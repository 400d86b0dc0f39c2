// The import page: every change of file or option is previewed, and a button then imports.
import { get, post } from "../api.js";
import { el, fill, find, report, toast } from "../dom.js";
import { acceptDrops } from "../drop.js";
import { count } from "../format.js";
import { table } from "../table.js";
import { columnTable } from "./columns.js";

/** @import { Column, Question } from "./columns.js" */

/**
 * @typedef {object} Report
 * @property {boolean} dry_run
 * @property {string} unit
 * @property {number} added
 * @property {number} changed
 * @property {number} overruling
 * @property {number} described
 * @property {number} [action]
 * @property {string} [problem]
 * @property {string} [paths]
 * @property {Column[] | null} columns
 * @property {string[] | null} summary
 * @property {string[] | null} notes
 * @property {{name: string, change: string, answers: number, detail: string}[] | null} questions
 * @property {{line: number, file_name: string, reason: string}[] | null} unmatched
 */

const LISTED = 500;

const form = find("#options", HTMLFormElement);
const fileInput = find("#file", HTMLInputElement);
const outcome = find("#outcome");
const columns = find("#columns");
const asFields = find("[name=as_fields]", HTMLInputElement);

/** @type {File | "folders" | null} */
let source = null;
let pending = new AbortController();
/** @type {Map<string, string>} What the admin has chosen for the columns of this file. */
const choices = new Map();

/** @param {boolean} dryRun */
function queryOf(dryRun) {
  const query = new URLSearchParams({ preview: String(dryRun) });
  for (const [name, value] of new FormData(form)) {
    const values = find(`[name=${name}]`).matches("[type=checkbox]") ? ["true"] : String(value).split("\n");
    for (const text of values) if (text.trim()) query.append(name, text.trim());
  }
  for (const [column, use] of choices) query.append("column", `${column}=${use}`);
  return query;
}

/** @param {boolean} dryRun */
async function send(dryRun) {
  if (!source) return;
  const query = queryOf(dryRun);
  pending.abort();
  pending = new AbortController();
  const { signal } = pending;
  // A preview may be overtaken by another, but an import must be seen through.
  form.inert = !dryRun;
  columns.inert = !dryRun;
  fill(outcome, el("p", { class: "card row" }, el("span", { class: "spinner" }), dryRun ? "Reading…" : "Importing…"));
  try {
    const [path, body] = source === "folders" ? ["/import/folders", undefined] : ["/import", source];
    /** @type {[Report, {questions: Question[]}]} */
    const [result, { questions }] = await Promise.all([post(`${path}?${query}`, body, { signal }), get("/questions")]);
    if (signal.aborted) return;
    showColumns(result, questions);
    if (result.problem) refuse(result.problem);
    else show(result);
  } catch (error) {
    if (signal.aborted) return;
    refuse(error instanceof Error ? error.message : String(error));
  } finally {
    form.inert = false;
    columns.inert = false;
  }
}

/** @param {string} message */
function refuse(message) {
  fill(outcome, el("p", { class: "notice danger" }, el("strong", {}, "Nothing was imported: "), message));
}

/**
 * @param {Report} result
 * @param {Question[]} questions
 */
function showColumns(result, questions) {
  const focused = document.activeElement?.getAttribute("data-column");
  columns.hidden = !result.dry_run || !result.columns?.length;
  fill(
    find("#column-table"),
    columnTable(result.columns ?? [], { questions, asFields: asFields.checked, choices, choose }),
  );
  if (focused)
    columns.querySelectorAll("select")[result.columns?.findIndex(({ name }) => name === focused) ?? 0]?.focus();
}

/**
 * @param {string} column
 * @param {string} use
 */
function choose(column, use) {
  // Only one column can name the images or the annotator, or answer one question.
  for (const [other, taken] of choices) {
    if (taken === use && /^(image|annotator|question:.*)$/s.test(use)) choices.delete(other);
  }
  if (use === "detail") choices.delete(column);
  else choices.set(column, use);
  send(true);
}

/** @param {File | "folders" | null} chosen */
function take(chosen) {
  source = chosen;
  choices.clear();
  columns.hidden = true;
}

/** @param {Report} result */
function show(result) {
  const [headline, ...findings] = result.summary ?? [];
  const unmatched = result.unmatched ?? [];
  const questions = (result.questions ?? []).map((q) => [
    el("span", {}, q.name, " ", q.change !== "unchanged" && el("span", { class: "badge accent" }, q.change)),
    q.detail,
    count(q.answers),
  ]);
  const leftOut = unmatched.slice(0, LISTED).map((row) => [row.line, row.file_name, row.reason]);
  const card = el(
    "div",
    { class: "card stack" },
    el("h2", {}, headline),
    findings.length > 0 &&
      el(
        "ul",
        { class: "findings" },
        findings.map((text) => el("li", {}, text)),
      ),
    questions.length > 0 && table(["Question", "What it asks", "Answers"], questions),
    result.paths && el("p", { class: "notice" }, result.paths),
    (result.notes ?? []).map((note) => el("p", { class: "notice warn" }, note)),
    leftOut.length > 0 &&
      el(
        "div",
        { class: "unmatched", tabindex: 0, role: "region", "aria-label": "Rows left out" },
        table([`At ${result.unit}`, "Image", "Why it is left out"], leftOut),
      ),
    unmatched.length > LISTED && el("p", { class: "hint" }, `And ${count(unmatched.length - LISTED)} more.`),
    el("div", { class: "row" }, actions(result)),
  );
  fill(outcome, card);
}

/**
 * @param {Report} result
 * @returns {HTMLElement[]}
 */
function actions({ dry_run, added, changed, overruling, described, action }) {
  if (dry_run) {
    const labels = added + changed + overruling;
    const attributes = {
      id: "import",
      class: "primary",
      disabled: labels + described === 0,
      onclick: () => send(false),
    };
    const what = [(labels > 0 || described === 0) && count(labels, "label"), described > 0 && "the fields"];
    return [el("button", attributes, `Import ${what.filter(Boolean).join(" and ")}`)];
  }
  const undo = async () => {
    await post(`/actions/${action}/undo`);
    toast(described > 0 ? "The imported labels are withdrawn. The fields stay." : "The imported labels are withdrawn.");
    await send(true);
  };
  return [
    el("a", { class: "button primary", href: "/dashboard" }, "Go to the dashboard"),
    ...(action ? [el("button", { id: "undo", onclick: () => undo().catch(report) }, "Undo this import")] : []),
  ];
}

// Choosing the same file again, once it has been corrected, must count as a change.
fileInput.addEventListener("click", () => {
  fileInput.value = "";
});
fileInput.addEventListener("change", () => take(fileInput.files?.[0] ?? null));
asFields.addEventListener("change", () => choices.clear());
form.addEventListener("change", () => send(true));
form.addEventListener("submit", (event) => event.preventDefault());
find("#folders").addEventListener("click", () => {
  fileInput.value = "";
  take("folders");
  send(true);
});
acceptDrops(find("#drop"), fileInput);

// The import page: every change of file or option is previewed, and a button then imports.
import { post } from "../api.js";
import { el, fill, find, report, toast } from "../dom.js";
import { acceptDrops } from "../drop.js";
import { count } from "../format.js";
import { table } from "../table.js";

/**
 * @typedef {object} Report
 * @property {boolean} dry_run
 * @property {string} unit
 * @property {number} added
 * @property {number} changed
 * @property {number} [action]
 * @property {string[]} summary
 * @property {string[] | null} notes
 * @property {{name: string, change: string, answers: number, detail: string}[] | null} questions
 * @property {{line: number, file_name: string, reason: string}[] | null} unmatched
 */

const LISTED = 500;

const form = find("#options", HTMLFormElement);
const fileInput = find("#file", HTMLInputElement);
const outcome = find("#outcome");

/** @type {File | "folders" | null} */
let source = null;
let pending = new AbortController();

/** @param {boolean} dryRun */
async function send(dryRun) {
  if (!source) return;
  const query = new URLSearchParams({ dry_run: String(dryRun) });
  for (const [name, value] of new FormData(form)) {
    const values = name === "test" || name === "extend" ? ["true"] : String(value).split("\n");
    for (const text of values) if (text.trim()) query.append(name, text.trim());
  }
  pending.abort();
  pending = new AbortController();
  const { signal } = pending;
  // A preview may be overtaken by another, but an import must be seen through.
  form.inert = !dryRun;
  fill(outcome, el("p", { class: "card row" }, el("span", { class: "spinner" }), dryRun ? "Reading…" : "Importing…"));
  try {
    const [path, body] = source === "folders" ? ["/import/folders", undefined] : ["/import", source];
    show(await post(`${path}?${query}`, body, { signal }));
  } catch (error) {
    if (signal.aborted) return;
    const message = error instanceof Error ? error.message : String(error);
    fill(outcome, el("p", { class: "notice danger" }, el("strong", {}, "Nothing was imported: "), message));
  } finally {
    form.inert = false;
  }
}

/** @param {Report} result */
function show(result) {
  const [headline, ...findings] = result.summary;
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
function actions({ dry_run, added, changed, action }) {
  if (dry_run) {
    const attributes = { id: "import", class: "primary", disabled: added + changed === 0, onclick: () => send(false) };
    return [el("button", attributes, `Import ${count(added + changed, "label")}`)];
  }
  const undo = async () => {
    await post(`/actions/${action}/undo`);
    toast("The imported labels are withdrawn.");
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
fileInput.addEventListener("change", () => {
  source = fileInput.files?.[0] ?? null;
});
form.addEventListener("change", () => send(true));
find("#folders").addEventListener("click", () => {
  fileInput.value = "";
  source = "folders";
  send(true);
});
acceptDrops(find("#drop"), fileInput);

// The first page: the next step, and a line on each stage of the work.
import { get } from "./api.js";
import { quality, targetWords } from "./dashboard/words.js";
import { el, fill, find } from "./dom.js";
import { count, duration } from "./format.js";
import { kindOf } from "./kinds/kinds.js";

/** @import { Overview, Summary } from "./dashboard/types.js" */

const POLL_MS = 1500;

/** @param {{title: string, why: string, action: string, path: string}} step */
function showStep({ title, why, action, path }) {
  const link = find("#next-link", HTMLAnchorElement);
  const first = link.hidden;
  find("#next-title").textContent = title;
  find("#next-why").textContent = why;
  if (link.textContent !== action) link.textContent = action;
  link.href = path;
  link.hidden = false;
  if (first && document.activeElement === document.body) link.focus();
}

/**
 * @param {Overview} overview
 * @returns {string[]}
 */
function setUpLines({ status, questions }) {
  const left = status.seconds_remaining > 0 ? `, with about ${duration(status.seconds_remaining)} to go` : "";
  const images = count(status.images, "image");
  const lines = [
    status.embedding ? `${count(status.embedded)} of ${images} are ready${left}.` : `${images} in the folder.`,
    `Asked of each: ${questions.map(({ name }) => name).join(", ")}.`,
  ];
  const lost = status.unreadable + status.missing;
  return lost ? [...lines, `${count(lost, "file")} cannot be used. The Files page says why.`] : lines;
}

/** @param {Summary} question */
function checkLine(question) {
  const { name, error, target, verification } = question;
  if (!error) return `${name}: not measured yet.`;
  if (!target) return `${name}: ${quality(question, error)}.`;
  const verified = verification?.state === "met" && verification.target <= target;
  return `${name}: ${quality(question, error)}. ${verified ? "Verified:" : "The target is"} ${targetWords(question, target)}.`;
}

/** @param {Overview} overview */
function showStages(overview) {
  const { status, questions } = overview;
  const countable = questions.some((question) => !kindOf(question).hasPoints);
  /** @type {Record<string, string[]>} */
  const lines = {
    "/questions": setUpLines(overview),
    "/label": [
      `${count(status.labelled, "image")} labelled, and ${count(status.pending)} left to people or the model.`,
    ],
    "/dashboard": questions.map(checkLine),
    "/results": [
      countable
        ? "Counts and means with their intervals, by site, month or any other field."
        : "Landmarks have no counts or means. Export has their positions.",
    ],
    "/export": ["The labels, the model’s answers for the rest, and the model itself for new images."],
  };
  for (const [path, sentences] of Object.entries(lines)) {
    fill(
      find(`.work [data-path="${path}"] div`),
      sentences.map((sentence) => el("p", {}, sentence)),
    );
  }
}

let shown = "";

async function refresh() {
  const replies = await Promise.all([get("/progress/next-step"), get("/progress")]);
  if (JSON.stringify(replies) === shown) return;
  shown = JSON.stringify(replies);
  showStep(replies[0]);
  showStages(replies[1]);
}

async function follow() {
  const warning = document.hidden
    ? ""
    : await refresh().then(
        () => "",
        (error) => `Not live: ${error.message}`,
      );
  if (find("#connection").textContent !== warning) find("#connection").textContent = warning;
  setTimeout(follow, POLL_MS);
}

follow();

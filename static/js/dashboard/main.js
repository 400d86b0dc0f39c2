// The dashboard: follows the project's progress, and shows one question at a time.
import { ApiError, get } from "../api.js";
import { el, find, report } from "../dom.js";
import { showAdvice } from "./advice.js";
import { showBatches } from "./batches.js";
import { showClasses } from "./classes.js";
import { showCounts } from "./counts.js";
import { showError } from "./curve.js";
import { showEmptyLoss } from "./empty.js";
import { showLeaks } from "./leaks.js";
import { showPairs, showPoints } from "./misses.js";
import { refill } from "./refill.js";
import { quality } from "./words.js";
import "./try.js";

/** @import { Detail, Overview, Summary } from "./types.js" */

const POLL_MS = 400;
const RETRY_MS = 2000;

/** @type {Overview} */
let overview;
let shown = "";
let loading = false;

/** @returns {Summary | undefined} */
function chosen() {
  return overview.questions.find((question) => `#${question.id}` === location.hash) ?? overview.questions[0];
}

function show() {
  showCounts(overview);
  showLeaks(overview).catch(report);
  find("#no-questions").hidden = overview.questions.length > 0;
  find("#questions").hidden = overview.questions.length < 2;
  refill(find("#questions"), overview.questions.map(tab));
  showQuestion().catch((error) => warn(error.message));
}

/** @param {Summary} question */
function tab(question) {
  const onclick = () => {
    history.replaceState(null, "", `#${question.id}`);
    show();
  };
  return el(
    "button",
    { "aria-pressed": question === chosen(), "data-key": question.id, onclick },
    question.name,
    question.error && el("span", { class: "muted" }, quality(question, question.error)),
  );
}

/** Fetches one detail at a time, and again if more has changed meanwhile. */
async function showQuestion() {
  const id = chosen()?.id;
  const wanted = `${id} ${overview.revision}`;
  if (!id) find("#question").hidden = true;
  if (!id || loading || wanted === shown) return;
  loading = true;
  /** @type {Detail} */
  const detail = await get(`/progress/questions/${id}`).finally(() => {
    loading = false;
  });
  shown = wanted;
  find("#question").hidden = false;
  showError(detail);
  showAdvice(detail, overview.seconds_per_label);
  showBatches(detail);
  showClasses(detail);
  showEmptyLoss(detail);
  showPairs(detail);
  showPoints(detail);
  await showQuestion();
}

/** @param {string} message */
function warn(message) {
  find("#connection").textContent = message;
}

/** @param {number} milliseconds */
async function pause(milliseconds) {
  await new Promise((resolve) => setTimeout(resolve, milliseconds));
  while (document.hidden) {
    await new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));
  }
}

/**
 * Asks again and again, and holds no stream open: a browser allows a server only six connections,
 * so six dashboards with streams would leave none for labelling.
 */
async function follow() {
  for (;;) {
    try {
      const latest = await get("/progress");
      const lost = find("#connection").textContent !== "";
      if (lost || JSON.stringify(latest) !== JSON.stringify(overview)) {
        overview = latest;
        warn("");
        show();
      }
      await pause(POLL_MS);
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      const refused = error.status === 401 || error.status === 403;
      const why = refused ? "the server refused, perhaps as your sign-in has ended" : "the server cannot be reached";
      warn(`Not live: ${why}. Trying again…`);
      await pause(RETRY_MS);
    }
  }
}

follow();

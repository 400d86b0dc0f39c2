// The dashboard: follows the server's events, and shows one question at a time.
import { get } from "../api.js";
import { el, find } from "../dom.js";
import { showAdvice } from "./advice.js";
import { showClasses } from "./classes.js";
import { showCounts } from "./counts.js";
import { showError } from "./curve.js";
import { showPairs, showPoints } from "./misses.js";
import { refill } from "./refill.js";
import { quality } from "./words.js";

/** @import { Detail, Overview, Summary } from "./types.js" */

const RECONNECT_MS = 3000;

/** @type {Overview} */
let overview;
/** @type {EventSource | undefined} */
let events;
let shown = "";
let loading = false;

/** @returns {Summary | undefined} */
function chosen() {
  return overview.questions.find((question) => `#${question.id}` === location.hash) ?? overview.questions[0];
}

function show() {
  showCounts(overview);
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
  showClasses(detail);
  showPairs(detail);
  showPoints(detail);
  await showQuestion();
}

/** @param {string} message */
function warn(message) {
  find("#connection").textContent = message;
}

/** A hidden tab lets go of its stream, since a browser allows a server only six connections. */
function follow() {
  events?.close();
  if (document.hidden && overview) return;
  const source = new EventSource("/api/v1/progress/events");
  events = source;
  source.onmessage = (event) => {
    overview = JSON.parse(event.data);
    warn("");
    show();
  };
  source.onerror = () => {
    const refused = source.readyState === EventSource.CLOSED;
    warn(
      `Not live: ${refused ? "the server refused, perhaps as your sign-in has ended" : "the server cannot be reached"}. Trying again…`,
    );
    if (refused) setTimeout(follow, RECONNECT_MS);
  };
}

document.addEventListener("visibilitychange", follow);
follow();

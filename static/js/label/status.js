// Says what the page is waiting for, and whether everything is saved.

import { ApiError } from "../api.js";
import { find } from "../dom.js";
import { count } from "../format.js";

/** @import {Outbox} from "./outbox.js" */

/** @typedef {"loading" | "embedding" | "held" | "finished" | "no_images" | "no_questions" | "failed"} Wait */

/**
 * @param {Wait | "single" | "grid"} state
 * @param {unknown} [error] why it failed
 */
export function showState(state, error) {
  find("#labelling").dataset.state = state;
  for (const notice of document.querySelectorAll("[data-wait]")) {
    notice.toggleAttribute("hidden", notice.getAttribute("data-wait") !== state);
  }
  find("#answers").inert = state !== "single" && state !== "grid";
  if (error) find("#failure").textContent = explain(error);
}

/** @param {string} problem what keeps the answers from being saved, or "" */
export function showProblem(problem) {
  find("#problem").textContent = problem;
}

/** @param {Outbox} outbox */
export function watchOutbox(outbox) {
  const show = () => {
    const { trouble, durable } = outbox;
    const entries = [...outbox.entries, ...outbox.elsewhere];
    const refused = entries.find((entry) => entry.refusal);
    const where = refused && outbox.entries.includes(refused) ? "Open" : "Reload this page, open";
    const kept = durable ? "kept in this browser" : "kept while this tab stays open";
    let alarm = "";
    if (trouble) alarm = `Not saved: ${count(entries.length, "label")}, ${kept} to send later. ${explain(trouble)}`;
    else if (refused) alarm = `Not saved: ${refused.refusal}. ${where} the marked label below and answer again.`;
    find("#alarm").textContent = alarm;
    const saving = find("#saving");
    saving.textContent = alarm ? "Not saved" : "Saved";
    saving.classList.toggle("danger", Boolean(alarm));
    if (!alarm && entries.length) saving.textContent = "Saving";
  };
  outbox.addEventListener("change", show);
  addEventListener("beforeunload", (event) => outbox.entries.length && !outbox.durable && event.preventDefault());
  show();
}

/** @param {unknown} error */
function explain(error) {
  if (error instanceof ApiError && error.status === 401) return "Open your sign-in link again, in any tab.";
  return error instanceof Error ? error.message : String(error);
}

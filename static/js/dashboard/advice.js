// The target error, what it will take to reach it, and "Verify now".
import { call } from "../api.js";
import { el, fill, find, report } from "../dom.js";
import { count, duration } from "../format.js";
import { refill } from "./refill.js";
import { targetWords, unitOf } from "./words.js";

/** @import { Detail, Verification } from "./types.js" */

const NAMED_CLASSES = 8;
const CHANGES = { images: "images have", question: "question has", labels: "labels have" };
const input = find("#target", HTMLInputElement);
let shownTarget = "";

/**
 * @param {Detail} question
 * @param {number} [secondsPerLabel]
 */
export function showAdvice(question, secondsPerLabel) {
  showTarget(question);
  const [tone, title, text] = advice(question, secondsPerLabel);
  // A verdict on this very target outranks the curve's advice to seek one.
  find("#advice").hidden = question.verification?.state === "met" && question.verification.target === question.target;
  find("#advice").className = `notice ${tone}`;
  fill(find("#advice"), el("strong", {}, title), text);
  refill(find("#verification"), verification(question));
  find("#unmeasured").textContent = unmeasured(question);
}

/** @param {Detail} question */
function showTarget(question) {
  const scale = question.metric === "error_rate" ? 100 : 1;
  // Only a change is written, so that live updates leave typing alone.
  if (shownTarget !== `${question.id} ${question.target}`) {
    shownTarget = `${question.id} ${question.target}`;
    input.value = question.target ? String(Number((question.target * scale).toPrecision(12))) : "";
  }
  find("#target-unit").textContent = question.metric === "error_rate" ? "% wrong" : unitOf(question);
  find("#target-form").onsubmit = (event) => {
    event.preventDefault();
    call("PUT", `/progress/questions/${question.id}/target`, { target: Number(input.value) / scale }).catch(report);
  };
}

/**
 * @param {Detail} question
 * @param {number} [secondsPerLabel]
 * @returns {[tone: string, title: string, text: string]}
 */
function advice({ metric, target, forecast, source }, secondsPerLabel) {
  if (!target) return ["", "How good is good enough?", "Set a target to see how many more labels it will take."];
  switch (forecast?.outlook) {
    case "looks_met":
      return ["good", "The target looks met", "Verify before you stop: a curve that is watched can look good by luck."];
    case "close":
      return ["accent", "The target may be met", `It lies within the band, so it takes more ${source} images to tell.`];
    case "more_labels":
      return ["", ...moreLabels(forecast.fewest ?? 1, forecast.most, secondsPerLabel)];
    case "flattened":
      return [
        "warn",
        "The curve has flattened short of the target",
        `More labels are unlikely to reach it. Look for mistakes under Review${metric === "error_rate" ? ", or accept only the confident predictions" : ""}.`,
      ];
    case "unchecked":
      return ["warn", "Check the new images first", "Advice returns once every batch has audits of its own."];
    case "unclear":
      return [
        "",
        "Not there yet",
        "The target is too far off, or the curve too short, to say how many labels it will take.",
      ];
    default:
      return ["", "Too early to say", "Advice appears once the error has been measured."];
  }
}

/**
 * @param {number} fewest
 * @param {number | undefined} most
 * @param {number} [secondsPerLabel]
 * @returns {[title: string, text: string]}
 */
function moreLabels(fewest, most, secondsPerLabel) {
  const round = (/** @type {number} */ n) => Math.max(10, Number(n.toPrecision(2)) - (n < 100 ? n % 10 : 0));
  const span = (/** @type {(n: number) => string} */ say) => {
    if (!most) return `${say(round(fewest))} or more`;
    return round(fewest) < round(most) ? `${say(round(fewest))} to ${say(round(most))}` : say(round(most));
  };
  const time = secondsPerLabel
    ? `That is ${span((n) => duration(n * secondsPerLabel))} for one person at the recent pace, audits included.`
    : "The range narrows as audits come in.";
  return [`Labels still needed: roughly ${span(count)}`, time];
}

/** @param {Detail} question */
function verification(question) {
  const run = question.verification;
  const button = (/** @type {string} */ text, /** @type {string} */ method) =>
    el(
      "button",
      {
        type: "button",
        "data-key": `verify-${question.id}`,
        class: method === "POST" && question.forecast?.outlook === "looks_met" && run?.state !== "met" ? "primary" : "",
        onclick: () => call(method, `/progress/questions/${question.id}/verification`).catch(report),
      },
      text,
    );
  if (run?.state === "running") {
    return [
      el("h3", {}, `Verifying: ${count(run.images, "fresh audit")} so far`),
      el("progress", { value: Math.abs(run.evidence), max: 1, "aria-label": "Evidence for a verdict" }),
      el("p", { class: "hint" }, `${leaning(run)} Everyone is given only audit images until there is a verdict.`),
      el(
        "div",
        { class: "row" },
        el("a", { class: "button primary", href: "/label" }, "Label audits"),
        button("Stop", "DELETE"),
      ),
    ];
  }
  if (!question.target || !question.labels) return [];
  return [
    run && verdict(question, run),
    el("div", { class: "row" }, button(run ? "Verify again" : "Verify now", "POST")),
    el("p", { class: "hint" }, "Freezes the model and asks only for fresh audits, until they give a verdict."),
  ];
}

/** @param {Verification} run */
function leaning({ evidence }) {
  if (Math.abs(evidence) < 0.2) return "It could go either way.";
  return evidence > 0 ? "It leans towards met." : "It leans towards not met.";
}

/**
 * @param {Detail} question
 * @param {Verification} run
 */
function verdict(question, run) {
  const model = `After ${count(run.labels, "label")}, the model`;
  const target = targetWords(question, run.target);
  const audits = count(run.images, "fresh audit");
  const leftOut =
    run.state === "met" &&
    run.left_out &&
    ` It leaves out batch ${run.left_out.join(" and ")}, whose audit images had run out.`;
  const [tone, title, text] = {
    met: ["good", "Verified.", `${model} met the target of ${target}, going by ${audits}.`],
    not_met: ["warn", "Not met.", `${model} missed the target of ${target}, going by ${audits}.`],
    exhausted: ["", "No verdict.", `The audit images ran out after ${audits}.`],
    stopped: ["", "No verdict.", `The check was stopped after ${audits}.`],
    outdated: ["", "Out of date.", `The ${CHANGES[run.changed ?? "labels"]} changed since the last check.`],
    running: [],
  }[run.state];
  return el("p", { class: `notice ${tone}` }, el("strong", {}, title), " ", text, leftOut);
}

/** @param {Detail} question */
function unmeasured({ classes = [], error }) {
  const names = classes
    .filter((c) => !c.recall)
    .map((c) => c.name)
    .reverse();
  if (!error || !names.length) return "";
  const more = names.length > NAMED_CLASSES ? ` and ${count(names.length - NAMED_CLASSES)} more` : "";
  return `Too rare to have been measured, so the error says little about them: ${names.slice(0, NAMED_CLASSES).join(", ")}${more}.`;
}

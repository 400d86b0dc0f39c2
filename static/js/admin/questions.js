// The questions page: a card a question, and the settings that they share.

import { call, get } from "../api.js";
import { conditionInWords } from "../conditions.js";
import { el, fill, find, report, toast } from "../dom.js";
import { kindOf } from "../kinds/kinds.js";
import { liveClasses } from "../questions.js";
import { openClassDialog } from "./class-dialog.js";
import { button, onSubmit, openDialog } from "./forms.js";
import { editQuestionForm, newQuestionForm, removeButton } from "./question-form.js";
import { showWords } from "./words.js";

/** @import { Question } from "../questions.js" */

/**
 * @param {string} title
 * @param {(saved: () => unknown, cancel: () => void) => HTMLFormElement} form
 */
function openForm(title, form) {
  openDialog(title, (close) => [form(() => showQuestions().then(close), close)], "wide-dialog");
}

/**
 * @param {Question} question
 * @param {Question[]} questions
 * @returns {HTMLElement}
 */
function card(question, questions) {
  const kind = kindOf(question);
  const edit = () => openForm(question.name, (saved, cancel) => editQuestionForm(question, saved, cancel));
  const title = el(
    "div",
    { class: "row" },
    el("h2", {}, question.name),
    el("span", { class: "badge accent" }, kind.title),
    question.only_if && el("span", { class: "muted" }, conditionInWords(questions, question)),
    question.no_suggestions && el("span", { class: "badge" }, "No suggestions"),
  );
  const actions = el("div", { class: "row" }, removeButton(question, showQuestions), button("Edit", edit, "small"));
  const chips = liveClasses(question).map((option) =>
    button(option.name, () => openClassDialog(question, option, showQuestions), "small"),
  );
  return el(
    "section",
    { class: "card stack", "data-question": question.name },
    el("div", { class: "row spread" }, title, actions),
    el(
      "p",
      { class: "muted" },
      kind.summary(question),
      chips.length > 0 && ". Choose one to rename, describe or merge it.",
    ),
    chips.length > 0 && el("div", { class: "row chips" }, chips),
    question.instructions ? el("p", { class: "notice small" }, question.instructions) : null,
  );
}

async function showQuestions() {
  /** @type {{questions: Question[]}} */
  const { questions } = await get("/questions");
  const none = el(
    "div",
    { class: "card empty" },
    el("p", {}, "There are no questions yet. Labelling starts once there is one."),
    el("a", { class: "button", href: "/setup" }, "Start from your job"),
  );
  fill(find("#questions"), questions.length ? questions.map((question) => card(question, questions)) : none);
}

async function showSettings() {
  const form = find("#settings", HTMLFormElement);
  const instructions = find("textarea", HTMLTextAreaElement, form);
  const audits = find("[name=audit_share]", HTMLInputElement);
  const seconds = find("[name=second_opinion_share]", HTMLInputElement);
  /** @param {number | null} share */
  const percent = (share) => (share === null ? "" : String(Number((100 * share).toPrecision(12))));

  const settings = await get("/settings");
  instructions.value = settings.instructions;
  audits.value = percent(settings.audit_share);
  seconds.value = percent(settings.second_opinion_share);
  form.hidden = false;
  onSubmit(form, async () => {
    await call("PUT", "/settings", {
      instructions: instructions.value.trim(),
      audit_share: audits.value === "" ? null : audits.valueAsNumber / 100,
      second_opinion_share: Number(seconds.value) / 100,
    });
    toast("Saved.");
  });
}

find("#add").addEventListener("click", () => openForm("A new question", newQuestionForm));
Promise.all([showQuestions(), showSettings(), showWords()]).catch(report);

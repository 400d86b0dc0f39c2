// The set-up page: add questions, then start.

import { get } from "../api.js";
import { conditionInWords } from "../conditions.js";
import { el, fill, find, report } from "../dom.js";
import { count } from "../format.js";
import { kindOf } from "../kinds/kinds.js";
import { newQuestionForm, removeButton } from "./question-form.js";
import { showWords } from "./words.js";

/** @import { Question } from "../questions.js" */

async function showQuestions() {
  /** @type {[{questions: Question[]}, {images: number, embedded: number}]} */
  const [{ questions }, status] = await Promise.all([get("/questions"), get("/status")]);
  const rows = questions.map((question) =>
    el(
      "li",
      { class: "row" },
      el("strong", {}, question.name),
      el("span", { class: "muted" }, kindOf(question).summary(question)),
      question.only_if && el("span", { class: "muted" }, conditionInWords(questions, question)),
      removeButton(question, showQuestions),
    ),
  );
  fill(find("#added"), rows);
  find("#scan").textContent = `${count(status.embedded, "image")} ready so far. Add another question below, or:`;
  find("#ready").hidden = questions.length === 0;
  // The offer must be seen by whoever is about to start.
  if (questions.length > 0) find("#ready").after(find("#words"));
}

function showForm() {
  const form = newQuestionForm(async () => {
    showForm();
    await showQuestions();
    find("#start").focus();
  });
  fill(find("#new-question"), form);
}

showForm();
Promise.all([showQuestions(), showWords()]).catch(report);

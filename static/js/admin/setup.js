// The set-up page: pick a job, answer its few questions, then start.

import { get } from "../api.js";
import { conditionInWords } from "../conditions.js";
import { el, fill, find, report } from "../dom.js";
import { kindOf } from "../kinds/kinds.js";
import { radioCard } from "./forms.js";
import { jobForm, jobs } from "./jobs.js";
import { newQuestionForm, removeButton } from "./question-form.js";
import { showWords } from "./words.js";

/** @import { Question } from "../questions.js" */

const formCard = find("#new-question");

/** @param {HTMLFormElement} [form] */
function showForm(form) {
  fill(formCard, form);
  formCard.hidden = !form;
}

async function showQuestions() {
  /** @type {{questions: Question[]}} */
  const { questions } = await get("/questions");
  const rows = questions.map((question) =>
    el(
      "li",
      { class: "row" },
      el("strong", {}, question.name),
      el(
        "span",
        { class: "muted" },
        kindOf(question).summary(question),
        question.only_if && `. ${conditionInWords(questions, question)}`,
      ),
      removeButton(question, showQuestions),
    ),
  );
  fill(find("#added"), rows);
  find("#ready").hidden = questions.length === 0;
  find("#choosing").hidden = questions.length > 0;
  // Names tell nothing about where a point lies.
  find("#words-offer").hidden = questions.every((question) => kindOf(question).hasPoints);
}

async function added() {
  await showQuestions();
  showForm();
  showJobs();
  find("#start").focus();
}

function showJobs() {
  const cards = Object.entries(jobs).map(([name, job]) => {
    // What was typed survives a look at another job.
    /** @type {HTMLFormElement | undefined} */
    let form;
    return radioCard("job", name, job, () => {
      form ??= jobForm(job, added);
      showForm(form);
    });
  });
  const other = { title: "Something else", hint: "Any mix of classes, tags, sliders and landmarks" };
  fill(
    find("#jobs"),
    cards,
    radioCard("job", "other", other, () => showForm(newQuestionForm(added))),
  );
}

find("#another").addEventListener("click", () => {
  const cancel = () => {
    showForm();
    find("#another").focus();
  };
  showForm(newQuestionForm(added, cancel));
  find("[name=kind]").focus();
});
showJobs();
Promise.all([showQuestions(), showWords()]).catch(report);

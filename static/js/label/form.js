// The questions beside a single image: a control for each, one of which has the keys.

import { conditionInWords, ruledOut } from "../conditions.js";
import { el, fill, find } from "../dom.js";
import { kindOf } from "../kinds/kinds.js";
import { LandmarkEditor } from "./landmark-editor.js";
import { showProblem } from "./status.js";

/** @import {Control, Guess, Image, Question, Verdict, Work} from "./types.js" */
/** @import {Viewer} from "./viewer.js" */
/** @import {Workspace} from "./workspace.js" */

const origins = {
  sure: { tone: "accent", text: "suggested", title: "The model's answer. Enter accepts it." },
  unsure: {
    tone: "warn",
    text: "just a guess",
    title: "The model's answer, which it thinks is more likely wrong than right.",
  },
  named: {
    tone: "warn",
    text: "from the names, not measured",
    title: "The model has only read the names so far. Nobody has measured how often it is right.",
  },
  blind: {
    tone: "",
    text: "no suggestion",
    title: "This image checks the model or another label, so it comes without one.",
  },
};

/** @param {Guess | undefined} guess */
function sureness(guess) {
  if (guess?.from_names) return "named";
  return (guess?.confidence ?? 1) < 0.5 ? "unsure" : "sure";
}

/**
 * Says where the answer that a control starts with came from.
 * @param {HTMLElement} badge
 * @param {keyof typeof origins | false} origin
 */
function showOrigin(badge, origin) {
  const { tone = "", text = "", title = "" } = origin ? origins[origin] : {};
  Object.assign(badge, { className: `badge ${tone}`, textContent: text, title });
}

export class Form {
  /** @type {{question: Question, control: Control, section: HTMLElement, badge: HTMLElement, examples?: string}[]} */
  parts = [];
  #active = 0;
  #builtFor = "";
  /** Whether the answer as it stands is "unnameable": suggested, or saved before. */
  unnameable = false;
  /** @type {Image | undefined} */
  #image;

  /**
   * @param {Workspace} workspace
   * @param {Viewer} viewer
   * @param {(finished: boolean) => void} changed finished says that the change should save the label
   */
  constructor(workspace, viewer, changed) {
    this.workspace = workspace;
    this.viewer = viewer;
    this.changed = changed;
    workspace.addEventListener("change", () => this.#showExamples());
    viewer.addEventListener("change", () => {
      for (const { control } of this.parts) if (control instanceof LandmarkEditor) control.draw();
    });
  }

  get active() {
    return this.parts[this.#active];
  }

  /** The parts that the answers so far leave to be asked. The others stay in place, greyed out. */
  get asked() {
    return this.parts.filter(({ section }) => !section.inert);
  }

  /** The landmarks that pointing at the image edits: those with the keys, or else the first. */
  get landmarks() {
    const controls = [this.active, ...this.asked].map((part) => part?.control);
    return controls.find((control) => control instanceof LandmarkEditor);
  }

  /**
   * @param {Image} image
   * @param {Work} work
   */
  show(image, { draft: [draft] = [], saved, unfinished = [], suggestion, blind }) {
    this.#image = image;
    this.#build();
    const answers = new Map(Object.entries((draft ? draft.answers : saved) ?? {}));
    const guesses = new Map(Object.entries(suggestion?.guesses ?? {}));
    this.#setUnnameable(Boolean(draft ? draft.unnameable : answers.size === 0 && suggestion?.unnameable));
    for (const { question, control, badge } of this.parts) {
      const guess = guesses.get(question.name);
      const suggested = this.unnameable && kindOf(question).classNoun ? undefined : guess?.answer;
      const open = !draft && !answers.has(question.name);
      control.show(open ? suggested : answers.get(question.name), guess, image);
      showOrigin(badge, open && (blind ? "blind" : suggested !== undefined && sureness(guess)));
    }
    this.#showExamples();
    this.#applyConditions();
    const { asked } = this;
    const first = asked.find(({ question: { name } }) => !answers.has(name) || unfinished.includes(name)) ?? asked[0];
    this.#mark(first ? this.parts.indexOf(first) : 0);
    this.focus();
  }

  /** In a short panel, focusing a control alone would scroll its question and the suggestion out of sight. */
  focus() {
    this.active?.control.focus();
    this.active?.section.querySelector("h2")?.scrollIntoView({ block: "nearest" });
  }

  /**
   * The answers as they stand, complete or not.
   * @returns {Verdict}
   */
  get verdict() {
    if (this.unnameable) return { unnameable: true };
    const given = this.asked.flatMap(({ question, control: { answer } }) =>
      answer === undefined ? [] : [[question.name, answer]],
    );
    return { answers: Object.fromEntries(given) };
  }

  /** Reports whether the answers can be saved, and otherwise goes to the first that cannot. */
  check() {
    const index = this.unnameable
      ? -1
      : this.parts.findIndex(({ control, section }) => !section.inert && control.problem());
    const part = this.parts[index];
    if (!part) return true;
    // Enter also just moves on, from an answered question to an open one.
    if (index <= this.#active) showProblem(`${part.question.name}: ${part.control.problem()}`);
    part.control.seekProblem?.();
    this.#activate(index);
    return false;
  }

  #applyConditions() {
    const questions = this.parts.map(({ question }) => question);
    const answerTo = (/** @type {Question} */ question) => this.parts[questions.indexOf(question)]?.control.answer;
    for (const { question, section } of this.parts) section.inert = ruledOut(questions, question, answerTo);
  }

  /** @param {boolean} unnameable */
  #setUnnameable(unnameable) {
    this.unnameable = unnameable;
    find("#unnameable").ariaPressed = String(unnameable);
    find("#save-text").textContent = unnameable ? "Save as unnameable" : "Save";
  }

  /** @param {number} index */
  #activate(index) {
    this.#mark(index);
    this.active?.control.focus();
  }

  /** @param {number} index */
  #mark(index) {
    this.active?.section.classList.remove("active");
    this.#active = index;
    this.active?.section.classList.add("active");
  }

  #build() {
    const { questions } = this.workspace;
    const wanted = JSON.stringify(questions);
    if (wanted === this.#builtFor) return;
    this.#builtFor = wanted;
    find("#marks", SVGSVGElement).replaceChildren();
    this.parts = questions.map((question, index) => {
      const control = kindOf(question).control(
        question,
        (settled = false) => this.#edited(index, settled),
        this.viewer,
      );
      const badge = el("span", {});
      const condition = conditionInWords(questions, question);
      const section = el(
        "section",
        { class: `question ${question.kind}-question`, onfocusin: () => this.#mark(index) },
        el("h2", {}, question.name, badge, condition && el("span", { class: "condition" }, condition)),
        question.instructions && el("p", { class: "instructions" }, question.instructions),
        control.element,
      );
      return { question, control, section, badge };
    });
    fill(
      find("#questions"),
      this.parts.map(({ section }) => section),
    );
  }

  /**
   * Choosing a class moves on to the next question. It saves only where every question that is asked is one of classes,
   * so that with any other kind the last key is always Enter.
   * @param {number} index
   * @param {boolean} settled
   */
  #edited(index, settled) {
    this.#setUnnameable(false);
    this.parts[index]?.badge.replaceChildren();
    this.#applyConditions();
    const next = this.parts.findIndex(({ section }, at) => at > index && !section.inert);
    const last = next < 0;
    if (settled && !last) {
      this.#mark(next);
      this.focus();
    } else if (index !== this.#active) {
      this.#activate(index);
    }
    this.changed(settled && last && this.asked.every(({ question }) => kindOf(question).oneClass));
  }

  #showExamples() {
    for (const part of this.parts) {
      // An image is no example for itself: that would give away someone else's answer.
      const examples = (this.workspace.examples[part.question.id] ?? []).filter((e) => e.image.id !== this.#image?.id);
      const wanted = JSON.stringify(examples);
      if (wanted !== part.examples) part.control.showExamples(examples);
      part.examples = wanted;
    }
  }
}

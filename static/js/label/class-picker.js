// Answers a classes question: the answer so far, its examples, the model's runners-up and the list.

import { el, fill } from "../dom.js";
import { liveClass } from "../questions.js";
import { ClassList } from "./class-list.js";
import { exampleButton } from "./examples.js";
import { keyCap } from "./keys.js";

/** @import {Answer, ClassAnswer, Example, Guess, Question} from "./types.js" */

const runnersUp = 2;

export class ClassPicker {
  /** @type {ClassAnswer | null | undefined} */
  answer;
  /** @type {{id: number, chance: number}[]} */
  #ranked = [];
  /** @type {Example[]} */
  #examples = [];
  #examplesOf = 0;

  /**
   * @param {Question} question
   * @param {(settled: boolean) => void} changed settled tells a choice from a move of the highlight
   */
  constructor(question, changed) {
    this.question = question;
    this.changed = changed;
    this.classes = new ClassList(
      question,
      (id) => this.#choose({ id }, true),
      (id) => this.#browse(id),
    );
    this.chosen = el("p", { class: "prompt" });
    this.examples = el("div", { class: "examples" });
    this.others = el("div", { class: "runners-up" });
    const unsure = el("button", { class: "small", tabindex: -1, onclick: () => this.cantTell() }, "Can't tell");
    unsure.append(keyCap("cantTell"));
    const lead = el("div", { class: "lead" }, this.chosen, unsure);
    this.element = el("div", { class: "class-picker" }, lead, this.others, this.examples, this.classes.element);
  }

  /** @type {(answer: Answer | undefined, guess: Guess | undefined) => void} */
  show(answer, guess) {
    this.answer = /** @type {ClassAnswer | null | undefined} */ (answer);
    this.#ranked = guess?.ranked ?? [];
    this.classes.likely = this.#ranked.map(({ id }) => id);
    this.classes.reset();
    this.#render();
  }

  problem() {
    if (this.classes.searching) return "Choose a class from the search, or press Esc.";
    return this.answer === undefined ? "Choose a class." : "";
  }

  focus() {
    if (document.activeElement !== this.classes.search) this.classes.list.focus();
  }

  cantTell() {
    this.#choose(null, true);
  }

  /** @param {Example[]} examples */
  showExamples(examples) {
    this.#examples = examples;
    this.classes.showExamples(examples);
    this.#showExamplesOf(this.#examplesOf);
  }

  /** @type {(key: string, event: KeyboardEvent) => boolean} */
  press(key, event) {
    if (key !== "ArrowRight" && key !== "ArrowLeft") return this.classes.press(key, event);
    const at = this.#ranked.findIndex(({ id }) => id === this.answer?.id);
    const next = this.#ranked.at((at + (key === "ArrowRight" ? 1 : -1)) % this.#ranked.length);
    if (next) this.#choose({ id: next.id }, false);
    return true;
  }

  /** @param {number} id */
  #browse(id) {
    if (this.classes.searching) this.#showExamplesOf(id);
    else if (id) this.#choose({ id }, false);
    else this.#render();
  }

  /**
   * @param {ClassAnswer | null} answer
   * @param {boolean} settled
   */
  #choose(answer, settled) {
    this.answer = answer;
    this.#render();
    this.changed(settled);
  }

  #render() {
    const { question, answer } = this;
    const id = (answer && liveClass(question, answer.id)?.id) ?? 0;
    const chance = this.#ranked.find((guess) => guess.id === id)?.chance;
    const name =
      answer === undefined ? "Choose a class" : el("strong", {}, answer ? liveClass(question, id)?.name : "can't tell");
    fill(this.chosen, name, chance !== undefined && el("span", { class: "chance" }, percent(chance)));
    const others = this.#ranked.filter((guess) => guess.id !== id).slice(0, runnersUp);
    const buttons = others.map((guess) =>
      el(
        "button",
        { class: "small", tabindex: -1, onclick: () => this.#choose({ id: guess.id }, true) },
        el("span", { class: "name" }, liveClass(question, guess.id)?.name),
        el("span", { class: "chance" }, percent(guess.chance)),
      ),
    );
    fill(this.others, buttons, buttons.length > 0 && el("kbd", {}, "→"));
    this.classes.highlight(id);
    if (id !== this.#examplesOf) this.#showExamplesOf(id);
  }

  /** @param {number} id */
  #showExamplesOf(id) {
    this.#examplesOf = id;
    const name = liveClass(this.question, id)?.name ?? "";
    const examples = this.#examples.filter((example) => example.class === id);
    fill(
      this.examples,
      examples.map(({ image }) => exampleButton(image, name)),
    );
  }
}

/** @param {number} chance */
export function percent(chance) {
  return `${Math.min(99, Math.round(chance * 100))}%`;
}

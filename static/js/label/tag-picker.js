// Answers a tags question. Untouched and without a suggestion it holds no answer, which differs from "none apply".

import { el, fill } from "../dom.js";
import { liveClass } from "../questions.js";
import { ClassList } from "./class-list.js";
import { percent } from "./class-picker.js";
import { exampleButton } from "./examples.js";
import { keyCap } from "./keys.js";
import { classesIn } from "./words.js";

/** @import {Answer, ClassAnswer, Example, Guess, Question} from "./types.js" */

/** The model's chance of a tag is shown from here up. */
const notableChance = 0.05;

/**
 * @param {number[]} ids
 * @returns {ClassAnswer[]} in one order, so that equal answers look equal
 */
export function tagsIn(ids) {
  return [...new Set(ids)].sort((a, b) => a - b).map((id) => ({ id }));
}

/**
 * @param {Question} question
 * @param {ClassAnswer[]} answer
 */
export function describeTags(question, answer) {
  return [...new Set(answer.map(({ id }) => liveClass(question, id)?.name))].join(", ") || "without tags";
}

export class TagPicker {
  /** @type {ClassAnswer[] | null | undefined} */
  answer;
  /** @type {Map<number, number>} */
  #chances = new Map();
  /** @type {Example[]} */
  #examples = [];

  /**
   * @param {Question} question
   * @param {(settled: boolean) => void} changed
   */
  constructor(question, changed) {
    this.question = question;
    this.changed = changed;
    this.tags = new ClassList(
      question,
      (id) => this.#toggle(id),
      () => this.#showExamples(),
      ["tag", "tags"],
    );
    this.tags.decorate = (row, id) => this.#decorate(row, id);
    this.chosen = el("p", { class: "prompt" });
    this.examples = el("div", { class: "examples" });
    const button = { class: "small", tabindex: -1 };
    this.none = el("button", { ...button, onclick: () => this.#set([], true) }, "None apply", el("kbd", {}, "←"));
    this.unsure = el("button", { ...button, onclick: () => this.cantTell() }, "Can't tell", keyCap("cantTell"));
    this.element = el(
      "div",
      { class: "class-picker" },
      el("div", { class: "lead" }, this.chosen),
      el("div", { class: "runners-up" }, this.none, this.unsure),
      this.examples,
      this.tags.element,
    );
  }

  /** @type {(answer: Answer | undefined, guess: Guess | undefined) => void} */
  show(answer, guess) {
    const given = /** @type {ClassAnswer[] | null | undefined} */ (answer);
    this.answer = given && tagsIn(given.map(({ id }) => liveClass(this.question, id)?.id ?? id));
    this.#chances = new Map(guess?.ranked?.map(({ id, chance }) => [id, chance]));
    this.tags.likely = [...this.#chances.keys()];
    this.tags.reset();
    this.tags.highlight(0);
    this.#render();
  }

  problem() {
    if (this.tags.searching) return "Choose a tag from the search, or press Esc.";
    return this.answer === undefined ? "Tick the tags that apply, or press ← if none does." : "";
  }

  focus() {
    if (document.activeElement !== this.tags.search) this.tags.list.focus();
  }

  cantTell() {
    this.#set(null, true);
  }

  /** @param {Example[]} examples */
  showExamples(examples) {
    this.#examples = examples;
    this.tags.showExamples(examples);
    this.#showExamples();
  }

  /** @type {(key: string, event: KeyboardEvent) => boolean} */
  press(key, event) {
    if (key !== "ArrowLeft" && key !== "ArrowRight") return this.tags.press(key, event);
    if (event.repeat) return true;
    if (key === "ArrowLeft") this.#set([], true);
    else if (this.tags.highlighted > 0) this.#toggle(this.tags.highlighted);
    return true;
  }

  /** @param {number} id */
  #toggle(id) {
    const ids = classesIn(this.answer);
    this.tags.highlight(id);
    this.#set(tagsIn(ids.includes(id) ? ids.filter((other) => other !== id) : [...ids, id]), false);
  }

  /**
   * @param {ClassAnswer[] | null} answer
   * @param {boolean} settled nothing more is to be ticked
   */
  #set(answer, settled) {
    this.answer = answer;
    this.#render();
    this.changed(settled);
  }

  #render() {
    const { answer } = this;
    const words = answer ? describeTags(this.question, answer) : "can't tell";
    fill(this.chosen, answer === undefined ? "Tick all that apply" : el("strong", { title: words }, words));
    this.none.ariaPressed = String(answer?.length === 0);
    this.unsure.ariaPressed = String(answer === null);
    this.tags.redecorate();
    this.#showExamples();
  }

  /** @type {(row: HTMLElement, id: number) => void} */
  #decorate(row, id) {
    row.ariaChecked = String(classesIn(this.answer).includes(id));
    row.querySelector(".chance")?.remove();
    const chance = this.#chances.get(id) ?? 0;
    if (chance >= notableChance) row.querySelector(".name")?.after(el("span", { class: "chance" }, percent(chance)));
  }

  /** Shows those of the highlighted tag, or else of the first that is ticked. */
  #showExamples() {
    const id = this.tags.highlighted || classesIn(this.answer)[0];
    const name = liveClass(this.question, id)?.name ?? "";
    const examples = this.#examples.filter((example) => example.class === id);
    fill(
      this.examples,
      examples.map(({ image }) => exampleButton(image, name)),
    );
  }
}

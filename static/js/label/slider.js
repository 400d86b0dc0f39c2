// Answers a slider question, by dragging, stepping or typing. Untouched, it holds no value.

import { el, fill } from "../dom.js";
import { exampleButton } from "./examples.js";
import { clamp } from "./geometry.js";
import { arrow, keyCap } from "./keys.js";
import { amount } from "./words.js";

/** @import {Answer, Example, Guess, Question} from "./types.js" */

/** Half the width of a 90% interval, in standard deviations. */
const interval90 = 1.645;
const pointMilliseconds = 700;

export class Slider {
  /** @type {number | null | undefined} */
  answer;
  #pointAt = Number.NEGATIVE_INFINITY;

  /**
   * @param {Question} question
   * @param {() => void} changed
   */
  constructor(question, changed) {
    const { name, min = 0, max = 0, step, unit } = question;
    this.question = question;
    this.changed = changed;
    this.min = min;
    this.max = max;
    /** One press of an arrow key: the admin's step, or a round number near a hundredth of the range. */
    this.step = step || 10 ** Math.round(Math.log10((max - min) / 100));
    /** Dragged and suggested values are multiples of this. */
    this.grain = step || this.step / 10;

    /** @type {() => void} */
    const slide = () => this.#set(this.#snap(this.range.valueAsNumber));
    this.range = el("input", { type: "range", min, max, step: "any", "aria-label": name, oninput: slide });
    // A click on the thumb of an unset slider moves nothing, but is an answer.
    this.range.addEventListener("click", () => typeof this.answer !== "number" && slide());
    this.field = el("input", {
      class: "amount",
      tabindex: -1,
      inputmode: min < 0 ? "text" : "decimal",
      autocomplete: "off",
      "aria-label": `${name} as a number`,
      oninput: () => this.#read(),
    });
    this.field.addEventListener("focus", () => this.field.select());
    this.unsure = el("button", { class: "small", tabindex: -1, onclick: () => this.cantTell() }, "Can't tell");
    this.unsure.append(keyCap("cantTell"));
    this.likely = el("span", {});
    this.examples = el("div", { class: "examples along" });
    this.element = el(
      "div",
      { class: "slider" },
      el("div", { class: "lead" }, el("p", { class: "prompt" }, this.field, unit), this.unsure),
      this.range,
      el("p", { class: "scale" }, el("span", {}, min), this.likely, el("span", {}, max)),
      this.examples,
    );
  }

  /** @type {(answer: Answer | undefined, guess: Guess | undefined) => void} */
  show(answer, guess) {
    const guessed = typeof guess?.answer === "number" ? guess.answer : undefined;
    const value = /** @type {number | null | undefined} */ (answer);
    this.answer = guessed !== undefined && value === guessed ? this.#snap(guessed) : value;
    this.likely.textContent = "";
    if (guessed !== undefined && guess?.sd) {
      const [low = 0, high = 0] = [-1, 1].map((side) => this.#snap(guessed + side * interval90 * (guess.sd ?? 0)));
      this.likely.textContent = `likely ${Number(low.toPrecision(3))} to ${amount(this.question, high)}`;
    }
    if (document.activeElement === this.field) this.range.focus();
    this.#render();
  }

  problem() {
    if (this.answer !== undefined) return "";
    const typed = this.field.value.trim();
    if (this.#ambiguous(typed)) return `Write ${typed} as ${typed.replace(",", "")} or ${typed.replace(",", ".")}.`;
    return `Give a number from ${this.min} to ${this.max}.`;
  }

  focus() {
    if (document.activeElement !== this.field) this.range.focus();
  }

  cantTell() {
    this.#set(this.answer === null ? undefined : null);
  }

  /** @param {Example[]} examples */
  showExamples(examples) {
    this.examples.hidden = examples.length === 0;
    fill(
      this.examples,
      examples.map(({ image, value = 0 }) => exampleButton(image, amount(this.question, value), true)),
    );
  }

  /** @type {(key: string, event: KeyboardEvent) => boolean} */
  press(key, event) {
    if (/^\d$/.test(key) || (key === "-" && this.min < 0)) {
      // The digit lands in the field.
      this.field.focus();
      // The point of ".5" was taken for the key that flips frames.
      if (event.timeStamp - this.#pointAt < pointMilliseconds) this.field.value = "0.";
      return true;
    }
    if (key === "." || key === ",") this.#pointAt = event.timeStamp;
    const way = arrow(key);
    if (way) {
      const from = this.answer ?? (this.min + this.max) / 2;
      this.#set(this.#snap(from + (way.x - way.y) * this.step));
    } else if (key === "Home" || key === "End") this.#set(key === "Home" ? this.min : this.max);
    else if (key === "Escape" && document.activeElement === this.field) this.range.focus();
    else return false;
    event.preventDefault();
    return true;
  }

  /** @param {number} value */
  #snap(value) {
    const origin = this.question.step ? this.min : 0;
    const snapped = origin + Math.round((value - origin) / this.grain) * this.grain;
    const decimals = clamp(6 - Math.floor(Math.log10(this.grain)), 0, 100);
    return clamp(Number(snapped.toFixed(decimals)), this.min, this.max);
  }

  /**
   * Whether a comma could mark thousands as well as decimals, as in 1,250.
   * @param {string} typed
   */
  #ambiguous(typed) {
    const whole = Number(typed.replace(",", ""));
    return /^-?[1-9]\d{0,2},\d{3}$/.test(typed) && whole >= this.min && whole <= this.max;
  }

  #read() {
    const typed = this.field.value.trim();
    const value = typed && !this.#ambiguous(typed) ? Number(typed.replace(",", ".")) : Number.NaN;
    this.answer = value >= this.min && value <= this.max ? value : undefined;
    this.#render(typed);
    this.changed();
  }

  /** @param {number | null | undefined} answer */
  #set(answer) {
    this.answer = answer;
    this.#render();
    this.changed();
  }

  /** @param {string} [typed] left in the field as it is */
  #render(typed) {
    const { answer, range, field } = this;
    if (typed === undefined) field.value = String(answer ?? "");
    field.ariaInvalid = String(Boolean(typed) && answer === undefined);
    range.valueAsNumber = answer ?? (this.min + this.max) / 2;
    range.ariaValueText = typeof answer === "number" ? amount(this.question, answer, 6) : "no value";
    range.classList.toggle("unset", typeof answer !== "number");
    this.unsure.ariaPressed = String(answer === null);
  }
}

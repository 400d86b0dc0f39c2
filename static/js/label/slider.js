// Answers a slider question, by dragging, stepping or typing. Untouched, it holds no value.

import { el, fill } from "../dom.js";
import { exampleButton } from "./examples.js";
import { clamp } from "./geometry.js";
import { arrow, digitOf, keyCap } from "./keys.js";

/** @import {Answer, Example, Guess, Question} from "./types.js" */
/** @import {Viewer} from "./viewer.js" */

/** Half the width of a 90% interval, in standard deviations. */
const interval90 = 1.645;
/** A sign or a point that a digit follows this soon was the start of a number, and not a command. */
const prefixMilliseconds = 700;

/**
 * A slider's value with its unit, to three figures unless it is someone's own answer.
 * @param {Question} question
 * @param {number} value
 * @param {number} [figures]
 */
export function amount(question, value, figures = 3) {
  const rounded = Math.abs(value) >= 10 ** figures ? Math.round(value) : Number(value.toPrecision(figures));
  return `${rounded} ${question.unit ?? ""}`.trim();
}

export class Slider {
  /** @type {number | null | undefined} */
  answer;
  #prefix = { text: "", at: 0 };

  /**
   * @param {Question} question
   * @param {() => void} changed
   * @param {Viewer} viewer
   */
  constructor(question, changed, viewer) {
    this.viewer = viewer;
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
    const value = this.#number(typed);
    if (value >= this.min && value <= this.max) {
      const nearest = this.#snap(value);
      const other = this.#snap(nearest + Math.sign(value - nearest) * this.step);
      return `The step is ${this.step}: give ${Math.min(nearest, other)} or ${Math.max(nearest, other)}.`;
    }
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
    const inField = document.activeElement === this.field;
    const fresh = !inField || this.field.selectionStart === 0;
    // Where there is nothing to zoom out of, a minus is a sign even if the range has no negative numbers.
    const sign = key === "-" && fresh && (inField || this.min < 0 || this.viewer.zoom <= 1);
    const digit = key === "-" && fresh ? undefined : digitOf(key, event);
    const prefix = event.timeStamp - this.#prefix.at < prefixMilliseconds ? this.#prefix.text : "";
    this.#prefix = { text: "", at: event.timeStamp };
    if (sign || digit !== undefined) {
      this.field.focus();
      if (prefix && !sign) this.field.value = prefix;
      // The key lands in the field, unless the layout puts another character on it.
      if (!sign && digit !== key) this.#typeInstead(String(digit), event);
      return true;
    }
    // These keys also zoom out and flip frames.
    if (key === "-") this.#prefix.text = "-";
    if (key === "." || key === ",") this.#prefix.text = prefix === "-" ? "-0." : "0.";
    const way = arrow(key);
    if (way) {
      const from = this.answer ?? (this.min + this.max) / 2;
      this.#set(this.#snap(from + (way.x - way.y) * this.step));
    } else if (key === "Home" || key === "End") this.#set(key === "Home" ? this.min : this.max);
    else if (key === "Escape" && inField) this.range.focus();
    else return false;
    event.preventDefault();
    return true;
  }

  /** @type {(text: string, event: KeyboardEvent) => void} */
  #typeInstead(text, event) {
    const { field } = this;
    event.preventDefault();
    field.setRangeText(text, field.selectionStart ?? 0, field.selectionEnd ?? 0, "end");
    this.#read();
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

  /** @param {string} typed */
  #number(typed) {
    return typed && !this.#ambiguous(typed) ? Number(typed.replace(",", ".")) : Number.NaN;
  }

  #read() {
    const typed = this.field.value.trim();
    const value = this.#number(typed);
    const onStep = !this.question.step || value === this.max || value === this.#snap(value);
    this.answer = value >= this.min && value <= this.max && onStep ? value : undefined;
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

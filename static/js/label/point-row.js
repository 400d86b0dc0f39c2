// One landmark's row in the side panel: its name, its x and y sliders, and whether it is visible.

import { el } from "../dom.js";
import { pointColour } from "./marks.js";

/** @import {Image, Position} from "./types.js" */

export class PointRow {
  /**
   * @param {string} name
   * @param {number} index
   * @param {{select: () => void, move: (to: Position) => void, toggleHidden: () => void}} on
   */
  constructor(name, index, on) {
    /** @type {() => void} */
    const move = () => on.move({ x: this.x.valueAsNumber, y: this.y.valueAsNumber });
    /** @param {string} axis */
    const slider = (axis) =>
      el("input", { type: "range", step: "any", tabindex: -1, "aria-label": `${name} ${axis}`, oninput: move });
    this.x = slider("x");
    this.y = slider("y");
    // The focus also arrives, from nowhere, when the person comes back to the window.
    const focused = (/** @type {FocusEvent} */ { relatedTarget }) => relatedTarget && on.select();
    this.state = el("span", { class: "state" });
    const swatch = el("span", { class: "swatch" });
    swatch.style.background = pointColour(index);
    this.visibility = el(
      "button",
      { class: "quiet eye", tabindex: -1, "aria-label": `${name} is not visible`, onclick: on.toggleHidden },
      "⊘",
    );
    this.element = el(
      "li",
      { class: "point", tabindex: 0, onfocusin: focused, onpointerdown: on.select },
      swatch,
      el("span", { class: "name", title: name }, name),
      this.state,
      this.x,
      this.y,
      this.visibility,
    );
  }

  /**
   * @param {[number, number] | null | undefined} point
   * @param {Image} image
   * @param {boolean} selected
   * @param {boolean} doubtful
   */
  show(point, image, selected, doubtful) {
    this.x.max = String(image.width);
    this.y.max = String(image.height);
    this.x.valueAsNumber = point?.[0] ?? image.width / 2;
    this.y.valueAsNumber = point?.[1] ?? image.height / 2;
    const where = point ? point.map(Math.round).join(", ") : point === null ? "not visible" : "to place";
    this.state.textContent = doubtful ? `${where} ?` : where;
    this.visibility.ariaPressed = String(point === null);
    this.element.ariaCurrent = String(selected);
    this.element.classList.toggle("unset", !point);
    this.element.classList.toggle("doubtful", doubtful);
  }
}

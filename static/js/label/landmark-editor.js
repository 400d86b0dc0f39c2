// Places one question's named points: click, drag, nudge, slide, or mark as not visible.

import { el, fill } from "../dom.js";
import { isDoubtful } from "../format.js";
import { clamp, distance } from "./geometry.js";
import { arrow, digitOf, keyCap } from "./keys.js";
import { showLoupe } from "./loupe.js";
import { Marks } from "./marks.js";
import { PointRow } from "./point-row.js";

/** @import {Answer, Guess, Image, Points, Position, Question} from "./types.js" */
/** @import {Viewer} from "./viewer.js" */

/**
 * How much of a point's reach a click has for selecting it, by what happened last. Once a point has been
 * chosen, a click always places it. Once one has been placed, only a click on another's very dot selects that.
 */
const selectingReach = { shown: 1, chosen: 0, placed: 1 / 3 };

export class LandmarkEditor {
  /** @type {([number, number] | null | undefined)[]} null is not visible, and undefined not yet placed */
  #points = [];
  /** @type {Set<number>} */
  #doubtful = new Set();
  /** The point that a click places. */
  #selected = 0;
  /** The point that arrow keys move: after a click, the one just placed. */
  #nudged = 0;
  /** @type {Image | undefined} */
  #image;
  /** @type {Position | undefined} the pointer's place in the window */
  #pointer;
  #reach = 0;
  #magnifying = false;
  /** @type {keyof typeof selectingReach} */
  #last = "shown";
  #focusing = false;

  /**
   * @param {Question} question
   * @param {Viewer} viewer
   * @param {() => void} changed
   */
  constructor(question, viewer, changed) {
    this.names = question.points ?? [];
    this.viewer = viewer;
    this.changed = changed;
    this.marks = new Marks(viewer, question);
    this.rows = this.names.map(
      (name, index) =>
        new PointRow(name, index, {
          select: () => this.#focusing || this.#select(index),
          move: (to) => this.#place(index, to),
          toggleHidden: () => this.#toggleHidden(index),
        }),
    );
    this.hint = el("p", { class: "prompt" });
    const hide = el("button", { class: "small", tabindex: -1, onclick: () => this.cantTell() }, "Not visible");
    hide.append(keyCap("cantTell"));
    const rows = this.rows.map((row) => row.element);
    this.element = el("div", {}, el("div", { class: "lead" }, this.hint, hide), el("ul", { class: "points" }, rows));
  }

  /** @returns {Points} */
  get answer() {
    return Object.fromEntries(
      this.names.flatMap((name, i) => (this.#points[i] === undefined ? [] : [[name, this.#points[i]]])),
    );
  }

  /** The place in the window of the point being worked on. */
  get anchor() {
    const position = this.#position(this.#nudged);
    return position && this.viewer.toScreen(position);
  }

  /** @type {(answer: Answer | undefined, guess: Guess | undefined, image: Image) => void} */
  show(answer, guess, image) {
    const points = new Map(Object.entries(/** @type {Points} */ (answer ?? {})));
    const guessed = /** @type {Points} */ (guess?.answer ?? {});
    this.#image = image;
    this.#points = this.names.map((name) => (answer === null ? null : points.get(name)));
    this.#doubtful.clear();
    for (const [index, name] of this.names.entries()) {
      const asSuggested = String(points.get(name)) === String(guessed[name]);
      if (asSuggested && isDoubtful(guess?.points?.[name] ?? 1)) this.#doubtful.add(index);
    }
    const [firstDoubtful = 0] = this.#doubtful;
    this.#selected = this.#nudged = this.#nextUnplaced(0) ?? firstDoubtful;
    this.#magnifying = false;
    this.#last = "shown";
    this.#render();
  }

  problem() {
    const index = this.#nextUnplaced(0);
    return index === undefined ? "" : `Place ${this.names[index]}, or mark it as not visible.`;
  }

  seekProblem() {
    this.#select(this.#nextUnplaced(0) ?? 0);
  }

  focus() {
    this.#focusing = true;
    this.rows[this.#selected]?.element.focus();
    this.#focusing = false;
  }

  showExamples() {}

  cantTell() {
    this.#toggleHidden(this.#selected);
  }

  /** @type {(key: string, event: KeyboardEvent) => boolean} */
  press(key, event) {
    const step = arrow(key);
    const digit = digitOf(key, event);
    if (step) {
      const from = this.#position(this.#nudged);
      // One press moves one image pixel, or more where that could not be seen.
      const unit = Math.max(1, Math.floor(1 / this.viewer.scale));
      const to = from ? { x: from.x + step.x * unit, y: from.y + step.y * unit } : this.viewer.centre;
      this.#place(this.#nudged, to);
      this.viewer.reveal(to);
    } else if (digit && (Number(digit) || 10) <= this.names.length) {
      this.#select((Number(digit) || 10) - 1);
    } else if (key === "/") {
      const doubtful = [...this.#doubtful];
      this.#select(doubtful.find((index) => index > this.#selected) ?? doubtful[0] ?? this.#selected);
    } else return false;
    event.preventDefault();
    return true;
  }

  /** @type {import("./gestures.js").Tool["grab"]} */
  grab(at, reach) {
    const index = this.#near(at, reach);
    const origin = index === undefined ? undefined : this.#position(index);
    if (index === undefined || !origin) return undefined;
    // The point moves as far as the pointer does, so one taken by its rim does not jump.
    const start = this.viewer.toImage(at);
    return (to) => {
      const now = this.viewer.toImage(to);
      if (index !== this.#selected) this.#select(index);
      this.#place(index, { x: origin.x + now.x - start.x, y: origin.y + now.y - start.y });
    };
  }

  /** @type {import("./gestures.js").Tool["tap"]} */
  tap(at, reach) {
    const index = this.#selected;
    if (this.#target(at, reach) !== index) return this.#select(this.#target(at, reach));
    const position = this.viewer.toImage(at);
    const placed = this.#inside(position);
    if (distance(position, placed) * this.viewer.scale > reach) return;
    this.#selected = this.#points[index] === undefined ? (this.#nextUnplaced(index + 1) ?? index) : index;
    this.#place(index, placed);
    this.focus();
  }

  /** @type {import("./gestures.js").Tool["hover"]} */
  hover(at, reach) {
    this.#reach = reach;
    this.#pointer = at;
    this.#magnify();
  }

  /** Draws the points where the viewer now has them. */
  draw() {
    this.marks.draw(
      this.names.map((name, index) => ({
        name,
        position: this.#position(index),
        doubtful: this.#doubtful.has(index),
        selected: index === this.#nudged,
      })),
    );
    this.#magnify();
  }

  #magnify() {
    const onPoint = this.#magnifying ? this.#position(this.#nudged) : undefined;
    if (!this.#pointer) return showLoupe(this.viewer, onPoint, this.names[this.#nudged]);
    const target = this.#target(this.#pointer, this.#reach);
    showLoupe(this.viewer, this.viewer.toImage(this.#pointer), this.names[target]);
  }

  /** @param {number} index */
  #select(index) {
    this.#selected = this.#nudged = index;
    this.#last = "chosen";
    this.#magnifying = true;
    this.#pointer = undefined;
    // A slider or the button in the point's row keeps the focus.
    if (!this.rows[index]?.element.contains(document.activeElement)) this.focus();
    const position = this.#position(index);
    if (position) this.viewer.reveal(position);
    this.#render();
  }

  /**
   * @param {number} index
   * @param {Position} to
   */
  #place(index, to) {
    const { x, y } = this.#inside(to);
    this.#nudged = index;
    this.#magnifying = true;
    this.#pointer = undefined;
    this.#set(index, [Math.round(x * 100) / 100, Math.round(y * 100) / 100]);
  }

  /** @param {number} index */
  #toggleHidden(index) {
    const was = this.#points[index];
    this.#selected = this.#nudged = was === undefined ? (this.#nextUnplaced(index + 1) ?? index) : index;
    this.#set(index, was === null ? undefined : null);
    this.focus();
  }

  /**
   * @param {number} index
   * @param {[number, number] | null | undefined} point
   */
  #set(index, point) {
    this.#points[index] = point;
    this.#last = "placed";
    this.#doubtful.delete(index);
    this.#render();
    this.changed();
  }

  #render() {
    if (!this.#image) return;
    for (const [index, row] of this.rows.entries()) {
      row.show(this.#points[index], this.#image, index === this.#selected, this.#doubtful.has(index));
    }
    const next = el("strong", {}, this.names[this.#selected]);
    if (this.#points[this.#selected] === undefined) fill(this.hint, "Click", next);
    else if (this.#last === "chosen") fill(this.hint, "Click to move", next);
    else if (this.#doubtful.size) fill(this.hint, `${this.#doubtful.size} to check`, el("kbd", {}, "/"));
    else fill(this.hint, "Drag to adjust");
    this.draw();
  }

  /** @param {number} index */
  #position(index) {
    const point = this.#points[index];
    return point ? { x: point[0], y: point[1] } : undefined;
  }

  /** @param {Position} position */
  #inside({ x, y }) {
    return { x: clamp(x, 0, this.#image?.width ?? 0), y: clamp(y, 0, this.#image?.height ?? 0) };
  }

  /** @param {number} from the search wraps around */
  #nextUnplaced(from) {
    const order = this.names.map((_, offset) => (from + offset) % this.names.length);
    return order.find((index) => this.#points[index] === undefined);
  }

  /**
   * The point that a click concerns. One that has yet to be placed can go right beside another.
   * @param {Position} at
   * @param {number} reach
   */
  #target(at, reach) {
    const share = this.#points[this.#selected] === undefined ? 0 : selectingReach[this.#last];
    return share ? (this.#near(at, share * reach) ?? this.#selected) : this.#selected;
  }

  /**
   * The point nearest to a place in the window, if any is within reach.
   * @param {Position} at
   * @param {number} reach
   */
  #near(at, reach) {
    const gaps = this.names.map((_, index) => {
      const position = this.#position(index);
      return position ? distance(this.viewer.toScreen(position), at) : Number.POSITIVE_INFINITY;
    });
    const least = Math.min(...gaps);
    return least <= reach ? gaps.indexOf(least) : undefined;
  }
}

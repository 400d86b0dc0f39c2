// Draws one question's landmarks and skeleton over the image.

import { find } from "../dom.js";

/** @import {Position, Question} from "./types.js" */
/** @import {Viewer} from "./viewer.js" */

/**
 * A colour for each point, far in hue from its neighbours in the list. Names say the same without colour.
 * @param {number} index
 */
export function pointColour(index) {
  return `oklch(80% 0.19 ${(index * 137.5 + 200) % 360})`;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Node | string)} children
 */
function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

export class Marks {
  element = shape("g", {});

  /**
   * @param {Viewer} viewer
   * @param {Question} question
   */
  constructor(viewer, question) {
    this.viewer = viewer;
    this.question = question;
    find("#marks", SVGSVGElement).append(this.element);
  }

  /**
   * @param {{name: string, position: Position | undefined, doubtful: boolean, selected: boolean}[]} points
   */
  draw(points) {
    const places = points.map(({ position }) => position && this.viewer.toScreen(position));
    const bones = (this.question.skeleton ?? []).flatMap(([from, to]) => {
      const [a, b] = [places[from], places[to]];
      return a && b ? [shape("line", { x1: a.x, y1: a.y, x2: b.x, y2: b.y })] : [];
    });
    const marks = points.flatMap(({ name, doubtful, selected }, index) => {
      const at = places[index];
      if (!at) return [];
      const r = selected ? 10 : 7;
      const attributes = {
        class: `mark ${doubtful ? "doubtful" : ""} ${selected ? "selected" : ""}`,
        transform: `translate(${at.x} ${at.y})`,
        color: pointColour(index),
      };
      const rings = [shape("circle", { class: "halo", r }), shape("circle", { class: "ring", r })];
      const label = shape("text", { x: r + 4, y: -r }, selected ? name : "", doubtful ? " ?" : "");
      return [shape("g", attributes, ...rings, shape("circle", { class: "dot", r: 1.25 }), label)];
    });
    this.element.replaceChildren(...bones, ...marks);
  }
}

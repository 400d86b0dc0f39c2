// Turns mouse, pen and touch into zooming, panning and the actions of a tool.

import { distance } from "./geometry.js";

/** @import {Position} from "./types.js" */
/** @import {Viewer} from "./viewer.js" */

/**
 * What pointing at the image does. Positions are in the window.
 * @typedef {object} Tool
 * @property {(at: Position, reach: number) => ((to: Position) => void) | undefined} grab what a drag from here moves
 * @property {(at: Position, reach: number) => void} tap
 * @property {(at: Position | undefined, reach: number) => void} hover
 */

/** In screen pixels: how far a pointer may slip in a tap, and how near it must be to take hold of something. */
const mouse = { slip: 3, reach: 12 };
const finger = { slip: 8, reach: 24 };

/**
 * @param {Viewer} viewer
 * @param {() => Tool | undefined} tool
 */
export function handleGestures(viewer, tool) {
  const { element } = viewer;
  /** @type {Map<number, Position>} */
  const pointers = new Map();
  let start = { x: 0, y: 0 };
  let moved = false;
  /** @type {((to: Position) => void) | undefined} */
  let drag;

  /** @param {MouseEvent} event */
  const locate = (event) => {
    const box = element.getBoundingClientRect();
    return { x: event.clientX - box.left, y: event.clientY - box.top };
  };
  /** @param {PointerEvent} event */
  const tolerance = (event) => (event.pointerType === "touch" ? finger : mouse);

  element.addEventListener("pointerdown", (event) => {
    if (event.button > 1) return;
    element.setPointerCapture(event.pointerId);
    start = locate(event);
    pointers.set(event.pointerId, start);
    moved = pointers.size > 1 || event.button === 1;
    drag = moved ? undefined : tool()?.grab(start, tolerance(event).reach);
  });

  element.addEventListener("pointermove", (event) => {
    const at = locate(event);
    const from = pointers.get(event.pointerId);
    if (!from) return tool()?.hover(at, mouse.reach);
    moved ||= distance(at, start) > tolerance(event).slip;
    if (!moved) return;
    pointers.set(event.pointerId, at);
    const other = [...pointers.values()].find((position) => position !== at);
    if (other) viewer.zoomBy(distance(at, other) / Math.max(1, distance(from, other)), middle(from, other));
    if (drag) drag(at);
    else viewer.panBy((at.x - from.x) / pointers.size, (at.y - from.y) / pointers.size);
  });

  element.addEventListener("pointerup", (event) => {
    if (pointers.delete(event.pointerId) && !moved) tool()?.tap(start, tolerance(event).reach);
  });
  element.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
  element.addEventListener("pointerleave", () => tool()?.hover(undefined, 0));
  // Keeps the focus where answers are typed.
  element.addEventListener("mousedown", (event) => event.preventDefault());
  element.addEventListener("dblclick", (event) => {
    if (!tool()) viewer.zoomBy(viewer.zoom > 1 ? 1 / viewer.zoom : 3, locate(event));
  });
  element.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      // A trackpad's pinch arrives as small wheel steps with Ctrl.
      const steps = (event.deltaMode ? 30 * event.deltaY : event.deltaY) / (event.ctrlKey ? 100 : 400);
      viewer.zoomBy(Math.max(Math.exp(-steps), Math.min(1, 1 / viewer.zoom)), locate(event));
    },
    { passive: false },
  );
}

/**
 * @param {Position} a
 * @param {Position} b
 */
function middle(a, b) {
  return { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 };
}

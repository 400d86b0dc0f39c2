// Selecting tiles with the pointer and with the keyboard.
import { el } from "../dom.js";

/** @import { Selection } from "./selection.js" */

/** A pointer that has moved fewer pixels than this is still clicking. */
const DRAG_FROM = 8;

/**
 * @param {Event} event
 * @returns {number} the place of the tile that it happened on, or -1
 */
function indexOf({ target }) {
  const entry = target instanceof Element && target.closest(".selectable");
  return entry instanceof HTMLElement ? Number(entry.dataset.index) : -1;
}

/**
 * @param {HTMLElement} area holds the tiles
 * @param {() => Selection} current
 */
export function listenForSelection(area, current) {
  let dragged = false;
  area.addEventListener("pointerdown", (event) => {
    dragged = false;
    if (event.pointerType === "mouse" && event.button === 0) drag(event, current(), () => (dragged = true));
  });
  area.addEventListener("dragstart", (event) => event.preventDefault());
  // It comes before the tile's own listener, which opens the image.
  const onclick = (/** @type {MouseEvent} */ event) => {
    const byPointer = event.detail > 0;
    const taken = (dragged && byPointer) || click(event, current(), byPointer);
    if (!taken) return;
    event.preventDefault();
    event.stopPropagation();
  };
  area.addEventListener("click", onclick, true);
  area.addEventListener("keydown", (event) => press(event, current()));
  // Firefox presses a button when the space bar comes up, whatever happened when it went down.
  area.addEventListener("keyup", (event) => event.key === " " && onTile(event) && event.preventDefault());
}

/** @param {Event} event */
function onTile({ target }) {
  return target instanceof Element && target.closest(".tile") !== null;
}

/**
 * @param {MouseEvent} event
 * @param {Selection} selection
 * @param {boolean} byPointer
 * @returns {boolean} whether the click was used up
 */
function click(event, selection, byPointer) {
  const index = indexOf(event);
  if (index < 0) return false;
  const { box } = selection.entries[index];
  if (event.target === box) selection.set(index, box.checked, event.shiftKey);
  const selects = event.shiftKey || event.ctrlKey || event.metaKey || selection.size > 0;
  if (!byPointer || !onTile(event) || !selects) return false;
  selection.set(index, !box.checked, event.shiftKey);
  return true;
}

/**
 * Adds the tiles that a rectangle touches to the selection.
 * @param {PointerEvent} start
 * @param {Selection} selection
 * @param {() => void} began
 */
function drag(start, selection, began) {
  const before = selection.entries.map(({ box }) => box.checked);
  const band = el("div", { class: "selection-band" });
  const dragging = new AbortController();
  const move = (/** @type {PointerEvent} */ { pageX, pageY }) => {
    const width = Math.abs(pageX - start.pageX);
    const height = Math.abs(pageY - start.pageY);
    if (!band.isConnected && Math.max(width, height) < DRAG_FROM) return;
    began();
    document.body.append(band);
    band.style.left = `${Math.min(pageX, start.pageX)}px`;
    band.style.top = `${Math.min(pageY, start.pageY)}px`;
    band.style.width = `${width}px`;
    band.style.height = `${height}px`;
    const area = band.getBoundingClientRect();
    const touched = selection.entries.map(({ element }) => {
      const { left, right, top, bottom } = element.getBoundingClientRect();
      return left < area.right && right > area.left && top < area.bottom && bottom > area.top;
    });
    selection.setEach((_, index) => touched[index] || (before[index] ?? selection.all));
  };
  const end = () => {
    dragging.abort();
    band.remove();
  };
  addEventListener("pointermove", move, { signal: dragging.signal });
  for (const ending of ["pointerup", "pointercancel"]) addEventListener(ending, end, { signal: dragging.signal });
}

/**
 * @param {KeyboardEvent} event
 * @param {Selection} selection
 */
function press(event, selection) {
  const index = indexOf(event);
  if (index < 0 || event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.key === " " && onTile(event)) {
    event.preventDefault();
    selection.set(index, !selection.entries[index].box.checked, event.shiftKey);
    return;
  }
  const to = neighbour(selection, index, event.key);
  if (!selection.entries[to]) return;
  event.preventDefault();
  selection.entries[to].holder.querySelector("button")?.focus();
  if (!event.shiftKey) return;
  selection.set(index, true);
  selection.set(to, true, true);
}

/**
 * @param {Selection} selection
 * @param {number} index
 * @param {string} key
 * @returns {number} the place that an arrow key leads to, which may lie outside the list
 */
function neighbour({ entries }, index, key) {
  const left = (/** @type {number} */ at) => entries[at].element.getBoundingClientRect().left;
  const inColumn = (/** @type {number} */ step) => {
    let at = index + step;
    while (entries[at] && Math.abs(left(at) - left(index)) > 1) at += step;
    return at;
  };
  if (key === "ArrowLeft") return index - 1;
  if (key === "ArrowRight") return index + 1;
  if (key === "ArrowUp") return inColumn(-1);
  return key === "ArrowDown" ? inColumn(1) : -1;
}

// Cuts the subject out of a dropped photo, for a model that was taught on boxes.
import { el } from "../dom.js";

/** A shorter drag, in pixels of the screen, is taken for a click. */
const SHORTEST_DRAG = 8;

/**
 * Shows the photo, and asks for a box around its subject.
 * @param {File} file
 * @param {(cutOut: File) => void} done
 */
export function askForBox(file, done) {
  const photo = el("img", { src: URL.createObjectURL(file), alt: file.name, draggable: "false" });
  const outline = el("div", { class: "outline", hidden: true });
  const frame = el("div", { class: "try-box" }, photo, outline);
  const whole = el("button", { type: "button", onclick: () => done(file) }, "It is cut out already");
  photo.addEventListener("load", () => URL.revokeObjectURL(photo.src));
  // The server reads formats that a browser cannot show, such as TIFF.
  photo.addEventListener("error", () => frame.remove());

  /** @type {PointerEvent | null} */
  let start = null;
  frame.addEventListener("pointerdown", (event) => {
    start = event;
    frame.setPointerCapture(event.pointerId);
  });
  frame.addEventListener("pointermove", (event) => {
    if (!start) return;
    const { x, y, width, height } = between(start, event, photo);
    Object.assign(outline.style, { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` });
    outline.hidden = false;
  });
  frame.addEventListener("pointerup", async (event) => {
    const area = start && between(start, event, photo);
    start = null;
    outline.hidden = true;
    if (area && Math.min(area.width, area.height) >= SHORTEST_DRAG) done(await cutOut(photo, area, file.name));
  });
  return [el("p", {}, "The model was taught on boxes. Drag a box around one subject."), frame, el("p", {}, whole)];
}

/**
 * Returns the part of the shown photo that lies between two places of the pointer.
 * @param {PointerEvent} from
 * @param {PointerEvent} to
 * @param {HTMLImageElement} photo
 */
function between(from, to, photo) {
  const shown = photo.getBoundingClientRect();
  const left = Math.max(Math.min(from.clientX, to.clientX), shown.left);
  const top = Math.max(Math.min(from.clientY, to.clientY), shown.top);
  const right = Math.min(Math.max(from.clientX, to.clientX), shown.right);
  const bottom = Math.min(Math.max(from.clientY, to.clientY), shown.bottom);
  return new DOMRect(left - shown.left, top - shown.top, right - left, bottom - top);
}

/**
 * @param {HTMLImageElement} photo
 * @param {DOMRect} area as it is shown
 * @param {string} name
 */
async function cutOut(photo, area, name) {
  const scale = photo.naturalWidth / photo.getBoundingClientRect().width;
  const canvas = new OffscreenCanvas(Math.ceil(area.width * scale), Math.ceil(area.height * scale));
  canvas.getContext("2d")?.drawImage(photo, -Math.round(area.x * scale), -Math.round(area.y * scale));
  return new File([await canvas.convertToBlob()], name);
}

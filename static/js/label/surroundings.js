// Shows a box in its place: the picture that it is cut from lies around it, a little darker.

/** @import {Picture} from "./pictures.js" */
/** @import {Box} from "./types.js" */

/** The share of the window that a box takes at first, and the most that it is enlarged for that. */
const boxShare = 0.6;
const mostEnlarged = 6;

/** @type {WeakMap<Picture, ImageBitmap>} */
const wholes = new WeakMap();

/**
 * Fetches the picture that a box is cut from. Without it, the box can still be labelled.
 * @param {Picture} picture
 */
export async function loadSurroundings(picture) {
  const { box } = picture.image;
  if (!box || wholes.has(picture)) return;
  const response = await fetch(box.whole_url).catch(() => undefined);
  if (response?.ok) wholes.set(picture, await createImageBitmap(await response.blob()));
}

/**
 * Returns the screen pixels for each pixel of a box, such that some of its surroundings show.
 * @param {Box} box
 * @param {number} width of the window
 * @param {number} height
 */
export function fitBox(box, width, height) {
  const filling = Math.min(width / box.width, height / box.height);
  return Math.max(Math.min(filling * boxShare, mostEnlarged), fitWhole(box, width, height));
}

/**
 * Returns the scale at which all of the picture shows, with the box in the middle of the window.
 * @param {Box} box
 * @param {number} width of the window
 * @param {number} height
 */
export function fitWhole(box, width, height) {
  const across = Math.max(box.left, box.whole_width - box.left - box.width);
  const down = Math.max(box.top, box.whole_height - box.top - box.height);
  return Math.min(width / (box.width + 2 * across), height / (box.height + 2 * down));
}

/**
 * Draws all but the box's own pixels.
 * @param {CanvasRenderingContext2D} context
 * @param {Picture} picture
 * @param {{x: number, y: number, width: number, height: number}} place of the box on the canvas
 */
export function drawSurroundings(context, picture, { x, y, width, height }) {
  const { box } = picture.image;
  const whole = wholes.get(picture);
  if (!box || !whole) return;
  const across = width / box.width;
  const down = height / box.height;
  /** @type {[number, number, number, number]} */
  const area = [x - box.left * across, y - box.top * down, box.whole_width * across, box.whole_height * down];
  context.imageSmoothingEnabled = true;
  context.drawImage(whole, ...area);
  context.fillStyle = "rgb(0 0 0 / 30%)";
  context.fillRect(...area);
  // White within black shows on any picture.
  for (const [index, colour] of ["#000", "#fff"].entries()) {
    const margin = (3 - index) * devicePixelRatio;
    context.fillStyle = colour;
    context.fillRect(x - margin, y - margin, width + 2 * margin, height + 2 * margin);
  }
}

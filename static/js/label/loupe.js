// A magnified view around a landmark or the pointer. It stays in a corner, where no finger covers it.

import { find } from "../dom.js";

/** @import {Position} from "./types.js" */
/** @import {Viewer} from "./viewer.js" */

const magnification = 4;

/**
 * @param {Viewer} viewer
 * @param {Position | undefined} centre in the image; none hides the loupe
 * @param {string} [caption]
 */
export function showLoupe(viewer, centre, caption = "") {
  const loupe = find("#loupe");
  const { bitmap, picture } = viewer;
  loupe.hidden = !centre;
  if (!centre || !bitmap || !picture) return;
  viewer.sharpen();
  find("figcaption", HTMLElement, loupe).textContent = caption;

  const canvas = find("canvas", HTMLCanvasElement, loupe);
  const side = canvas.clientWidth;
  const at = viewer.toScreen(centre);
  if (at.y < 1.5 * side && at.x < 1.5 * side) loupe.classList.add("right");
  if (at.y < 1.5 * side && at.x > viewer.width - 1.5 * side) loupe.classList.remove("right");

  canvas.width = canvas.height = Math.round(side * devicePixelRatio);
  const scale = Math.max(2, viewer.scale * magnification) * devicePixelRatio;
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.translate(canvas.width / 2, canvas.height / 2);
  context.scale(scale, scale);
  context.drawImage(bitmap, -centre.x, -centre.y, picture.image.width, picture.image.height);
}

// Draws one image on a canvas, at any zoom. Positions are pixels of the full-size image, from its top left.

import { find, report } from "../dom.js";
import { clamp } from "./geometry.js";
import { decode, loadPicture } from "./pictures.js";
import { drawSurroundings, fitBox, fitWhole, loadSurroundings } from "./surroundings.js";

/** @import {Picture} from "./pictures.js" */
/** @import {Image, Position} from "./types.js" */

/** The most screen pixels that one image pixel may take, unless fitting the window takes more. */
const maxScale = 40;
/** Zoomed in this far, pixels are drawn as squares and not smoothed. */
const crispScale = 3;
/** Zooming to an area stops at this scale, but enlarges at least leastCloseUp times. */
const closeUpScale = 6;
const leastCloseUp = 1.5;

/** Sends "change" whenever what is shown, or where, has changed. */
export class Viewer extends EventTarget {
  /** @type {Picture | undefined} */
  picture;
  /** @type {ImageBitmap | undefined} */
  #full;
  /** @type {AbortController | undefined} */
  #fetchingFull;
  /** @type {HTMLVideoElement | undefined} a clip, drawn in place of its still */
  #moving;
  /** 1 fits the window. */
  zoom = 1;
  /** The image position in the middle of the window. */
  centre = { x: 0, y: 0 };
  width = 1;
  height = 1;

  /** @param {HTMLElement} element holds the canvas, and may be hidden without losing its size */
  constructor(element) {
    super();
    this.element = element;
    this.canvas = find("canvas", HTMLCanvasElement, element);
    this.context = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
    new ResizeObserver(() => this.#resize()).observe(element);
    // Browser zoom changes the pixel ratio.
    addEventListener("resize", () => this.#resize());
    this.#resize();
  }

  /**
   * Loads an image and scales it to the window, ready for `show`.
   * @param {Image} image
   */
  async prepare(image) {
    const picture = await loadPicture(image);
    await loadSurroundings(picture);
    const scale = this.#fit(image) * devicePixelRatio;
    const resizeWidth = Math.max(1, Math.round(image.width * scale));
    const resizeHeight = Math.max(1, Math.round(image.height * scale));
    if (picture.fitted?.width !== resizeWidth) {
      picture.fitted = await createImageBitmap(picture.bitmap, { resizeWidth, resizeHeight, resizeQuality: "high" });
    }
    return picture;
  }

  /**
   * @param {Picture} picture
   * @param {boolean} [keepView] keeps zoom and pan if the image has the size of the last one
   */
  show(picture, keepView = false) {
    const before = this.picture?.image;
    if (!keepView || before?.width !== picture.image.width || before.height !== picture.image.height) this.zoom = 1;
    if (picture !== this.picture) {
      this.#fetchingFull?.abort();
      this.#full?.close();
      this.#moving = undefined;
      this.#fetchingFull = this.#full = undefined;
    }
    this.picture = picture;
    this.canvas.ariaLabel = picture.image.file_name;
    this.#draw();
  }

  /** @param {HTMLVideoElement | undefined} video is drawn at its present frame; without one, the still returns */
  showMoving(video) {
    this.#moving = video;
    this.#draw();
  }

  /** Screen pixels for each image pixel. */
  get scale() {
    return this.picture ? this.#fit(this.picture.image) * this.zoom : 1;
  }

  /** The sharpest copy of the image that has arrived. */
  get bitmap() {
    return this.#full ?? this.picture?.bitmap;
  }

  /** Whether the pixels shown are the file's own. */
  get lossless() {
    return Boolean(this.#full || this.picture?.lossless);
  }

  /** @param {Position} position in the image */
  toScreen({ x, y }) {
    const { scale, centre } = this;
    return { x: (x - centre.x) * scale + this.width / 2, y: (y - centre.y) * scale + this.height / 2 };
  }

  /** @param {Position} position in the window */
  toImage({ x, y }) {
    const { scale, centre } = this;
    return { x: (x - this.width / 2) / scale + centre.x, y: (y - this.height / 2) / scale + centre.y };
  }

  /**
   * @param {number} factor
   * @param {Position} [anchor] the place in the window that stays still
   */
  zoomBy(factor, anchor = { x: this.width / 2, y: this.height / 2 }) {
    const fixed = this.toImage(anchor);
    const fit = this.scale / this.zoom;
    const box = this.picture?.image.box;
    const leastScale = box ? fitWhole(box, this.width, this.height) : 1;
    this.zoom = clamp(this.zoom * factor, Math.min(1, leastScale / fit), Math.max(4, maxScale / fit));
    const moved = this.toScreen(fixed);
    this.panBy(anchor.x - moved.x, anchor.y - moved.y);
  }

  /**
   * @param {number} dx in screen pixels
   * @param {number} dy
   */
  panBy(dx, dy) {
    this.centre = { x: this.centre.x - dx / this.scale, y: this.centre.y - dy / this.scale };
    this.#draw();
  }

  /**
   * Pans so that a position is in the window.
   * @param {Position} position
   */
  reveal(position) {
    const { x, y } = this.toScreen(position);
    if (x < 0 || y < 0 || x > this.width || y > this.height) this.panBy(this.width / 2 - x, this.height / 2 - y);
  }

  /**
   * Zooms in on an area, and leaves as much again around it.
   * @param {import("./types.js").Region} area
   */
  zoomTo({ left, top, width, height }) {
    const scale = Math.min(this.width / width, this.height / height) / 2;
    this.zoomBy(Math.max(Math.min(scale, closeUpScale) / this.scale, leastCloseUp / this.zoom));
    this.centre = { x: left + width / 2, y: top + height / 2 };
    this.#draw();
  }

  /** Fetches the full-size image, if it is not yet on its way. */
  sharpen() {
    if (!this.picture || this.lossless || this.#fetchingFull) return;
    this.#fetchingFull = new AbortController();
    const { signal } = this.#fetchingFull;
    decode(this.picture.image, "full", signal).then(
      (bitmap) => {
        if (signal.aborted) return bitmap.close();
        this.#full = bitmap;
        this.#draw();
      },
      (error) => signal.aborted || report(error),
    );
  }

  /** @param {Image} image */
  #fit(image) {
    if (image.box) return fitBox(image.box, this.width, this.height);
    return Math.min(this.width / image.width, this.height / image.height);
  }

  #resize() {
    const box = this.element.getBoundingClientRect();
    this.width = Math.max(1, box.width);
    this.height = Math.max(1, box.height);
    this.canvas.width = Math.round(this.width * devicePixelRatio);
    this.canvas.height = Math.round(this.height * devicePixelRatio);
    this.#draw();
  }

  #draw() {
    const { picture, context, canvas, scale, bitmap } = this;
    if (!picture || !bitmap) return;
    const { image, fitted } = picture;
    this.centre = {
      x: keepInside(this.centre.x, image.width, this.width / scale),
      y: keepInside(this.centre.y, image.height, this.height / scale),
    };
    const corner = this.toScreen({ x: 0, y: 0 });
    const [across, down] = [canvas.width / this.width, canvas.height / this.height];
    const [x, y] = [corner.x * across, corner.y * down];
    const [width, height] = [image.width * scale * across, image.height * scale * down];
    context.clearRect(0, 0, canvas.width, canvas.height);
    drawSurroundings(context, picture, { x, y, width, height });
    if (this.#moving) {
      context.drawImage(this.#moving, x, y, width, height);
    } else if (fitted && this.zoom === 1 && !this.#full && Math.abs(fitted.width - width) < 1) {
      context.drawImage(fitted, Math.round(x), Math.round(y));
    } else {
      context.imageSmoothingEnabled = !this.lossless || this.zoom === 1 || scale < crispScale;
      context.imageSmoothingQuality = "medium";
      context.drawImage(bitmap, x, y, width, height);
    }
    if (this.zoom > 1 || scale >= 1) this.sharpen();
    this.dispatchEvent(new Event("change"));
  }
}

/**
 * Keeps the window on the image along one axis, or centres an image that is smaller than the window.
 * @param {number} centre
 * @param {number} length of the image
 * @param {number} visible the length of the window, in image pixels
 */
function keepInside(centre, length, visible) {
  return visible >= length ? length / 2 : clamp(centre, visible / 2, length - visible / 2);
}

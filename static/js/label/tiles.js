// A screen of thumbnails, with a cursor and a selection that keys, clicks and taps change.

import { el, fill } from "../dom.js";
import { clamp } from "./geometry.js";
import { arrow } from "./keys.js";
import { closeUp, offerRegionControls, regionsChanged, regionsShown } from "./look-here.js";

/** @import {Image} from "./types.js" */

/** Thumbnails are not worth showing wider than this. */
const maxTileWidth = 360;
/** A close-up's share of its tile's height. */
const closeUpSide = 0.75;

export class Tiles {
  /** @type {HTMLElement[]} */
  #tiles = [];
  /** @type {Set<number>} */
  selected = new Set();
  cursor = 0;
  #columns = 1;
  #aspect = 1;
  #hasCloseUps = false;

  /**
   * @param {HTMLElement} element
   * @param {() => void} changed the cursor or the selection has
   * @param {(index: number) => void} hovered
   */
  constructor(element, changed, hovered) {
    this.element = element;
    this.changed = changed;
    this.hovered = hovered;
    new ResizeObserver(() => this.#layOut()).observe(this.element);
    regionsChanged.addEventListener("change", () => this.#layOut());
  }

  /** The tiles that a choice of class applies to. */
  get targets() {
    return this.selected.size ? [...this.selected] : [this.cursor];
  }

  /**
   * @param {Image[]} images
   * @param {HTMLImageElement[]} pictures their thumbnails
   */
  show(images, pictures) {
    this.#tiles = images.map((image, index) => {
      const attributes = { id: this.#tileID(index), class: "tile", role: "option" };
      const tile = el("div", attributes, pictures[index], closeUp(image), el("span", {}));
      tile.addEventListener("click", (event) => this.#click(index, event.shiftKey));
      tile.addEventListener("pointerenter", () => this.hovered(index));
      return tile;
    });
    const aspects = images.map(({ width, height }) => width / height || 1);
    this.#hasCloseUps = images.some((image) => image.novel_region?.close_up_url);
    if (this.#hasCloseUps) offerRegionControls();
    this.#aspect = aspects.sort((a, b) => a - b)[aspects.length >> 1] ?? 1;
    this.cursor = 0;
    fill(this.element, this.#tiles);
    this.#layOut();
    this.clearSelection();
  }

  /**
   * @param {number} index
   * @param {string} text what the tile is, if it is not of the screen's class
   */
  caption(index, text) {
    const caption = this.#tiles[index]?.lastElementChild;
    if (caption) caption.textContent = text;
    this.#tiles[index]?.classList.toggle("corrected", text !== "");
  }

  clearSelection() {
    this.selected.clear();
    this.#render();
  }

  /** @type {(key: string, event: KeyboardEvent) => boolean} */
  press(key, event) {
    const way = arrow(key);
    if (way) {
      const to = this.cursor + Math.sign(way.x) + Math.sign(way.y) * this.#columns;
      this.moveTo(to, event.shiftKey);
    } else if (key === "Space") {
      if (!event.repeat) this.#click(this.cursor, false);
    } else if (key === "Mod+a") {
      this.selected = new Set(this.#tiles.keys());
      this.#render();
    } else return false;
    event.preventDefault();
    return true;
  }

  /**
   * @param {number} index
   * @param {boolean} extend
   */
  #click(index, extend) {
    if (!extend && !this.selected.delete(index)) this.selected.add(index);
    this.moveTo(index, extend);
  }

  /**
   * @param {number} to
   * @param {boolean} [extend] selects every tile on the way
   */
  moveTo(to, extend = false) {
    const index = clamp(to, 0, this.#tiles.length - 1);
    for (let i = Math.min(index, this.cursor); extend && i <= Math.max(index, this.cursor); i++) this.selected.add(i);
    this.cursor = index;
    this.#render();
  }

  #render() {
    for (const [index, tile] of this.#tiles.entries()) {
      tile.ariaSelected = String(this.selected.has(index));
      tile.classList.toggle("cursor", index === this.cursor);
    }
    this.element.setAttribute("aria-activedescendant", this.#tileID(this.cursor));
    this.changed();
  }

  /** @param {number} index */
  #tileID(index) {
    return `${this.element.dataset.tile}-${index}`;
  }

  /** Takes the number of columns that makes the tiles largest with all of them in view. */
  #layOut() {
    const { clientWidth, clientHeight, style } = this.element;
    // A close-up is a square beside its frame, so that it hides nothing.
    const closeUps = this.#hasCloseUps && regionsShown();
    const aspect = this.#aspect + (closeUps ? closeUpSide : 0);
    const widest = (maxTileWidth * aspect) / this.#aspect;
    this.element.classList.toggle("with-close-ups", closeUps);
    style.setProperty("--frame-width", `${(100 * this.#aspect) / aspect}%`);
    const widths = this.#tiles.map((_, i) => {
      const rows = Math.ceil(this.#tiles.length / (i + 1));
      return Math.floor(Math.min(clientWidth / (i + 1), (clientHeight / rows) * aspect, widest));
    });
    const width = Math.max(1, ...widths);
    this.#columns = Math.max(1, widths.lastIndexOf(width) + 1);
    style.gridTemplateColumns = `repeat(${this.#columns}, ${width}px)`;
    style.gridAutoRows = `${Math.floor(width / aspect)}px`;
  }
}

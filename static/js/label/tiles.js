// A screen of thumbnails, with a cursor and a selection that keys, clicks and taps change.

import { el, fill, find } from "../dom.js";
import { clamp } from "./geometry.js";
import { arrow } from "./keys.js";

/** Thumbnails are not worth showing wider than this. */
const maxTileWidth = 360;

export class Tiles {
  element = find("#tiles");
  /** @type {HTMLElement[]} */
  #tiles = [];
  /** @type {Set<number>} */
  selected = new Set();
  cursor = 0;
  #columns = 1;
  #aspect = 1;

  /**
   * @param {() => void} changed the cursor or the selection has
   * @param {(index: number) => void} hovered
   */
  constructor(changed, hovered) {
    this.changed = changed;
    this.hovered = hovered;
    new ResizeObserver(() => this.#layOut()).observe(this.element);
  }

  /** The tiles that a choice of class applies to. */
  get targets() {
    return this.selected.size ? [...this.selected] : [this.cursor];
  }

  /** @param {HTMLImageElement[]} pictures */
  show(pictures) {
    this.#tiles = pictures.map((picture, index) => {
      const tile = el("div", { id: `tile-${index}`, class: "tile", role: "option" }, picture, el("span", {}));
      tile.addEventListener("click", (event) => this.#click(index, event.shiftKey));
      tile.addEventListener("pointerenter", () => this.hovered(index));
      return tile;
    });
    const aspects = pictures.map(({ naturalWidth, naturalHeight }) => naturalWidth / naturalHeight || 1);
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
      this.#moveTo(clamp(to, 0, this.#tiles.length - 1), event.shiftKey);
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
    this.#moveTo(index, extend);
  }

  /**
   * @param {number} index
   * @param {boolean} extend selects every tile on the way
   */
  #moveTo(index, extend) {
    for (let i = Math.min(index, this.cursor); extend && i <= Math.max(index, this.cursor); i++) this.selected.add(i);
    this.cursor = index;
    this.#render();
  }

  #render() {
    for (const [index, tile] of this.#tiles.entries()) {
      tile.ariaSelected = String(this.selected.has(index));
      tile.classList.toggle("cursor", index === this.cursor);
    }
    this.element.setAttribute("aria-activedescendant", `tile-${this.cursor}`);
    this.changed();
  }

  /** Takes the number of columns that makes the tiles largest with all of them in view. */
  #layOut() {
    const { clientWidth, clientHeight, style } = this.element;
    const widths = this.#tiles.map((_, i) => {
      const rows = Math.ceil(this.#tiles.length / (i + 1));
      return Math.floor(Math.min(clientWidth / (i + 1), (clientHeight / rows) * this.#aspect, maxTileWidth));
    });
    const width = Math.max(1, ...widths);
    this.#columns = Math.max(1, widths.lastIndexOf(width) + 1);
    style.gridTemplateColumns = `repeat(${this.#columns}, ${width}px)`;
    style.gridAutoRows = `${Math.floor(width / this.#aspect)}px`;
  }
}

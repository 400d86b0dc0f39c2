// The gallery's tiles, and which of them are selected.
import { get } from "../api.js";
import { el, fill, report } from "../dom.js";
import { imageName } from "../format.js";
import { tileEntry } from "./viewer.js";

/** @import { Question } from "../questions.js" */
/** @import { Item } from "./item.js" */
/** @typedef {{item: Item, element: HTMLElement, box: HTMLInputElement, holder: HTMLElement}} Entry */

/** So few ids always fit on one page of the gallery. */
const REDRAWN_AT_ONCE = 60;

export class Selection {
  /** @type {Entry[]} in the order shown */
  entries = [];
  /** @type {number | undefined} how many images match, while all of them are selected, loaded or not */
  #matching;
  /** Where a run starts. */
  #anchor = 0;
  /** Redraws take turns, so that an older one cannot end last. */
  #redrawn = Promise.resolve();

  /**
   * @param {Question[]} questions
   * @param {Question | undefined} question the one that is shown and answered
   * @param {() => void} changed
   */
  constructor(questions, question, changed) {
    this.questions = questions;
    this.question = question;
    this.changed = changed;
  }

  /**
   * @param {Item} item
   * @returns {HTMLElement} its list entry
   */
  add(item) {
    const name = `Select ${imageName(item.image)}`;
    const box = el("input", { type: "checkbox", "aria-label": name, checked: this.all });
    const holder = el("ul", {}, tileEntry(item, this.questions, this.question));
    const element = el("li", { class: "selectable", "data-index": this.entries.length }, el("label", {}, box), holder);
    this.entries.push({ item, element, box, holder });
    return element;
  }

  get all() {
    return this.#matching !== undefined;
  }

  /** Those that are loaded and selected. */
  get chosen() {
    return this.entries.filter(({ box }) => box.checked);
  }

  get size() {
    const { length } = this.chosen;
    return this.#matching === undefined ? length : Math.max(0, this.#matching - (this.entries.length - length));
  }

  /** How the API is told of it. */
  get request() {
    const ids = (/** @type {Entry[]} */ entries) => entries.map(({ item }) => item.image.id);
    if (!this.all) return { images: ids(this.chosen) };
    return { all: true, except: ids(this.entries.filter(({ box }) => !box.checked)) };
  }

  /**
   * @param {number} index
   * @param {boolean} selected
   * @param {boolean} [run] all from the last one that was set follow this one
   */
  set(index, selected, run = false) {
    const from = run ? this.#anchor : index;
    for (const { box } of this.entries.slice(Math.min(from, index), Math.max(from, index) + 1)) box.checked = selected;
    this.#anchor = index;
    this.changed();
  }

  /** @param {(entry: Entry, index: number) => boolean} selected */
  setEach(selected) {
    for (const [index, entry] of this.entries.entries()) entry.box.checked = selected(entry, index);
    this.changed();
  }

  /** @param {number} [matching] how many images match, to select those that are not loaded too */
  selectAll(matching) {
    this.#matching = matching;
    this.setEach(() => true);
  }

  clear() {
    this.#matching = undefined;
    this.setEach(() => false);
  }

  /**
   * Shows what has become of some images. They keep their places, so that nothing moves under the pointer.
   * @param {Entry[]} entries
   */
  redraw(entries) {
    this.#redrawn = this.#redrawn.then(() => this.#fetchAgain(entries)).catch(report);
  }

  /** @param {Entry[]} entries */
  async #fetchAgain(entries) {
    for (let from = 0; from < entries.length; from += REDRAWN_AT_ONCE) {
      const some = new Map(entries.slice(from, from + REDRAWN_AT_ONCE).map((entry) => [entry.item.image.id, entry]));
      /** @type {{items: Item[]}} */
      const { items } = await get("/gallery", { images: [...some.keys()].join() });
      for (const item of items) {
        const entry = some.get(item.image.id);
        if (!entry) continue;
        const focused = entry.holder.contains(document.activeElement);
        entry.item = item;
        fill(entry.holder, tileEntry(item, this.questions, this.question));
        if (focused) entry.holder.querySelector("button")?.focus();
      }
    }
  }
}

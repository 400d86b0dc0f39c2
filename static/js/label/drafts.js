// Undo and redo within the work on show, so that a stray click costs one key and not the last label.

/** @import {Work} from "./types.js" */

/** Changes this close together, such as those of one drag, are one step. */
const pauseMilliseconds = 400;

export class Drafts {
  /** @type {Work["draft"][]} */
  #earlier = [];
  /** @type {Work["draft"][]} */
  #later = [];
  #changedAt = Number.NEGATIVE_INFINITY;

  /** @param {Work} work */
  constructor(work) {
    this.work = work;
  }

  /** @param {Work["draft"]} draft */
  keep(draft) {
    if (performance.now() - this.#changedAt > pauseMilliseconds) this.#earlier.push(this.work.draft);
    this.#changedAt = performance.now();
    this.#later = [];
    this.work.draft = structuredClone(draft);
  }

  /** Reports whether there was a change to take back. */
  undo() {
    return this.#move(this.#earlier, this.#later);
  }

  /** Reports whether there was a change to bring back. */
  redo() {
    return this.#move(this.#later, this.#earlier);
  }

  /** @type {(from: Work["draft"][], to: Work["draft"][]) => boolean} */
  #move(from, to) {
    if (from.length === 0) return false;
    to.push(this.work.draft);
    this.work.draft = from.pop();
    this.#changedAt = Number.NEGATIVE_INFINITY;
    return true;
  }
}

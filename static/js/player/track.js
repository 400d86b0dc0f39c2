// Keeps the model's answers for the frames near the one on show, and the marks of the whole film.

import { get } from "../api.js";

/** @import {Row, Run, Video} from "./types.js" */

const busyMilliseconds = 700;
const idleMilliseconds = 5000;
/** Doubtful frames this close together are one stretch. */
const stretchGap = 10;

/** Sends "change" when it has news. */
export class Track extends EventTarget {
  /** @type {Run[]} */
  runs = [];
  working = true;
  outdated = false;
  trouble = "";

  /** @type {Map<number, {rows: Map<number, Row>, fresh: boolean}>} */
  #parts = new Map();
  #part = 0;
  #refit = true;
  #wake = () => {};

  /**
   * @param {Video} video
   * @param {number} frame
   */
  constructor(video, frame) {
    super();
    this.video = video;
    this.moveTo(frame);
    this.#follow();
  }

  /** @param {number} frame */
  row(frame) {
    return this.#parts.get(Math.floor(frame / this.video.part_frames))?.rows.get(frame);
  }

  /** @param {number} frame */
  moveTo(frame) {
    const part = Math.floor(frame / this.video.part_frames);
    if (part === this.#part) return;
    this.#part = part;
    for (const other of this.#parts.keys()) if (Math.abs(other - part) > 2) this.#parts.delete(other);
    this.#wake();
  }

  refit() {
    this.#refit = true;
    this.#wake();
  }

  /** @returns {number[]} a frame to look at in each stretch of doubt and jumps: the middle of its longest run */
  get doubts() {
    /** @type {Run[][]} */
    const stretches = [];
    for (const run of this.runs.filter(({ mark }) => mark === "doubt" || mark === "jump")) {
      const last = stretches.at(-1);
      if (last && run.first - (last.at(-1)?.last ?? 0) <= stretchGap) last.push(run);
      else stretches.push([run]);
    }
    return stretches.map((runs) => {
      const longest = runs.reduce((a, b) => (b.last - b.first > a.last - a.first ? b : a));
      return Math.floor((longest.first + longest.last) / 2);
    });
  }

  async #follow() {
    for (;;) {
      const woken = new Promise((resolve) => (this.#wake = () => resolve(undefined)));
      const part = this.#part;
      try {
        await this.#load(part, false);
        const hasNext = (part + 1) * this.video.part_frames < this.video.frames;
        if (hasNext && !this.#parts.get(part + 1)?.fresh) await this.#load(part + 1, true);
      } catch (error) {
        this.trouble = error instanceof Error ? error.message : String(error);
      }
      this.dispatchEvent(new Event("change"));
      const pause = this.working && !this.trouble ? busyMilliseconds : idleMilliseconds;
      await Promise.race([woken, new Promise((resolve) => setTimeout(resolve, pause))]);
    }
  }

  /** @type {(part: number, ahead: boolean) => Promise<void>} */
  async #load(part, ahead) {
    const refit = this.#refit;
    const reply = await get(`/videos/${this.video.id}/track`, { frame: part * this.video.part_frames, ahead, refit });
    if (refit) {
      this.#refit = false;
      for (const known of this.#parts.values()) known.fresh = false;
    }
    const rows = new Map(reply.frames.map((/** @type {Row} */ row) => [row.frame, row]));
    this.#parts.set(part, { rows, fresh: reply.fresh });
    this.runs = reply.runs;
    this.working = reply.working;
    this.outdated = reply.outdated;
    this.trouble = reply.trouble ?? "";
  }
}

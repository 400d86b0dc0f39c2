// Joins the film, its track and the controls.

import { post } from "../api.js";
import { el, fill, find, report, toast } from "../dom.js";
import { count, percent } from "../format.js";
import { howSure, inWords } from "../gallery/item.js";
import { kindOf } from "../kinds/kinds.js";
import { handOver } from "../label/hand-over.js";
import { drawFrame, drawTimeline } from "./draw.js";
import { Film } from "./film.js";
import { Track } from "./track.js";

/** @import {Question} from "../questions.js" */
/** @import {Video} from "./types.js" */

/** @type {Record<string, string>} */
const keys = {
  " ": "play",
  ",": "before",
  ArrowLeft: "before",
  ".": "after",
  ArrowRight: "after",
  n: "nextDoubt",
  p: "previousDoubt",
  Enter: "correct",
};

export class Player {
  #position = find("#position", HTMLInputElement);
  #number = find("#frame", HTMLInputElement);

  /**
   * @param {Video} video
   * @param {Question[]} questions
   * @param {number} frame
   */
  constructor(video, questions, frame) {
    this.video = video;
    this.questions = questions;
    this.film = new Film(video);
    this.film.setSpeed(1);
    this.film.goTo(frame);
    this.track = new Track(video, this.film.wanted);
    this.film.addEventListener("frame", () => this.#draw());
    this.film.addEventListener("state", () => (find("#play-state").textContent = this.film.playing ? "Pause" : "Play"));
    this.track.addEventListener("change", () => {
      this.#showWork();
      // While playing, only the video's own callback knows which frame it holds.
      if (!this.film.playing) this.#draw();
    });
    new ResizeObserver(() => this.#draw()).observe(find("#screen"));
    for (const input of [this.#position, this.#number]) input.max = String(video.frames - 1);
    this.#position.addEventListener("input", () => this.film.goTo(this.#position.valueAsNumber));
    this.#number.addEventListener("change", () => this.film.goTo(this.#number.valueAsNumber || 0));
    const speed = find("#speed", HTMLSelectElement);
    speed.addEventListener("change", () => this.film.setSpeed(Number(speed.value)));
    find("#refit").addEventListener("click", () => this.track.refit());
    this.#listen();
  }

  #listen() {
    /** @type {Record<string, (steps: number) => unknown>} */
    const commands = {
      play: () => this.film.toggle(),
      before: (steps) => this.film.goTo(this.film.wanted - steps),
      after: (steps) => this.film.goTo(this.film.wanted + steps),
      nextDoubt: () => this.#goToDoubt(this.track.doubts.find((frame) => frame > this.film.wanted)),
      previousDoubt: () => this.#goToDoubt(this.track.doubts.findLast((frame) => frame < this.film.wanted)),
      correct: () => this.#correct().catch(report),
    };
    for (const button of document.querySelectorAll("button[data-command]")) {
      button.addEventListener("click", (event) => {
        // A clicked button that kept the focus would take the next Enter for itself.
        if (event instanceof MouseEvent && event.detail > 0 && button instanceof HTMLElement) button.blur();
        commands[button.getAttribute("data-command") ?? ""]?.(1);
      });
    }
    document.addEventListener("keydown", (event) => {
      const target = /** @type {Element} */ (event.target);
      const pressed = target.matches("button, a") && (event.key === " " || event.key === "Enter");
      if (pressed || target.matches("select, #frame") || event.ctrlKey || event.metaKey || event.altKey) return;
      const name =
        keys[event.key] ?? keys[event.key.toLowerCase()] ?? keys[event.code.replace("Key", "").toLowerCase()];
      if (!name) return;
      event.preventDefault();
      if (!event.repeat || name === "before" || name === "after") commands[name]?.(event.shiftKey ? 10 : 1);
    });
  }

  /** @param {number | undefined} frame */
  #goToDoubt(frame) {
    if (frame !== undefined) this.film.goTo(frame);
    else toast(this.track.working ? "No more doubt that way so far." : "No more doubt that way.");
  }

  async #correct() {
    const frame = this.film.picture?.frame;
    if (frame === undefined) return;
    this.film.goTo(frame);
    const image = await post(`/videos/${this.video.id}/frames`, { frame });
    handOver(image.id, location.href, image.clip_url ? undefined : this.track.row(frame)?.prediction);
  }

  #draw() {
    if (!this.film.picture) return;
    const { frame, source } = this.film.picture;
    const row = this.track.row(frame);
    const withPoints = this.questions.filter((question) => kindOf(question).hasPoints);
    this.track.moveTo(frame);
    drawFrame(this.video, source, withPoints, row);
    drawTimeline(this.video, this.track.runs, frame);
    const lines = this.questions.map((question) => {
      const labelled = inWords(question, row?.label);
      const words = labelled || inWords(question, row?.prediction);
      return (
        words &&
        el("span", {}, `${question.name}: ${words} (${labelled ? "labelled" : howSure(question, row?.prediction)})`)
      );
    });
    fill(find("#answers"), lines.filter(Boolean));
    this.#position.valueAsNumber = this.film.wanted;
    if (document.activeElement !== this.#number) this.#number.valueAsNumber = frame;
    find("#time").textContent = row ? `${row.time_s.toFixed(3)} s` : "";
    find("#player").dataset.frame = String(frame);
    if (!this.film.playing) this.#remember(frame);
  }

  /** @param {number} frame */
  #remember(frame) {
    const search = `?video=${this.video.id}&frame=${frame}`;
    if (frame === this.film.wanted && location.search !== search) history.replaceState(null, "", search);
  }

  #showWork() {
    const { runs, working, trouble, outdated, doubts } = this.track;
    const done = runs.reduce((sum, { first, last }) => sum + last - first + 1, 0) / this.video.frames;
    let text = `${count(doubts.length, "doubtful place")}.`;
    if (working) text = done < 1 ? `Predicting: ${percent(done)} done.` : "Predicting again with the new labels.";
    find("#work").textContent = trouble || text;
    find("#refit").hidden = !outdated;
    find("#player").dataset.working = String(working);
  }
}

// Labels one image, and with it, if the person asks, the rest of its event.

import { find } from "../dom.js";
import { kindOf } from "../kinds/kinds.js";
import { EventScreen } from "./event-screen.js";
import { Form } from "./form.js";
import { Frames } from "./frames.js";
import { showProblem } from "./status.js";

/** @import {Commands} from "./keys.js" */
/** @import {Source} from "./source.js" */
/** @import {Image, Label, Verdict, Work} from "./types.js" */

/**
 * What the editor needs of the session.
 * @typedef {object} Host
 * @property {() => void} edited
 * @property {(verdict?: Verdict) => void} save
 * @property {() => void} skip
 * @property {(image: Image) => boolean} answered whether the person has saved a label for it
 */

export class SingleEditor {
  /** @type {Work | undefined} */
  #work;
  /** Stays on from one image to the next. */
  #wholeEvents = false;
  /** @type {Verdict | undefined} the answer for the whole event, while the form is taking one for some of its frames */
  #setAside;
  #example = 0;

  /**
   * @param {Source} source
   * @param {Host} host
   */
  constructor(source, host) {
    this.source = source;
    this.host = host;
    this.frames = new Frames(source.viewer);
    this.event = new EventScreen(source.workspace, () => this.#followSelection());
    this.form = new Form(source.workspace, source.viewer, (finished) => {
      if (finished) return host.save(this.form.verdict);
      if (this.frames.away && !this.event.enlarged) this.frames.goHome();
      host.edited();
    });
    find("#questions").addEventListener("peek", (event) => {
      const { image, caption } = /** @type {CustomEvent} */ (event).detail;
      if (this.event.covering) this.event.enlarge(true);
      this.frames.peek(image, caption, "example");
    });
  }

  /** @returns {Commands} */
  get commands() {
    const { event, host } = this;
    const flip = (/** @type {number} */ by) =>
      event.shown ? event.tiles.moveTo(event.tiles.cursor + by) : this.frames.flip(by);
    const enlarge = () => this.#enlarge();
    return {
      unnameable: () => host.save({ unnameable: true }),
      cantTell: () => this.form.active?.control.cantTell(),
      frameBefore: () => flip(-1),
      frameAfter: () => flip(1),
      examples: () => this.#nextExample(),
      event: () => this.#toggleEvents(),
      ...(event.shown && { leaveOut: () => (event.selecting ? this.#except(null) : host.skip()) }),
      ...(event.covering && { zoomIn: enlarge, lookHere: enlarge }),
    };
  }

  /** What pointing at the image does. */
  get tool() {
    return this.frames.away ? undefined : this.form.landmarks;
  }

  /** @param {Work} work */
  open(work) {
    const picture = this.source.pictures.get(work);
    if (!picture) return;
    this.#work = work;
    this.#setAside = undefined;
    // It may have been shown since as a neighbour, which has no novel region.
    picture.image = work.images[0];
    this.frames.open(picture, work.sequence);
    this.form.show(picture.image, work);
    this.event.load(this.#eventFrames(work), work.images[0], work.draft?.slice(1) ?? []);
    // Exceptions that outlive a reload bring their event back.
    if (work.leases.length && (work.draft?.length ?? 0) > 1) this.#wholeEvents = true;
    this.#showEvent();
  }

  get draft() {
    return [this.#setAside ?? this.form.verdict, ...(this.event.shown ? this.event.exceptions : [])];
  }

  /**
   * The labels to save. There are none if an answer is missing, or if it was only for some frames of an event.
   * @param {Verdict} [verdict] in place of the form's
   * @returns {Label[] | undefined}
   */
  labels(verdict = this.form.verdict) {
    const { event, form } = this;
    const [image] = this.#work?.images ?? [];
    if (!image || !(verdict.unnameable || form.check())) return undefined;
    if (event.selecting) return void this.#except(verdict);
    if (event.enlarged)
      return void showProblem("Press Esc to see the whole event first, or Space to select this frame.");
    return event.shown ? event.labels(verdict) : [{ image, verdict }];
  }

  /** @type {(key: string, event: KeyboardEvent) => boolean} */
  press(key, event) {
    // The arrow keys stay with the answers.
    if (this.event.shown && key === "Space") return this.event.tiles.press(key, event);
    return Boolean(this.form.active?.control.press(key, event));
  }

  focus() {
    this.form.focus();
  }

  /** Returns to the whole of what is being labelled, and reports whether there was anything to return from. */
  back() {
    const { viewer } = this.source;
    if (this.event.enlarged) this.#showAllFrames();
    else if (this.frames.away) this.frames.goHome();
    else if (this.event.selecting) this.event.tiles.clearSelection();
    else if (viewer.zoom !== 1) viewer.zoomBy(1 / viewer.zoom);
    else return false;
    return true;
  }

  /**
   * The frames that could be labelled together, the work's own among them.
   * @param {Work} work
   */
  #eventFrames({ images, leases, blind, sequence, draft }) {
    const shareable = this.form.parts.some(({ question }) => !kindOf(question).hasPoints);
    if (!shareable || !leases.length || blind || !sequence) return images;
    // The list was fetched ahead of the last answer. A draft's exceptions go by place, so it then stays as it is.
    if (!draft) {
      const open = (/** @type {Image} */ frame) => !this.host.answered(frame);
      sequence.burst_before = sequence.burst.slice(0, sequence.burst_before).filter(open).length;
      sequence.burst = sequence.burst.filter(open);
    }
    return sequence.burst.toSpliced(sequence.burst_before, 0, ...images);
  }

  #toggleEvents() {
    this.#wholeEvents = !this.#wholeEvents;
    this.#showAllFrames();
    this.#showEvent();
    if (this.#work?.draft) this.host.edited();
  }

  #showEvent() {
    const size = this.event.frames.length;
    const reopened = !this.#work?.leases.length;
    const button = find("[data-command=event]", HTMLButtonElement);
    button.hidden = size === 1 || reopened;
    button.ariaPressed = String(this.#wholeEvents);
    find("#event-size").textContent = `of ${size}`;
    this.event.show(size > 1 && (this.#wholeEvents || reopened));
  }

  /** Lends the form to a selection while there is one, and has an enlarged frame follow the cursor. */
  #followSelection() {
    const { event, form } = this;
    const work = this.#work;
    if (work && event.selecting !== Boolean(this.#setAside)) {
      const whole = this.#setAside ?? form.verdict;
      form.show(work.images[0], { ...work, draft: [whole] });
      this.#setAside = event.selecting ? whole : undefined;
    }
    showProblem("");
    if (event.enlarged) this.#enlarge();
  }

  /** @param {Verdict | null} verdict */
  #except(verdict) {
    this.event.except(verdict);
    this.host.edited();
  }

  #enlarge() {
    const { atCursor, frames, tiles } = this.event;
    if (!atCursor) return;
    this.event.enlarge(true);
    const selected = tiles.selected.has(tiles.cursor) ? ", selected" : "";
    this.frames.peek(atCursor, `${frames.indexOf(atCursor) + 1} of ${frames.length}${selected}`, "frame");
  }

  #showAllFrames() {
    this.event.enlarge(false);
    this.frames.goHome(false);
  }

  #nextExample() {
    const buttons = [...(this.form.active?.section.querySelectorAll("button.example") ?? [])];
    this.#example = this.frames.away ? this.#example + 1 : 0;
    const button = buttons[this.#example];
    if (button instanceof HTMLElement) button.click();
    else this.#showAllFrames();
  }
}

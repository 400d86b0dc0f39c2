// Labels one image, and with it, if the person asks, the rest of its burst.

import { fill, find } from "../dom.js";
import { kindOf } from "../kinds/kinds.js";
import { thumbnail } from "./examples.js";
import { Form } from "./form.js";
import { Frames } from "./frames.js";

/** @import {Commands} from "./keys.js" */
/** @import {Source} from "./source.js" */
/** @import {Image, Label, Verdict, Work} from "./types.js" */

export class SingleEditor {
  /** @type {Work | undefined} */
  #work;
  /** Stays on from one image to the next. */
  #wholeBursts = false;
  #example = 0;

  /**
   * @param {Source} source
   * @param {{edited: () => void, save: (verdict?: Verdict) => void}} on
   */
  constructor(source, on) {
    this.source = source;
    this.frames = new Frames(source.viewer);
    this.form = new Form(source.workspace, source.viewer, (finished) => {
      if (finished) return on.save(this.form.verdict);
      if (this.frames.away) this.frames.goHome();
      on.edited();
    });
    find("#questions").addEventListener("peek", (event) => {
      const { image, caption } = /** @type {CustomEvent} */ (event).detail;
      this.frames.peek(image, caption, "example");
    });
    /** @type {Commands} */
    this.commands = {
      unnameable: () => on.save({ unnameable: true }),
      cantTell: () => this.form.active?.control.cantTell(),
      frameBefore: () => this.frames.flip(-1),
      frameAfter: () => this.frames.flip(1),
      examples: () => this.#nextExample(),
      burst: () => {
        this.#wholeBursts = !this.#wholeBursts;
        this.#showBurst();
      },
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
    this.frames.open(picture, work.sequence);
    this.form.show(picture.image, work);
    this.#showBurst();
  }

  get draft() {
    return [this.form.verdict];
  }

  /**
   * The labels to save, or none if an answer is missing.
   * @param {Verdict} [verdict] in place of the form's
   * @returns {Label[] | undefined}
   */
  labels(verdict = this.form.verdict) {
    const [image] = this.#work?.images ?? [];
    if (!image || !(verdict.unnameable || this.form.check())) return undefined;
    // Points belong to one frame.
    const shared = this.form.asked.filter(({ question }) => !kindOf(question).hasPoints);
    const answers = Object.fromEntries(shared.map(({ question, control }) => [question.name, control.answer ?? null]));
    const rest = this.#others().map((other) => ({ image: other, verdict: verdict.unnameable ? verdict : { answers } }));
    return [{ image, verdict }, ...rest];
  }

  /** @type {(key: string, event: KeyboardEvent) => boolean} */
  press(key, event) {
    return Boolean(this.form.active?.control.press(key, event));
  }

  focus() {
    this.form.active?.control.focus();
  }

  /** Returns to the whole of the image being labelled, and reports whether there was anything to return from. */
  back() {
    const { viewer } = this.source;
    if (this.frames.away) this.frames.goHome();
    else if (viewer.zoom !== 1) viewer.zoomBy(1 / viewer.zoom);
    else return false;
    return true;
  }

  /** The other frames that a new label could be given to. */
  #burst() {
    const shareable = this.form.parts.some(({ question }) => !kindOf(question).hasPoints);
    return (shareable && this.#work?.leases.length && !this.#work.blind && this.#work.sequence?.burst) || [];
  }

  /** @returns {Image[]} the other frames that get the same answers */
  #others() {
    return [...(this.#work?.images.slice(1) ?? []), ...(this.#wholeBursts ? this.#burst() : [])];
  }

  #showBurst() {
    const size = this.#burst().length;
    const button = find("[data-command=burst]", HTMLButtonElement);
    button.hidden = size === 0;
    button.ariaPressed = String(this.#wholeBursts);
    find("#burst-size").textContent = `of ${size + 1}`;
    const others = this.#others();
    find("#burst").hidden = others.length === 0;
    fill(find("#burst-frames"), others.map(thumbnail));
  }

  #nextExample() {
    const buttons = [...(this.form.active?.section.querySelectorAll("button.example") ?? [])];
    this.#example = this.frames.away ? this.#example + 1 : 0;
    const button = buttons[this.#example];
    if (button instanceof HTMLElement) button.click();
    else this.frames.goHome();
  }
}

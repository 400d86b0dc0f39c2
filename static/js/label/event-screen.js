// The frames of an event as tiles, and the exceptions: the frames that get other answers than the rest, or none.

import { find } from "../dom.js";
import { count, imageName } from "../format.js";
import { kindOf } from "../kinds/kinds.js";
import { thumbnail } from "./examples.js";
import { same, saysNothing } from "./own-answers.js";
import { Tiles } from "./tiles.js";
import { commonest, describe } from "./words.js";

/** @import {Image, Label, Question, Verdict, Work} from "./types.js" */
/** @import {Workspace} from "./workspace.js" */

/** @param {Question[]} questions */
const havePoints = (questions) => questions.some((question) => kindOf(question).hasPoints);

/**
 * What a verdict says of other frames than its own: all but the points.
 * @param {Question[]} questions
 * @param {Verdict} verdict
 * @returns {Verdict}
 */
function sharedPart(questions, verdict) {
  if (verdict.unnameable) return verdict;
  const shared = questions.filter((question) => !kindOf(question).hasPoints).map(({ name }) => name);
  return {
    answers: Object.fromEntries(Object.entries(verdict.answers ?? {}).filter(([name]) => shared.includes(name))),
  };
}

/**
 * The draft with which a saved event opens.
 * @param {Question[]} questions
 * @param {(Verdict | null)[]} verdicts one for each frame
 * @returns {Work["draft"]}
 */
export function eventDraft(questions, verdicts) {
  const whole = (havePoints(questions) && verdicts[0]) || commonest(verdicts);
  const follows = (/** @type {Verdict} */ verdict) =>
    same(sharedPart(questions, verdict), sharedPart(questions, whole));
  return [whole, ...verdicts.map((verdict) => (verdict && follows(verdict) ? {} : verdict))];
}

export class EventScreen {
  /** @type {Image[]} all of them, in order */
  frames = [];
  /** @type {(Verdict | null)[]} one for each frame: empty if it follows the rest, and null if it is left out */
  exceptions = [];
  /** @type {Image | undefined} */
  #leased;
  /** @type {Image[]} the frames that have a tile */
  #tiled = [];
  #enlarged = false;

  /**
   * @param {Workspace} workspace
   * @param {() => void} changed the cursor or the selection has
   */
  constructor(workspace, changed) {
    this.workspace = workspace;
    const name = (/** @type {number} */ index) => {
      const frame = this.#tiled[index];
      if (frame) find("#file-name").textContent = imageName(frame);
    };
    this.tiles = new Tiles(
      find("#event"),
      () => {
        this.#showTarget();
        if (!this.#pinned) name(this.tiles.cursor);
        changed();
      },
      (index) => this.#pinned || name(index),
    );
  }

  get shown() {
    return this.#tiled.length > 0;
  }

  /** Whether the tiles take the viewer's place. */
  get covering() {
    return this.shown && !this.#pinned && !this.#enlarged;
  }

  get enlarged() {
    return this.#enlarged;
  }

  /** Whether the next answer is for the selected frames only. */
  get selecting() {
    return this.shown && this.tiles.selected.size > 0;
  }

  get atCursor() {
    return this.#tiled[this.tiles.cursor];
  }

  /** With landmarks the leased frame stays in the viewer, and has no tile. */
  get #pinned() {
    return havePoints(this.workspace.questions);
  }

  /**
   * @param {Image[]} frames
   * @param {Image} leased one of them
   * @param {(Verdict | null)[]} exceptions
   */
  load(frames, leased, exceptions) {
    this.frames = frames;
    this.#leased = leased;
    this.exceptions = frames.map((_, index) => (exceptions[index] === undefined ? {} : exceptions[index]));
  }

  /** @param {boolean} shown */
  show(shown) {
    this.#tiled = shown ? this.frames.filter((frame) => !this.#pinned || frame !== this.#leased) : [];
    this.enlarge(false);
    const pictures = this.#tiled.map((frame) =>
      Object.assign(thumbnail(frame), { alt: imageName(frame), draggable: false }),
    );
    this.tiles.show(this.#tiled, pictures);
    if (shown && this.#leased) this.tiles.moveTo(this.#tiled.indexOf(this.#leased));
    find("#event-note").hidden = !shown;
    this.#caption();
  }

  /** @param {boolean} enlarged whether the frame at the cursor fills the window */
  enlarge(enlarged) {
    this.#enlarged = enlarged;
    const layout = this.#pinned ? "strip" : "tiles";
    find("#stage").dataset.event = this.shown && !enlarged ? layout : "";
  }

  /** @param {Verdict | null} verdict for the selected frames; null leaves them out */
  except(verdict) {
    const selected = [...this.tiles.selected].map((index) => this.#tiled[index]);
    const given = verdict && sharedPart(this.workspace.questions, verdict);
    this.exceptions = this.frames.map((frame, index) => (selected.includes(frame) ? given : this.exceptions[index]));
    this.#caption();
    this.tiles.clearSelection();
  }

  /**
   * The labels of all that are not left out, the leased frame's first.
   * @param {Verdict} verdict for those that are no exception
   * @returns {Label[]}
   */
  labels(verdict) {
    const shared = sharedPart(this.workspace.questions, verdict);
    const labels = this.frames.flatMap((image, index) => {
      const exception = this.exceptions[index];
      const usual = image === this.#leased ? verdict : shared;
      return exception ? [{ image, verdict: saysNothing(exception) ? usual : exception }] : [];
    });
    const given = labels.filter((label) => !saysNothing(label.verdict));
    return given.sort((a, b) => Number(b.image === this.#leased) - Number(a.image === this.#leased));
  }

  #caption() {
    for (const [index, frame] of this.#tiled.entries()) {
      const exception = this.exceptions[this.frames.indexOf(frame)];
      this.tiles.caption(index, exception ? describe(this.workspace.questions, exception) : "skipped");
    }
  }

  #showTarget() {
    const rest = this.exceptions.filter((exception) => exception && saysNothing(exception)).length;
    const whole = rest === this.frames.length ? `all ${count(rest, "frame")}` : `the other ${count(rest, "frame")}`;
    const target = this.selecting ? `the ${count(this.tiles.selected.size, "selected frame")}` : whole;
    find("#event-target").textContent = `Answer for ${target}`;
  }
}

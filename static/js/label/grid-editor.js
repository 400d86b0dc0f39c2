// Labels a screen of images to which the model gives one answer: correct the wrong ones, and confirm the rest.

import { fill, find, report } from "../dom.js";
import { count } from "../format.js";
import { kindOf } from "../kinds/kinds.js";
import { ClassList } from "./class-list.js";
import { thumbnail } from "./examples.js";
import { loadPicture } from "./pictures.js";
import { showProblem } from "./status.js";
import { Tiles } from "./tiles.js";
import { classesIn, describe, screenVerdict } from "./words.js";

/** @import {Commands} from "./keys.js" */
/** @import {Source} from "./source.js" */
/** @import {Answer, Image, Label, Question, Verdict, Work} from "./types.js" */

const examplesShown = 5;

export class GridEditor {
  /** @type {(Verdict | null)[]} */
  draft = [];
  /** @type {Image[]} */
  #images = [];
  /** @type {ClassList | undefined} */
  #classes;
  #classCount = 0;
  #className = "";
  #enlarged = false;
  /** @type {Commands} */
  #commands;
  tool = undefined;

  /**
   * @param {Source} source
   * @param {() => void} edited
   */
  constructor(source, edited) {
    this.source = source;
    this.edited = edited;
    this.tiles = new Tiles(
      find("#tiles"),
      () => this.#showCursor(),
      (index) => this.#preview(index),
    );
    this.#commands = {
      unnameable: () => this.#give({ unnameable: true }),
      cantTell: () => this.#give(this.#verdict(null)),
      leaveOut: () => this.#give(null),
      zoomIn: () => (this.#enlarged ? source.viewer.zoomBy(2) : this.#enlarge(true)),
      zoomOut: () => (source.viewer.zoom > 1 ? source.viewer.zoomBy(1 / source.viewer.zoom) : this.#enlarge(false)),
    };
  }

  /** @returns {Commands} */
  get commands() {
    return this.#enlarged ? this.#commands : { ...this.#commands, lookHere: () => this.#enlarge(true) };
  }

  /** @param {Work} work */
  open({ images, screen, draft }) {
    const { workspace, thumbnails } = this.source;
    const question = workspace.question(screen?.question);
    if (!question || !screen) return;
    this.#listClasses(question);
    const agreed = screenVerdict(screen, draft ?? []);
    const pictures = images.map((image) => thumbnails.get(image) ?? thumbnail(image));
    this.#images = images;
    this.#className = describe([question], agreed);
    // An image that failed to load has not been seen.
    this.draft = draft?.slice() ?? pictures.map((picture) => (picture.naturalWidth ? agreed : null));
    this.#enlarged = false;
    this.tiles.show(images, pictures);
    this.#enlarge(false);
    find("#screen-class").textContent = this.#className;
    const classes = classesIn(agreed.answers?.[question.name]);
    const examples = (workspace.examples[question.id] ?? []).filter((example) => classes.includes(example.class ?? 0));
    const { oneClass, classNoun: [noun] = [] } = kindOf(question);
    find("#screen-only").textContent = oneClass || classes.length === 0 ? "" : `, with no other ${noun}`;
    find("#screen-hint").textContent =
      `Select any that are not, and choose ${oneClass ? `their ${noun}` : `a ${noun} to add or remove`}.`;
    const different = [...new Map(examples.map(({ image }) => [image.id, image])).values()];
    fill(find("#screen-examples"), different.slice(0, examplesShown).map(thumbnail));
    find("#unnameable").ariaPressed = "false";
    this.#caption();
    this.focus();
  }

  /** @returns {Label[] | undefined} */
  labels() {
    if (this.tiles.selected.size || this.#enlarged) {
      showProblem(
        this.#enlarged
          ? "Press Esc to see the whole screen first."
          : `Choose a ${this.#classes?.noun[0]} for the selection.`,
      );
      return undefined;
    }
    return this.#images.flatMap((image, index) => {
      const verdict = this.draft[index];
      return verdict ? [{ image, verdict }] : [];
    });
  }

  /** @type {(key: string, event: KeyboardEvent) => boolean} */
  press(key, event) {
    const inList = this.#classes?.element.contains(document.activeElement);
    return (!inList && this.tiles.press(key, event)) || Boolean(this.#classes?.press(key, event));
  }

  focus() {
    this.tiles.element.focus();
  }

  /** Steps back from an enlarged image or a selection, and reports whether there was one. */
  back() {
    if (this.#enlarged) this.#enlarge(false);
    else if (this.tiles.selected.size) this.tiles.clearSelection();
    else return false;
    return true;
  }

  /** @param {Question} question */
  #listClasses(question) {
    const give = (/** @type {number} */ id) => this.#choose(question, id);
    // A class may have been added while a single image was on show.
    if (this.#classes?.question !== question || this.#classCount !== question.classes?.length) {
      this.#classCount = question.classes?.length ?? 0;
      this.#classes = new ClassList(
        question,
        give,
        () => this.#classes?.searching || this.#leaveSearch(),
        kindOf(question).classNoun,
      );
      fill(find("#screen-classes"), this.#classes.element);
    }
    this.#classes.reset();
    this.#classes.showExamples(this.source.workspace.examples[question.id] ?? []);
  }

  /** An emptied search gives the arrow keys back to the tiles. */
  #leaveSearch() {
    if (!this.#classes?.highlighted) this.focus();
  }

  /**
   * @param {Answer} answer
   * @returns {Verdict}
   */
  #verdict(answer) {
    return { answers: { [this.#classes?.question.name ?? ""]: answer } };
  }

  /**
   * @param {Question} question
   * @param {number} id a class
   */
  #choose(question, id) {
    const answers = this.tiles.targets.map((index) => this.draft[index]?.answers?.[question.name]);
    const chosen = kindOf(question).choose?.(answers, id) ?? [];
    this.#give(...chosen.map((answer) => this.#verdict(answer)));
  }

  /** @param {(Verdict | null)[]} verdicts one for all the selected images, or one for each */
  #give(...verdicts) {
    for (const [i, index] of this.tiles.targets.entries()) this.draft[index] = verdicts[i % verdicts.length];
    this.#classes?.highlight(0);
    this.tiles.clearSelection();
    this.#caption();
    this.focus();
    this.edited();
  }

  #caption() {
    const questions = this.#classes ? [this.#classes.question] : [];
    for (const [index, verdict] of this.draft.entries()) {
      const words = verdict ? describe(questions, verdict) : "skipped";
      this.tiles.caption(index, verdict && words === this.#className ? "" : words);
    }
    find("#save-text").textContent = `Confirm ${this.draft.filter(Boolean).length}`;
  }

  /** @param {boolean} enlarged whether the image at the cursor fills the window */
  #enlarge(enlarged) {
    this.#enlarged = enlarged;
    find("#stage").classList.toggle("enlarged", enlarged);
    find("#peek").hidden = !enlarged;
    if (enlarged) this.#showCursor();
  }

  #showCursor() {
    const { selected, cursor } = this.tiles;
    const image = this.#images[cursor];
    showProblem("");
    this.#preview(cursor);
    find("#screen-target").textContent = selected.size ? `${count(selected.size, "image")} selected` : "This image";
    if (!this.#enlarged || !image) return;
    find("#peek-text").textContent = `${cursor + 1} of ${this.#images.length}`;
    loadPicture(image).then((picture) => this.tiles.cursor === cursor && this.source.viewer.show(picture), report);
  }

  /** @param {number} index */
  #preview(index) {
    find("#file-name").textContent = this.#images[index]?.file_name ?? "";
  }
}

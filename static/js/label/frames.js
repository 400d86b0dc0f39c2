// Shows other images in place of the one being labelled: its neighbouring frames, and examples.

import { find, report } from "../dom.js";
import { imageName } from "../format.js";
import { clamp } from "./geometry.js";
import { loadPicture } from "./pictures.js";

/** @import {Picture} from "./pictures.js" */
/** @import {Image, Sequence} from "./types.js" */
/** @import {Viewer} from "./viewer.js" */

export class Frames {
  /** @type {Picture | undefined} the image being labelled */
  #home;
  /** @type {Image[]} */
  #frames = [];
  #homeAt = 0;
  #at = 0;
  /** @type {Image | undefined} */
  #wanted;

  /** @param {Viewer} viewer */
  constructor(viewer) {
    this.viewer = viewer;
  }

  /** Whether another image is on show. */
  get away() {
    return this.viewer.picture !== this.#home;
  }

  /**
   * @param {Picture} picture
   * @param {Sequence | undefined} sequence
   */
  open(picture, sequence) {
    const { before = [], after = [] } = sequence ?? {};
    const same = picture === this.#home;
    this.#home = picture;
    this.#frames = [...before, picture.image, ...after];
    this.#homeAt = before.length;
    this.goHome(same);
    find("[data-command=frameBefore]", HTMLButtonElement).disabled = before.length === 0;
    find("[data-command=frameAfter]", HTMLButtonElement).disabled = after.length === 0;
  }

  goHome(keepView = true) {
    this.#at = this.#homeAt;
    this.#wanted = undefined;
    if (this.#home) this.#show(this.#home, "", "", keepView);
  }

  /** @param {number} by frames, forwards or back */
  flip(by) {
    this.#at = clamp(this.#at + by, 0, this.#frames.length - 1);
    const offset = this.#at - this.#homeAt;
    const frame = this.#frames[this.#at];
    if (!frame || offset === 0) return this.goHome();
    const gap = Math.abs(offset) === 1 ? "1 frame" : `${Math.abs(offset)} frames`;
    this.peek(frame, `${gap} ${offset < 0 ? "earlier" : "later"}`, "frame");
    const following = this.#frames[this.#at + by];
    if (following) loadPicture(following);
  }

  /**
   * @param {Image} image
   * @param {string} caption
   * @param {"frame" | "example"} kind
   */
  peek(image, caption, kind) {
    this.#wanted = image;
    loadPicture(image).then((picture) => {
      if (this.#wanted === image) this.#show(picture, caption, kind, kind === "frame");
    }, report);
  }

  /** @type {(picture: Picture, caption: string, kind: string, keepView: boolean) => void} */
  #show(picture, caption, kind, keepView) {
    this.viewer.element.dataset.peek = kind;
    find("#peek").hidden = !kind;
    find("#peek-text").textContent = caption;
    find("#file-name").textContent = imageName(picture.image);
    this.viewer.show(picture, keepView);
  }
}

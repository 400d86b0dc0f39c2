// Asks the server for work, and loads all that showing it needs.

import { get, imageURL, post } from "../api.js";
import { el } from "../dom.js";

/** @import {Image, Work} from "./types.js" */
/** @import {Viewer} from "./viewer.js" */
/** @import {Workspace} from "./workspace.js" */

const refreshMilliseconds = 3000;

export class Source {
  /** @type {{question?: number, class?: number} | undefined} what grid screens should hold; none for single images */
  grid;
  /** @type {WeakMap<Work, import("./pictures.js").Picture>} */
  pictures = new WeakMap();
  /** @type {WeakMap<Image, HTMLImageElement>} */
  thumbnails = new WeakMap();

  /**
   * @param {Workspace} workspace
   * @param {Viewer} viewer
   */
  constructor(workspace, viewer) {
    this.workspace = workspace;
    this.viewer = viewer;
  }

  /** @returns {Promise<Work | undefined>} */
  async take() {
    const reply = this.grid ? await post("/grid/next", this.grid) : { task: await post("/next?fresh=true") };
    if (reply.screen) {
      const { images, leases, ...screen } = reply.screen;
      return { images, leases, screen };
    }
    const { task } = reply;
    return task ? { images: [task.image], leases: [task.lease], suggestion: task.suggestion } : undefined;
  }

  /** @param {Work} work */
  async prepare(work) {
    const [image] = work.images;
    await Promise.all([
      this.#outdated(work) && this.workspace.refresh(),
      work.screen ? this.#loadThumbnails(work.images) : image && this.#loadSingle(work, image),
    ]);
  }

  /**
   * @param {Work} work
   * @param {Image} image
   */
  async #loadSingle(work, image) {
    const [picture, sequence] = await Promise.all([this.viewer.prepare(image), get(`/images/${image.id}/sequence`)]);
    this.pictures.set(work, picture);
    work.sequence = sequence;
  }

  /** @param {Image[]} images */
  #loadThumbnails(images) {
    const loads = images.map((image) => {
      const thumbnail = el("img", { src: imageURL(image.id, "thumbnail"), alt: image.file_name, draggable: "false" });
      this.thumbnails.set(image, thumbnail);
      return thumbnail.decode();
    });
    // The grid leaves out any that failed.
    return Promise.allSettled(loads);
  }

  /**
   * Whether the workspace is old, or lacks a question or class that the work names.
   * @param {Work} work
   */
  #outdated({ suggestion, screen }) {
    const { workspace } = this;
    const unknown = Object.entries(suggestion?.guesses ?? {}).some(([name, { ranked = [] }]) => {
      const question = workspace.questions.find((known) => known.name === name);
      return !question || ranked.some(({ id }) => !question.classes?.[id - 1]);
    });
    const old = performance.now() - workspace.refreshedAt > refreshMilliseconds;
    return old || unknown || Boolean(screen) || !workspace.questions.length;
  }
}

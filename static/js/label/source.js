// Asks the server for work, and loads all that showing it needs.

import { get, imageURL, post } from "../api.js";
import { el } from "../dom.js";
import { asShown, saysNothing } from "./own-answers.js";

/** @import {Image, Suggestion, Work} from "./types.js" */
/** @import {Viewer} from "./viewer.js" */
/** @import {Workspace} from "./workspace.js" */

const refreshMilliseconds = 3000;

export class Source {
  /** @type {string[][] | undefined} the query for what grid screens should hold; none for single images */
  grid;
  /** @type {WeakMap<Work, import("./pictures.js").Picture>} */
  pictures = new WeakMap();
  /** @type {WeakMap<Image, HTMLImageElement>} */
  thumbnails = new WeakMap();
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #laterRefresh;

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
    const { screen, task } = this.grid
      ? await post(`/grid/next?${new URLSearchParams(this.grid)}`)
      : { task: await post("/next?fresh=true") };
    if (screen) {
      const { images, leases, question, verdict } = screen;
      const answers = await this.workspace.withIDs(verdict.answers);
      return { images, leases, screen: { question, verdict: verdict.unnameable ? { unnameable: true } : { answers } } };
    }
    if (!task) return undefined;
    const guesses = await this.#guesses(task.suggestion, task.certainty);
    return {
      images: [task.image],
      leases: [task.lease],
      blind: task.blind,
      saved: await this.workspace.withIDs(task.saved),
      unfinished: task.unfinished,
      suggestion: { unnameable: Boolean(task.suggests_unnameable), guesses },
    };
  }

  /**
   * An image that the person asked for by its id, with the label that it has, or else the model's answers.
   * @param {string} id
   * @param {any} [given] a prediction to suggest, in place of the gallery's
   * @returns {Promise<Work>}
   */
  async lookUp(id, given) {
    const { label, kind } = await get(`/images/${encodeURIComponent(id)}/label`);
    if (saysNothing(label.verdict)) {
      // Only an admin may see the gallery's predictions, and the image can be labelled without them.
      const fromGallery = () => get(`/gallery/${label.image.id}`, { points: true }).catch(() => ({}));
      const prediction = given ?? (await fromGallery()).prediction;
      const suggestion = {
        unnameable: false,
        guesses: await this.#guesses(prediction?.answers, prediction?.certainty),
      };
      return { images: [label.image], leases: [], suggestion, kind, note: "Labelling this image out of turn" };
    }
    const verdict = { ...label.verdict, answers: await this.workspace.withIDs(label.verdict.answers) };
    const saved = kind === "settle" ? verdict.answers : await this.workspace.withIDs(label.saved);
    const note = kind === "settle" ? "What you change will overrule the others" : "Correcting this image";
    return { images: [label.image], leases: [], draft: [asShown({ verdict, saved })], saved, kind, note };
  }

  /**
   * @param {Record<string, any> | undefined} answers the model's, as the server gives them
   * @param {Record<string, object>} certainty
   * @returns {Promise<Suggestion["guesses"]>}
   */
  async #guesses(answers, certainty) {
    const suggested = Object.entries(await this.workspace.withIDs(answers));
    const shown = suggested.filter(([name]) => !this.workspace.questions.find((q) => q.name === name)?.no_suggestions);
    return Object.fromEntries(shown.map(([name, answer]) => [name, { answer, ...certainty[name] }]));
  }

  /** @param {Work} work */
  async prepare(work) {
    const [image] = work.images;
    await Promise.all([
      this.#outdated(work) ? this.workspace.refresh() : this.#refreshLater(),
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

  /** Brings in the examples from a quick run of labels, even if no further image is loaded. */
  #refreshLater() {
    clearTimeout(this.#laterRefresh);
    // If it fails, the next image's refresh makes up for it.
    this.#laterRefresh = setTimeout(() => this.workspace.refresh().catch(() => {}), refreshMilliseconds);
  }

  /**
   * Whether the workspace is old, or may lack a class that the work names.
   * @param {Work} work
   */
  #outdated({ screen }) {
    const { refreshedAt, questions } = this.workspace;
    return performance.now() - refreshedAt > refreshMilliseconds || Boolean(screen) || questions.length === 0;
  }
}

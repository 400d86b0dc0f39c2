// The person's recent actions: the strip along the bottom, and the stack that undo and redo work on.

import { ApiError, get, post } from "../api.js";
import { el, fill, find } from "../dom.js";
import { count } from "../format.js";
import { thumbnail } from "./examples.js";
import { imagesOf } from "./outbox.js";
import { saysNothing } from "./own-answers.js";
import { retryMilliseconds, sleep } from "./timing.js";
import { commonest, describe, screenVerdict } from "./words.js";

/** @import {Outbox} from "./outbox.js" */
/** @import {Entry, Image} from "./types.js" */
/** @import {Workspace} from "./workspace.js" */

const stripLength = 30;
const maxEntries = 200;

export class History {
  /** @type {Entry[]} oldest first */
  entries = [];
  /** @type {Entry[]} */
  #undone = [];
  /** @type {Entry | undefined} the one that is open for correction */
  current;
  /** How many images the person has labelled. */
  #total = 0;
  /** @type {WeakMap<Entry, HTMLElement>} */
  #buttons = new WeakMap();

  /**
   * @param {Workspace} workspace
   * @param {Outbox} outbox
   * @param {(entry: Entry) => void} opened
   */
  constructor(workspace, outbox, opened) {
    this.workspace = workspace;
    this.outbox = outbox;
    this.opened = opened;
    for (const source of [workspace, outbox]) source.addEventListener("change", () => this.render());
  }

  async load() {
    const unsent = [...this.outbox.entries];
    await Promise.race([this.outbox.drained, sleep(retryMilliseconds)]);
    const recent = await get("/actions", { limit: stripLength });
    /** @type {Entry[]} */
    const stored = recent.actions.toReversed();
    for (const label of stored.flatMap(({ labels }) => labels)) {
      if (label.verdict.answers) label.verdict.answers = await this.workspace.withIDs(label.verdict.answers);
      label.saved = await this.workspace.withIDs(label.saved);
    }
    this.entries = [...stored, ...unsent.filter((entry) => !stored.some(({ action }) => action === entry.action))];
    this.#total = recent.images;
    this.render();
  }

  /** Newest first, without those that a correction has replaced. */
  get shown() {
    const newest = new Map(this.entries.map((entry) => [imagesOf(entry), entry]));
    return this.entries
      .filter((entry) => newest.get(imagesOf(entry)) === entry)
      .slice(-stripLength)
      .reverse();
  }

  /**
   * What the person last saved for an image.
   * @param {Image} image
   */
  saved(image) {
    return this.entries.flatMap(({ labels }) => labels).findLast((label) => label.image.id === image.id);
  }

  /** @param {Entry} entry */
  add(entry) {
    const replaced = this.entries.find((earlier) => earlier.refusal && imagesOf(earlier) === imagesOf(entry));
    if (replaced) this.#discard(replaced);
    this.#push(entry);
    this.#undone = [];
    this.outbox.add(entry);
  }

  /** Takes back the latest action, and returns it. */
  async undo() {
    if (this.outbox.trouble) throw new Error("Undo has to wait until everything is saved.");
    await this.outbox.drained;
    const entry = this.entries.at(-1);
    if (!entry) throw new Error("There is nothing to undo.");
    if (entry.action) await this.#revert(entry);
    this.#discard(entry);
    if (entry.action) this.#undone.push(entry);
    this.render();
    return entry;
  }

  /** Brings back the action that was last undone, and returns it. */
  async redo() {
    const entry = this.#undone.at(-1);
    if (!entry) throw new Error("There is nothing to redo.");
    await this.#revert(entry);
    this.#undone.pop();
    this.#push(entry);
    this.render();
    return entry;
  }

  render() {
    const { shown } = this;
    fill(
      find("#strip"),
      shown.map((entry) => this.#button(entry)),
    );
    find("#strip").ariaLabel = shown.length ? "Your recent labels, newest first" : "Your labels will appear here";
    find("#total").textContent = count(this.#total, "image");
    if (this.current) this.#buttons.get(this.current)?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  /**
   * Redoing is undoing the undo, so the entry keeps the id of whichever came last.
   * @param {Entry} entry
   */
  async #revert(entry) {
    try {
      entry.action = (await post(`/actions/${entry.action}/undo`)).action;
    } catch (error) {
      // What has been answered again elsewhere must not block the way to the actions before it.
      if (error instanceof ApiError && error.status === 409) {
        this.#undone = this.#undone.filter((other) => other !== entry);
        this.entries = this.entries.filter((other) => other !== entry);
        this.render();
      }
      throw error;
    }
  }

  /** @param {Entry} entry */
  #push(entry) {
    this.#total += this.#novel(entry);
    this.entries = [...this.entries.slice(-maxEntries), entry];
  }

  /** @param {Entry} entry */
  #discard(entry) {
    this.entries = this.entries.filter((other) => other !== entry);
    this.#total -= this.#novel(entry);
    this.outbox.remove(entry);
  }

  /**
   * How many of an entry's images no other entry holds.
   * @param {Entry} entry
   */
  #novel(entry) {
    const known = new Set(this.entries.flatMap(({ labels }) => labels.map(({ image }) => image.id)));
    return entry.labels.filter(({ image }) => !known.has(image.id)).length;
  }

  /** @param {Entry} entry */
  #button(entry) {
    const { labels, screen } = entry;
    const verdicts = labels.map((label) => label.verdict);
    const verdict = screen ? screenVerdict(screen, verdicts) : commonest(verdicts);
    const given = labels.filter((label) => !saysNothing(label.verdict)).length;
    const words = (labels.length > 1 ? `${given} × ` : "") + describe(this.workspace.questions, verdict ?? {});
    const button =
      this.#buttons.get(entry) ??
      el(
        "button",
        { class: "recent", tabindex: -1, onclick: () => this.opened(entry) },
        labels[0] && thumbnail(labels[0].image),
        el("span", {}),
      );
    this.#buttons.set(entry, button);
    const unsaved = Boolean(entry.refusal || (!entry.action && this.outbox.trouble));
    find("span", HTMLElement, button).textContent = words;
    button.title = unsaved ? `Not saved: ${words}` : words;
    button.ariaCurrent = String(entry === this.current);
    button.classList.toggle("unsaved", unsaved);
    return button;
  }
}

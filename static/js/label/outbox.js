// Sends labels in the order in which they were made, in whichever tab, and keeps each in the browser's storage until the server has it.

import { ApiError, post } from "../api.js";
import { retryMilliseconds, sleep } from "./timing.js";

/** @import {Entry} from "./types.js" */
/** @import {Workspace} from "./workspace.js" */

/** The server often shares the browser's cores, so it gets the label only once the next image is painted. */
const paintMilliseconds = 40;

/** A key for a new entry. */
export function newKey() {
  return `${Date.now()}-${crypto.getRandomValues(new Uint32Array(2)).join("-")}`;
}

/** @param {Entry} entry */
export const imagesOf = (entry) => entry.labels.map(({ image }) => image.id).join();

/**
 * Sends "change" whenever an entry is added, stored or refused, or the trouble changes.
 * Two tabs may both send an entry: the server knows it by its key, and stores it once.
 */
export class Outbox extends EventTarget {
  /** @type {Entry[]} those that this tab is to send, and those that were refused, oldest first */
  entries = [];
  /** @type {Error | undefined} why the waiting entries cannot be sent at the moment */
  trouble;
  /** Settles once nothing is waiting. */
  drained = Promise.resolve();
  /** False if the browser's storage is full, so that a reload would lose what is waiting. */
  durable = true;

  /** @param {Workspace} workspace */
  constructor(workspace) {
    super();
    this.workspace = workspace;
    // An item for each entry, so that two tabs cannot overwrite each other's.
    this.prefix = `labeler:${workspace.owner}:outbox:`;
    this.entries = this.elsewhere.map((entry) => ({ ...entry, refusal: undefined }));
    addEventListener("storage", (event) => event.key?.startsWith(this.prefix) && this.#follow(event));
    this.#drain();
  }

  /** @returns {Entry[]} the entries that only other tabs know of, oldest first */
  get elsewhere() {
    const own = new Set(this.entries.map(({ key }) => this.prefix + key));
    const names = Object.keys(localStorage).filter((name) => name.startsWith(this.prefix) && !own.has(name));
    return names.sort().flatMap((name) => JSON.parse(localStorage.getItem(name) ?? "[]"));
  }

  /** @param {Entry} entry */
  add(entry) {
    for (const other of this.elsewhere) {
      if (other.refusal && imagesOf(other) === imagesOf(entry)) this.remove(other);
    }
    this.entries.push(entry);
    this.#keep(entry);
    this.#drain();
    this.#changed();
  }

  /** @param {Entry} entry */
  remove(entry) {
    this.entries = this.entries.filter((other) => other !== entry);
    localStorage.removeItem(this.prefix + entry.key);
    this.#changed();
  }

  /** @param {Entry} entry */
  #keep(entry) {
    try {
      localStorage.setItem(this.prefix + entry.key, JSON.stringify(entry));
    } catch {
      this.durable = false;
    }
  }

  #changed() {
    this.dispatchEvent(new Event("change"));
  }

  /** @param {StorageEvent} event another tab's change to the entries */
  #follow({ key, newValue }) {
    if (newValue) {
      // If that tab is closed or cannot send it, this one does.
      setTimeout(() => this.#drain(), retryMilliseconds);
    } else this.entries = this.entries.filter((entry) => !entry.refusal || this.prefix + entry.key !== key);
    this.#changed();
  }

  #drain() {
    this.drained = this.drained.then(async () => {
      if (this.#oldestWaiting()) await sleep(paintMilliseconds);
      for (let entry = this.#oldestWaiting(); entry; entry = this.#oldestWaiting()) await this.#try(entry);
    });
  }

  /** Takes on what waits in other tabs, so that no older answer can reach the server after a newer one. */
  #oldestWaiting() {
    for (const entry of this.elsewhere.filter(({ refusal }) => !refusal)) {
      const later = this.entries.findIndex(({ key }) => key > entry.key);
      this.entries = this.entries.toSpliced(later < 0 ? this.entries.length : later, 0, entry);
    }
    return this.entries.find((entry) => !entry.refusal);
  }

  /** @param {Entry} entry */
  async #try(entry) {
    try {
      if (this.trouble) await this.workspace.refresh();
      const { action, left_out: leftOut = [] } = await send(entry);
      entry.action = action;
      entry.labels = entry.labels.filter(({ image }) => !leftOut.includes(image.id));
      this.trouble = undefined;
      this.remove(entry);
    } catch (error) {
      const refused = error instanceof ApiError && !error.temporary;
      if (refused) {
        entry.refusal = error.message;
        this.#keep(entry);
      }
      this.trouble = refused ? undefined : /** @type {Error} */ (error);
      this.#changed();
      if (!refused) await sleep(retryMilliseconds);
    }
  }
}

/** @param {Entry} entry */
function send({ key, kind, lease, labels }) {
  if (kind === "label") return post("/labels", { key, lease, ...labels[0]?.verdict, next: false });
  return post("/actions", {
    key,
    kind,
    lease: kind === "burst" ? lease : undefined,
    labels: labels.map(({ image, verdict }) => ({ image: image.id, ...verdict })),
  });
}

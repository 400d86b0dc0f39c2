// Sends labels in order, and keeps each in the browser's storage until the server has stored it.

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

/** Sends "change" whenever an entry is added, stored or refused, or the trouble changes. */
export class Outbox extends EventTarget {
  /** @type {Entry[]} those that are waiting, and those that were refused */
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
    const names = Object.keys(localStorage).filter((name) => name.startsWith(this.prefix));
    for (const name of names.sort()) this.add(JSON.parse(localStorage.getItem(name) ?? ""));
  }

  /** @param {Entry} entry */
  add(entry) {
    this.entries.push(entry);
    try {
      localStorage.setItem(this.prefix + entry.key, JSON.stringify(entry));
    } catch {
      this.durable = false;
    }
    this.drained = this.drained.then(() => this.#deliver(entry));
    this.dispatchEvent(new Event("change"));
  }

  /** @param {Entry} entry */
  remove(entry) {
    this.entries = this.entries.filter((other) => other !== entry);
    localStorage.removeItem(this.prefix + entry.key);
    this.dispatchEvent(new Event("change"));
  }

  /** @param {Entry} entry */
  async #deliver(entry) {
    await sleep(paintMilliseconds);
    while (!entry.action && !entry.refusal) {
      try {
        if (this.trouble) await this.workspace.refresh();
        entry.action = (await send(entry)).action;
        this.trouble = undefined;
        this.remove(entry);
      } catch (error) {
        const refused = error instanceof ApiError && !error.temporary;
        if (refused) entry.refusal = error.message;
        this.trouble = refused ? undefined : /** @type {Error} */ (error);
        this.dispatchEvent(new Event("change"));
        if (!refused) await sleep(retryMilliseconds);
      }
    }
  }
}

/** @param {Entry} entry */
function send({ key, kind, lease, labels }) {
  if (kind === "label") return post("/labels", { lease, ...labels[0]?.verdict, next: false });
  return post("/actions", { key, kind, labels: labels.map(({ image, verdict }) => ({ image: image.id, ...verdict })) });
}

// Holds the work on show and one more, loaded ahead. Both outlive a reload, and go back to the queue on leaving.

import { ApiError, get, post } from "../api.js";
import { report } from "../dom.js";
import { retryMilliseconds } from "./timing.js";

/** @import {Outbox} from "./outbox.js" */
/** @import {Wait} from "./status.js" */
/** @import {Work} from "./types.js" */

const depth = 2;
const renewMilliseconds = 60_000;
/** A page cannot tell a reload from leaving, so it keeps its leases this long in either case. */
const graceSeconds = 10;

export class Deck {
  /** @type {Work[]} loaded, and in order */
  works = [];
  /** @type {Work[]} leased, but not yet loaded */
  #arriving = [];
  /** @type {Work | undefined} an earlier label that is open in front of the rest */
  detour;
  /** @type {Wait} why there is no work, if there is none */
  wait = "loading";
  /** @type {unknown} */
  error;
  #filling = false;
  #retry = 0;
  #clearings = 0;
  #active = true;
  /** @type {Promise<unknown>} */
  #skipped = Promise.resolve();

  /**
   * @param {string} name under which the deck is stored
   * @param {Outbox} outbox
   * @param {{take: () => Promise<Work | undefined>, prepare: (work: Work) => Promise<unknown>}} source
   * @param {() => void} changed
   */
  constructor(name, outbox, source, changed) {
    this.name = name;
    this.outbox = outbox;
    this.source = source;
    this.changed = changed;
    addEventListener("pagehide", () => this.#leave());
    addEventListener("pageshow", (event) => event.persisted && location.reload());
    // A tab that nobody is using lets its leases run out.
    for (const type of ["keydown", "pointerdown"]) addEventListener(type, () => (this.#active = true));
    setInterval(() => this.#active && this.#renew().catch(() => {}), renewMilliseconds);
  }

  /** Takes up what this tab held before a reload, or else what a closed tab left half answered. */
  async restore() {
    const stored = JSON.parse(sessionStorage.getItem(this.name) ?? localStorage.getItem(this.name) ?? "{}");
    this.#arriving = stored.works ?? [];
    const held = await this.#renew();
    this.#arriving = this.#arriving.filter((work) => work.draft || work.leases.every((lease) => held.includes(lease)));
    this.store();
    localStorage.removeItem(this.name);
    return /** @type {Work | undefined} */ (stored.detour);
  }

  store() {
    sessionStorage.setItem(this.name, JSON.stringify({ works: this.#all(), detour: this.detour }));
  }

  /**
   * Removes the work that has any of these images, which have just been labelled or skipped.
   * @param {number[]} ids
   */
  drop(ids) {
    /** @param {Work} work */
    const spent = (work) => work.images.some(({ id }) => ids.includes(id));
    const overtaken = this.#all().filter((work) => spent(work) && work.images.some(({ id }) => !ids.includes(id)));
    this.#release(overtaken, 0);
    this.works = this.works.filter((work) => !spent(work));
    this.#arriving = this.#arriving.filter((work) => !spent(work));
    this.wait = "loading";
    this.store();
  }

  /** Gives everything back, since the person now wants other work. */
  clear() {
    this.#clearings++;
    this.#release(this.#all(), 0);
    this.drop(this.#all().flatMap(({ images }) => images.map(({ id }) => id)));
  }

  /** @param {string[]} leases */
  skip(leases) {
    // If this is lost, the leases run out.
    if (leases.length) this.#skipped = post("/leases/skip", { leases }).catch(() => {});
  }

  /** Fetches and loads work until the deck is full, and keeps trying while it is empty. */
  async fill() {
    if (this.#filling) return;
    this.#filling = true;
    clearTimeout(this.#retry);
    try {
      while (this.works.length < depth && (await this.#draw())) this.changed();
      if (!this.works.length) this.wait = (await get("/vacancy")).reason;
    } catch (error) {
      this.wait = "failed";
      this.error = error;
    }
    this.#filling = false;
    if (!this.works.length || this.wait === "failed") this.#retry = setTimeout(() => this.fill(), retryMilliseconds);
    this.changed();
  }

  /** Adds one work, and reports whether there may be more. */
  async #draw() {
    if (!this.#arriving.length) {
      // The model should know the last answer before it picks.
      await Promise.all([this.outbox.drained, this.#skipped]);
      const clearings = this.#clearings;
      const taken = await this.source.take();
      if (clearings !== this.#clearings) {
        // It was asked for before the person chose other work.
        this.#release(taken ? [taken] : [], 0);
        return true;
      }
      if (taken) this.#arriving.push(taken);
      this.store();
    }
    const [work] = this.#arriving;
    if (!work) return false;
    try {
      await this.source.prepare(work);
    } catch (error) {
      if (error instanceof ApiError && error.temporary && error.status !== 500) throw error;
      report(error);
      this.skip(work.leases);
      this.#arriving = this.#arriving.filter((other) => other !== work);
      throw error;
    }
    if (this.#arriving[0] === work) this.works.push(...this.#arriving.splice(0, 1));
    this.wait = "loading";
    return true;
  }

  #all() {
    return [...this.works, ...this.#arriving];
  }

  /** @returns {Promise<string[]>} the leases that are still the person's */
  async #renew() {
    this.#active = false;
    const leases = this.#all().flatMap((work) => work.leases);
    return leases.length ? (await post("/leases/renew", { leases })).leases : [];
  }

  /**
   * @param {Work[]} works
   * @param {number} after seconds
   */
  #release(works, after) {
    const leases = works.flatMap((work) => work.leases);
    if (leases.length) this.#skipped = post("/leases/release", { leases, after }, { keepalive: true }).catch(() => {});
  }

  #leave() {
    this.#release(this.#all(), graceSeconds);
    const works = this.#all().filter((work) => work.draft);
    if (works.length) localStorage.setItem(this.name, JSON.stringify({ works }));
  }
}

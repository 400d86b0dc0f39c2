// The labelling loop: shows work, saves answers, and goes back to earlier labels.

import { find, report, toast } from "../dom.js";
import { Deck } from "./deck.js";
import { Drafts } from "./drafts.js";
import { eventDraft } from "./event-screen.js";
import { GridEditor } from "./grid-editor.js";
import { takeOver } from "./hand-over.js";
import { History } from "./history.js";
import { newKey, Outbox } from "./outbox.js";
import { asShown, ownPart, same, saysNothing } from "./own-answers.js";
import { SingleEditor } from "./single-editor.js";
import { showProblem, showState } from "./status.js";

/** @import {Commands} from "./keys.js" */
/** @import {Source} from "./source.js" */
/** @import {Entry, Label, Verdict, Work} from "./types.js" */

/** An answer this soon after an image is painted was meant for the one before: a double press, or two keys hit at once. */
const glanceMilliseconds = 200;

/**
 * @param {Work} work
 * @param {Label[]} labels
 * @returns {Entry["kind"]}
 */
function kindOf({ images, kind, screen, leases }, labels) {
  if (screen) return "grid";
  if (leases.length && labels.some(({ image }) => image !== images[0])) return "burst";
  return kind ?? (leases.length ? "label" : "correction");
}

export class Session {
  /** @type {import("./hand-over.js").HandOver | undefined} */
  #handedOver;
  /** @type {Work | undefined} */
  #shown;
  /** @type {Drafts | undefined} */
  #drafts;
  #paintedAt = Number.POSITIVE_INFINITY;
  #lastInputAt = 0;
  /** Undo, redo and going back wait for the server, and so take turns. */
  #turn = Promise.resolve();

  /** @param {Source} source */
  constructor(source) {
    const { workspace } = source;
    this.source = source;
    this.outbox = new Outbox(workspace);
    this.history = new History(workspace, this.outbox, (entry) => this.#inTurn(() => this.#revisit(entry)));
    this.deck = new Deck(`labeler:${workspace.owner}:${location.pathname}`, this.outbox, source, () => this.present());
    this.single = new SingleEditor(source, {
      edited: () => this.#keepDraft(),
      save: (verdict) => this.#save(verdict),
      skip: () => this.#skip(),
      answered: (image) => !saysNothing(this.history.saved(image)?.verdict),
    });
    this.grid = new GridEditor(source, () => this.#keepDraft());
    this.outbox.addEventListener("change", () => this.present());
    // An event's own time is right even if a busy page handles it late.
    for (const type of ["keydown", "click"]) addEventListener(type, (e) => (this.#lastInputAt = e.timeStamp), true);
  }

  async start() {
    const [detour] = await Promise.all([this.deck.restore(), this.history.load()]);
    const asked = new URLSearchParams(location.search).get("image");
    if (asked) {
      window.history.replaceState(null, "", location.pathname);
      this.#handedOver = takeOver(asked);
      await this.source.lookUp(asked, this.#handedOver?.prediction).then((work) => this.#detour(work), report);
    } else if (detour) await this.#detour(detour).catch(report);
    this.deck.fill();
  }

  get editor() {
    return this.#shown && (this.#shown.screen ? this.grid : this.single);
  }

  /** @returns {Commands} those that apply at the moment */
  get commands() {
    return {
      undo: () => (this.#drafts?.undo() ? this.#reopen() : this.#inTurn(() => this.#undo())),
      redo: () => (this.#drafts?.redo() ? this.#reopen() : this.#inTurn(() => this.#redo())),
      earlier: () => this.#inTurn(() => this.#step(1)),
      later: () => this.#inTurn(() => this.#step(-1)),
      back: () => this.editor?.back() || this.#leaveDetour(),
      resume: () => this.#leaveDetour(),
      save: () => this.#save(),
      skip: () => this.#skip(),
      ...this.editor?.commands,
    };
  }

  /** Shows what is on top of the deck, or why nothing is. */
  present() {
    const { deck, outbox } = this;
    const work = deck.detour ?? deck.works[0];
    if (!work) showState(outbox.trouble ? "failed" : deck.wait, outbox.trouble ?? deck.error);
    find("#labelling").dataset.ahead = String(deck.works.slice(1).length);
    if (work === this.#shown) return;
    this.#shown = work;
    this.#drafts = work && new Drafts(work);
    this.#paintedAt = Number.POSITIVE_INFINITY;
    find("#labelling").dataset.ready = "";
    find("#detour").hidden = !work?.note;
    showProblem("");
    if (!work) return;
    find("#detour-text").textContent = work.note ?? "";
    showState(work.screen ? "grid" : "single");
    this.editor?.open(work);
    requestAnimationFrame(() => {
      if (work !== this.#shown) return;
      this.#paintedAt = performance.now();
      setTimeout(() => {
        if (work === this.#shown) find("#labelling").dataset.ready = work.images.map(({ id }) => id).join(" ");
      }, glanceMilliseconds);
    });
  }

  #seen() {
    return this.#lastInputAt >= this.#paintedAt + glanceMilliseconds;
  }

  #reopen() {
    if (this.#shown) this.editor?.open(this.#shown);
    this.deck.store();
  }

  #keepDraft() {
    this.#drafts?.keep(this.editor?.draft);
    showProblem("");
    this.deck.store();
  }

  /** @param {Verdict} [verdict] one that a single key gave */
  #save(verdict) {
    const work = this.#shown;
    if (!work) return;
    if (!this.#seen()) return void (verdict && this.#reopen());
    const given = this.editor?.labels(verdict);
    if (!given) return;
    const labels = this.#withWithdrawals(work, work.screen ? given : this.#ownParts(work, given));
    const { images, leases, screen } = work;
    const unchanged = (/** @type {Label} */ label) =>
      work.kind === undefined && same(this.history.saved(label.image)?.verdict, label.verdict);
    const idle = labels.length === 0 || (!leases.length && !this.history.current?.refusal && labels.every(unchanged));
    if (!idle) this.history.add({ key: newKey(), kind: kindOf(work, labels), labels, screen, lease: leases[0] });
    this.deck.skip(leases.filter((_, i) => !labels.some(({ image }) => image === images[i])));
    this.#moveOn([...images, ...labels.map(({ image }) => image)]);
  }

  /**
   * @param {Work} work
   * @param {Label[]} labels for the leased image and the rest of its event
   */
  #ownParts({ images, saved = {}, unfinished = [], kind }, labels) {
    const label = labels.find(({ image }) => image === images[0]);
    const rest = labels.filter((other) => other !== label);
    if (!label) return rest;
    // Where only one thing is asked, to save it unchanged is to confirm it.
    const confirms = kind === "settle" && Object.keys(label.verdict.answers ?? {}).length === 1;
    const finished = Object.entries(saved).filter(([name]) => !unfinished.includes(name));
    const own = confirms ? label : ownPart(label, Object.fromEntries(finished));
    return saysNothing(own.verdict) ? rest : [own, ...rest];
  }

  /**
   * Skipping an image of a reopened screen or event takes back the answers that it was given.
   * @param {Work} work
   * @param {Label[]} labels
   * @returns {Label[]}
   */
  #withWithdrawals({ images, leases, screen }, labels) {
    if (leases.length || (!screen && images.length === 1)) return labels;
    const asked = this.source.workspace.questions.filter(({ id }) => !screen || id === screen.question);
    const withdraw = asked.map(({ name }) => name);
    return images.flatMap((image) => {
      const label = labels.find((other) => other.image === image);
      if (label) return [label];
      return this.history.saved(image) ? [{ image, verdict: { withdraw } }] : [];
    });
  }

  #skip() {
    const work = this.#shown;
    if (!work || !this.#seen()) return;
    this.deck.skip(work.leases);
    this.#moveOn(work.leases.length ? work.images : []);
  }

  /** @param {{id: number}[]} done images that the deck need no longer offer */
  #moveOn(done) {
    this.deck.drop(done.map(({ id }) => id));
    this.#leaveDetour();
    this.deck.fill();
  }

  #leaveDetour() {
    const back = this.deck.detour && this.#handedOver?.back;
    this.#handedOver = undefined;
    if (back) this.outbox.drained.then(() => this.outbox.entries.length === 0 && location.assign(back));
    this.deck.detour = undefined;
    this.deck.store();
    this.present();
    if (!this.history.current) return;
    this.history.current = undefined;
    this.history.render();
  }

  /** @param {Work} work */
  async #detour(work) {
    await this.source.prepare(work);
    this.deck.detour = work;
    this.deck.store();
    this.present();
  }

  /**
   * @param {Entry} entry
   * @param {string} [note]
   */
  async #revisit(entry, note = "Correcting an earlier label") {
    const images = entry.labels.map(({ image }) => image);
    const { screen } = entry;
    const labels = entry.labels.map((label) => this.history.saved(label.image) ?? label);
    const verdicts = labels.map((label) => {
      const verdict = screen ? label.verdict : asShown(label);
      return saysNothing(verdict) && (screen || labels.length > 1) ? null : verdict;
    });
    const draft = screen || labels.length === 1 ? verdicts : eventDraft(this.source.workspace.questions, verdicts);
    const kind = entry.kind === "settle" ? entry.kind : undefined;
    await this.#detour({
      images,
      leases: [],
      screen,
      draft,
      saved: labels[0]?.saved,
      kind,
      note: entry.refusal ?? note,
    });
    this.history.current = entry;
    this.history.render();
  }

  /** @param {number} by labels into the past */
  async #step(by) {
    const { shown, current } = this.history;
    const index = (current ? shown.indexOf(current) : -1) + by;
    const entry = shown[index];
    if (entry) await this.#revisit(entry);
    else if (index < 0) this.#leaveDetour();
  }

  async #undo() {
    const entry = await this.history.undo();
    const restored = entry.labels.every(({ image }) => this.history.saved(image));
    await this.#revisit(entry, restored ? "Correction undone" : "Undone. Answer again, or move on");
  }

  async #redo() {
    const entry = await this.history.redo();
    this.#moveOn(entry.labels.map(({ image }) => image));
    toast("Redone.");
  }

  /** @param {() => Promise<void>} task */
  #inTurn(task) {
    this.#turn = this.#turn.then(task).catch(report);
  }
}

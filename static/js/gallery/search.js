// The results of a search by words: tick some, and label them or have them asked next.
import { get, post } from "../api.js";
import { el, fill, find, report, toast } from "../dom.js";
import { count } from "../format.js";
import { kindOf } from "../kinds/kinds.js";
import { tileEntry } from "./viewer.js";

/** @import { Question } from "../questions.js" */
/** @import { Item } from "./item.js" */

/** With nothing ticked, this many of the best matches are asked next. */
const firstFew = 20;
/** The API's limit for one action. */
const mostAtOnce = 500;

export class SearchResults {
  /** @type {{id: number, labelled: boolean, box: HTMLInputElement, holder: HTMLElement}[]} in the order shown */
  #entries = [];
  #lastTicked = 0;
  #ask = el("button", { type: "button", onclick: () => this.#askNext().catch(report) });
  #label = el("button", { class: "primary" });
  #undo = el("button", { type: "button", hidden: true }, "Undo");

  /**
   * @param {Question[]} questions
   * @param {Question | undefined} question the one that is shown and answered
   */
  constructor(questions, question) {
    this.questions = questions;
    this.question = question;
  }

  /** @param {Item} item */
  entry(item) {
    const index = this.#entries.length;
    const box = el("input", { type: "checkbox", "aria-label": `Select ${item.image.file_name}` });
    box.addEventListener("click", (event) => this.#ticked(index, event.shiftKey));
    const holder = el("ul", {}, tileEntry(item, this.questions, this.question));
    this.#entries.push({ id: item.image.id, labelled: Boolean(item.label), box, holder });
    return el("li", { class: "selectable" }, el("label", {}, box), holder);
  }

  /** @param {number} searched the number of images that the search could see */
  show(searched) {
    const { question } = this;
    const answer = question && kindOf(question).correction?.(question, undefined);
    const onsubmit = (/** @type {SubmitEvent} */ event) => {
      event.preventDefault();
      this.#labelTicked(answer?.read()).catch(report);
    };
    const about = searched
      ? `The best matches among ${count(searched, "image")} come first; those kept for blind audits are left out. Tick images, with Shift for a run of them.`
      : "The model that reads words has seen no image yet. Search again in a moment.";
    const actions = el(
      "form",
      { class: "row", onsubmit },
      this.#ask,
      answer && [answer.element, this.#label],
      this.#undo,
    );
    fill(find("#found"), el("p", { class: "hint" }, about), searched > 0 && actions);
    find("#found").hidden = false;
    this.#describeButtons();
  }

  get #chosen() {
    return this.#entries.filter(({ box }) => box.checked);
  }

  /**
   * @param {number} index
   * @param {boolean} run all from the last one ticked follow this one
   */
  #ticked(index, run) {
    const from = run ? this.#lastTicked : index;
    const { checked } = this.#entries[index].box;
    for (const { box } of this.#entries.slice(Math.min(from, index), Math.max(from, index) + 1)) box.checked = checked;
    this.#lastTicked = index;
    this.#describeButtons();
  }

  #describeButtons() {
    const { length } = this.#chosen;
    this.#ask.textContent = length ? `Ask ${count(length, "image")} next` : `Ask the first ${firstFew} next`;
    this.#label.textContent = length ? `Label ${count(length, "image")}` : "Label the ticked";
    this.#label.disabled = length === 0 || length > mostAtOnce;
    this.#ask.disabled = length > mostAtOnce;
  }

  async #askNext() {
    const unlabelled = this.#entries.filter(({ labelled }) => !labelled);
    const chosen = this.#chosen.length ? this.#chosen : unlabelled.slice(0, firstFew);
    const { queued } = await post("/ask-next", { images: chosen.map(({ id }) => id) });
    if (queued) toast(`${count(queued, "image")} will be asked next.`);
    else toast("None of these needs an answer.", "warn");
  }

  /** @param {unknown} answer */
  async #labelTicked(answer) {
    if (answer === undefined || !this.question) return toast("Choose the answer first.", "warn");
    const chosen = this.#chosen;
    const answers = { [this.question.name]: answer };
    const { action } = await post("/actions", {
      kind: "grid",
      labels: chosen.map(({ id }) => ({ image: id, answers })),
    });
    const redraw = () =>
      Promise.all(
        chosen.map(async (entry) => {
          /** @type {Item} */
          const item = await get(`/gallery/${entry.id}`);
          entry.labelled = Boolean(item.label);
          fill(entry.holder, tileEntry(item, this.questions, this.question));
        }),
      );
    for (const { box } of chosen) box.checked = false;
    this.#describeButtons();
    this.#undo.hidden = false;
    this.#undo.onclick = () => {
      this.#undo.hidden = true;
      post(`/actions/${action}/undo`).then(redraw).catch(report);
    };
    toast(`${count(chosen.length, "image")} labelled.`);
    await redraw();
  }
}

// The bar that acts on the selected images, with its undo.
import { ApiError, get, post, searchOf } from "../api.js";
import { confirmAction, el, fill, find, report, toast } from "../dom.js";
import { count } from "../format.js";
import { kindOf } from "../kinds/kinds.js";
import { classesByName } from "../questions.js";
import { answerTo } from "./item.js";

/** @import { Selection } from "./selection.js" */
/** @typedef {Record<string, string | string[]>} Query */
/** @typedef {{action: number, changed: number, accepted: number, measuring: number, unchanged: number}} Outcome */

/** The API's limit for images to be asked next. */
const MOST_ASKED = 500;
const UNDO_KEY = "gallery-undo";

/** @type {Record<string, string>} */
const DONE = {
  label: "labelled",
  add_tag: "tagged",
  remove_tag: "untagged",
  accept: "accepted",
  set_aside: "set aside",
  reopen: "reopened",
};

/** @returns {{action: number, said: string}[]} what this tab has done, which outlasts a change of filter and a reload */
function undoable() {
  return JSON.parse(sessionStorage.getItem(UNDO_KEY) ?? "[]");
}

/**
 * @param {string} verb
 * @param {Outcome} outcome
 */
function inWords(verb, { changed, accepted, measuring, unchanged }) {
  const repeated = verb === "accept" ? 0 : accepted;
  return [
    changed > repeated && `${count(changed - repeated, "image")} ${DONE[verb]}.`,
    repeated > 0 && `${count(repeated, "image")} accepted, since the answer was the model's own.`,
    measuring > 0 && `${count(measuring, "audit or test image")} left out.`,
    unchanged > 0 && `${count(unchanged)} unchanged.`,
  ]
    .filter(Boolean)
    .join(" ");
}

export class BulkBar {
  #size = el("strong", { role: "status" });
  #outcome = el("span", { role: "status", class: "muted" });
  #actions = el("fieldset", { class: "row", "aria-label": "With the selected images" });
  /** @type {Map<string, HTMLElement>} */
  #keys = new Map();
  #clear = this.#button("Clear", "Escape", () => this.selection.clear());
  #undo = this.#button("Undo", "z", () => this.#takeBack());
  #busy = false;

  /**
   * @param {Selection} selection
   * @param {Query} query the filters
   * @param {boolean} ranked the list has no end to speak of, so only what is loaded can be selected
   */
  constructor(selection, query, ranked) {
    this.selection = selection;
    this.query = query;
    const selectAll = async () => selection.selectAll(ranked ? undefined : (await get("/gallery/count", query)).images);
    const all = this.#button(ranked ? "Select all shown" : "Select all that match", "a", selectAll);
    all.id = "select-all";
    this.#undo.id = "undo";
    const { question } = selection;
    const answerable = question && !kindOf(question).hasPoints;
    fill(
      this.#actions,
      this.#answering(),
      answerable && this.#button("Accept the guesses", "y", () => this.#accept(), "accept"),
      this.#button("Unnameable", "u", () => this.#do("label", { unnameable: true }), "unnameable"),
      this.#button("Set aside", "x", () => this.#do("set_aside"), "set-aside"),
      this.#button("Reopen", "o", () => this.#do("reopen"), "reopen"),
      this.#button("Ask next", "n", () => this.#askNext(), "ask-next"),
    );
    const head = el("div", { class: "row" }, this.#size, all, this.#clear, this.#undo, this.#outcome);
    fill(find("#bulk"), head, this.#actions);
    this.update();
  }

  update() {
    const { size } = this.selection;
    const last = undoable().at(-1);
    this.#size.textContent = `${count(size)} selected`;
    this.#actions.disabled = size === 0;
    this.#clear.disabled = size === 0;
    this.#undo.disabled = !last;
    this.#undo.title = last?.said ?? "";
    find("#bulk").classList.toggle("active", size > 0);
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const { target, key } = event;
    const typing = target instanceof Element && target.matches("select, textarea, input:not([type=checkbox])");
    const control = this.#keys.get(key);
    const browsers = event.altKey || ((event.ctrlKey || event.metaKey) && !["a", "z"].includes(key));
    if (!control || typing || browsers || event.repeat || document.querySelector("dialog[open]")) return;
    event.preventDefault();
    if (control instanceof HTMLButtonElement) control.click();
    else control.focus();
  }

  /**
   * @param {string} text
   * @param {string} key
   * @param {() => unknown} act
   * @param {string} [id]
   */
  #button(text, key, act, id) {
    const onclick = () => this.#run(act);
    const shown = el("kbd", { "aria-hidden": "true" }, key === "Escape" ? "Esc" : key.toUpperCase());
    const button = el("button", { type: "button", class: "small", id, onclick, "aria-keyshortcuts": key }, text, shown);
    this.#keys.set(key, button);
    return button;
  }

  /** @param {() => unknown} act */
  async #run(act) {
    if (this.#busy) return;
    this.#busy = true;
    try {
      await act();
    } catch (error) {
      report(error);
    }
    this.#busy = false;
  }

  #answering() {
    const { question } = this.selection;
    const kind = question && kindOf(question);
    const answer = question && kind?.correction?.(question, undefined);
    if (!question || !answer) return null;
    const tagging = kind?.classNoun && !kind.oneClass;
    const tags = el("select", { "aria-label": question.name });
    tags.append(...classesByName(question).map(({ name }) => el("option", { value: name }, name)));
    const label = () => {
      const given = answer.read();
      if (given === undefined) return toast("Choose the answer first.", "warn");
      return this.#do("label", { answers: { [question.name]: given } });
    };
    const onsubmit = (/** @type {SubmitEvent} */ event) => {
      event.preventDefault();
      this.#run(tagging ? () => this.#do("add_tag", { tag: tags.value }) : label);
    };
    const input = tagging ? tags : answer.element;
    this.#keys.set("l", input.querySelector("input") ?? input);
    return el(
      "form",
      { class: "row", onsubmit },
      el("kbd", { "aria-hidden": "true" }, "L"),
      input,
      el("button", { class: "small primary" }, tagging ? "Add the tag" : "Label"),
      tagging && this.#button("Remove it", "r", () => this.#do("remove_tag", { tag: tags.value }), "remove-tag"),
    );
  }

  #accept() {
    const { question, chosen } = this.selection;
    const shown = chosen
      .map(({ item }) => [item.image.id, question && answerTo(question, item.prediction)])
      .filter(([, guess]) => typeof guess === "string");
    return this.#do("accept", { shown: Object.fromEntries(shown) });
  }

  /**
   * @param {string} verb
   * @param {object} [details]
   */
  async #do(verb, details = {}) {
    const { selection } = this;
    const { chosen, size, request } = selection;
    const unseen = size - chosen.length;
    const warning = el("p", {}, `${count(unseen)} of them are not on this page. One undo takes it all back.`);
    if (unseen > 0 && !(await confirmAction(`Change ${count(size, "image")}?`, warning, "Go ahead"))) return;
    this.#outcome.textContent = "Saving…";
    /** @type {Outcome} */
    const outcome = await post(`/gallery/actions?${searchOf(this.query)}`, {
      do: verb,
      ...request,
      ...details,
    }).finally(() => fill(this.#outcome));
    const said = inWords(verb, outcome);
    const others = undoable().filter(({ action }) => action !== outcome.action);
    sessionStorage.setItem(UNDO_KEY, JSON.stringify([...others, { action: outcome.action, said }]));
    this.#outcome.textContent = said;
    // The bar's buttons are about to be disabled, which would drop the focus.
    if (this.#actions.contains(document.activeElement))
      chosen.at(-1)?.holder.querySelector("button")?.focus({ preventScroll: true });
    selection.clear();
    selection.redraw(chosen);
  }

  async #takeBack() {
    const done = undoable();
    const last = done.pop();
    if (!last) return;
    const forget = () => sessionStorage.setItem(UNDO_KEY, JSON.stringify(done));
    try {
      await post(`/actions/${last.action}/undo`);
      forget();
    } catch (error) {
      if (error instanceof ApiError && !error.temporary) forget();
      throw error;
    } finally {
      this.update();
    }
    this.#outcome.textContent = `Undone: ${last.said}`;
    this.selection.redraw(this.selection.entries);
  }

  async #askNext() {
    const images = this.selection.chosen.slice(0, MOST_ASKED).map(({ item }) => item.image.id);
    const { queued } = await post("/ask-next", { images });
    this.#outcome.textContent = queued
      ? `${count(queued, "image")} will be asked next.`
      : "None of these needs an answer.";
  }
}

// A searchable list of classes, with a digit for each of the first ten, and a row that adds a new one.

import { get, post } from "../api.js";
import { el, fill, report } from "../dom.js";
import { liveClasses } from "../questions.js";
import { searchClasses } from "./class-search.js";
import { thumbnail } from "./examples.js";
import { digitOf } from "./keys.js";

/** @import {Class, Example, Image, Question} from "./types.js" */

/** Further classes are reached by typing. */
const maxRows = 200;
/** Other questions leave the list at least this many rows. The half row shows that it scrolls. */
const assuredRows = 5.5;
const newClass = -1;

export class ClassList {
  /** @type {number[]} class ids, likeliest first */
  likely = [];
  /** @type {Map<number | undefined, Image>} an example of each class */
  #pictures = new Map();
  /** @type {Map<number, HTMLElement>} */
  #rows = new Map();
  highlighted = 0;
  /** @type {((row: HTMLElement, id: number) => void) | undefined} adds to each row what its owner has to say */
  decorate;

  /**
   * @param {Question} question
   * @param {(id: number) => void} picked
   * @param {(id: number) => void} moved the highlight was moved with the arrow keys or by typing
   * @param {[one: string, many: string]} [noun] what the classes are called
   */
  constructor(question, picked, moved, noun = ["class", "classes"]) {
    this.noun = noun;
    this.question = question;
    this.picked = picked;
    this.moved = moved;
    const id = `classes-${crypto.getRandomValues(new Uint32Array(1))}`;
    this.list = el("div", { id, class: "classes", role: "listbox", tabindex: 0, "aria-label": question.name });
    this.search = el("input", {
      class: "search",
      role: "combobox",
      tabindex: -1,
      placeholder: `Type to find or add a ${noun[0]}`,
      autocomplete: "off",
      autocapitalize: "off",
      spellcheck: "false",
      "aria-label": `Find or add a ${noun[0]} of ${question.name}`,
      "aria-controls": id,
      "aria-expanded": true,
      oninput: () => this.#filter(),
    });
    this.note = el("p", { class: "hint" });
    this.description = el("p", { class: "class-description" });
    this.element = el("div", { class: "class-list" }, this.search, this.list, this.description, this.note);
    this.render();
  }

  get searching() {
    return this.search.value.trim() !== "";
  }

  /** Clears the search, and gives the keys back to the page. */
  reset() {
    if (document.activeElement === this.search) this.list.focus();
    if (!this.search.value) return;
    this.search.value = "";
    this.render();
  }

  /** @param {number} id a class, or 0 for none */
  highlight(id) {
    this.#rows.get(this.highlighted)?.setAttribute("aria-selected", "false");
    this.highlighted = id;
    const row = this.#rows.get(id);
    row?.setAttribute("aria-selected", "true");
    for (const owner of [this.list, this.search]) owner.setAttribute("aria-activedescendant", row?.id ?? "");
    this.description.textContent = this.#descriptionOf(id);
  }

  /** @type {(key: string, event: KeyboardEvent) => boolean} */
  press(key, event) {
    const inSearch = document.activeElement === this.search;
    const digit = digitOf(key, event);
    if (digit === undefined && /^\p{L}$/u.test(key)) {
      // The letter lands in the field.
      this.search.focus();
      return true;
    }
    if (digit !== undefined) {
      const id = this.#keys().get(digit);
      const startsName = liveClasses(this.question).some(({ name }) => name.startsWith(digit) && name !== digit);
      // A digit picks its class at once, unless it could be the start of a name.
      if (!id || startsName) return this.#searchFrom(digit, event);
      if (!event.repeat) this.#pick(id);
    } else if (key === "/") this.search.focus();
    else if (key === "ArrowDown" || key === "ArrowUp") this.#step(key === "ArrowDown" ? 1 : -1);
    else if (key === "Escape" && inSearch) this.#cancel();
    else if (key === "Enter" && this.searching) this.#pick(this.highlighted);
    else if (key === "Shift+Enter" && this.searching) this.#pick(newClass);
    else return false;
    event.preventDefault();
    return true;
  }

  /** @type {(digit: string, event: KeyboardEvent) => true} */
  #searchFrom(digit, event) {
    this.search.focus();
    // The key lands in the field, unless the layout puts another character on it.
    if (event.key === digit) return true;
    event.preventDefault();
    this.search.value = digit;
    this.#filter();
    return true;
  }

  /** The class of each digit: the one that has it for a name, or else the one at that place in the list. */
  #keys() {
    const classes = liveClasses(this.question);
    const isDigit = (/** @type {Class} */ { name }) => /^\d$/.test(name);
    /** @type {Map<string, number>} */
    const keys = new Map();
    for (const { id } of classes.filter((one) => one.id <= 10 && !isDigit(one))) keys.set(String(id % 10), id);
    for (const { id, name } of classes.filter(isDigit)) keys.set(name, id);
    return keys;
  }

  /** Lets the owner decorate the rows anew. */
  redecorate() {
    for (const [id, row] of this.#rows) this.decorate?.(row, id);
  }

  /**
   * Changes only the pictures, since a row that was replaced under the pointer would lose its click.
   * @param {Example[]} examples
   */
  showExamples(examples) {
    const before = this.#pictures;
    this.#pictures = new Map(examples.toReversed().map((example) => [example.class, example.image]));
    for (const [id, row] of this.#rows) {
      if (before.get(id)?.id !== this.#pictures.get(id)?.id) row.firstChild?.replaceWith(this.#picture(id));
    }
  }

  /** @param {number} id */
  #picture(id) {
    const image = this.#pictures.get(id);
    return image ? thumbnail(image) : el("span", { class: "thumbnail" }, id === newClass && "+");
  }

  /** @param {number} id */
  #descriptionOf(id) {
    return this.question.classes?.[id - 1]?.description ?? "";
  }

  /** Rebuilds the rows from the question and the search. */
  render() {
    const typed = this.search.value.trim();
    const keys = this.#keys();
    const digits = new Map([...keys].map(([digit, id]) => [id, digit]));
    const found = typed ? searchClasses(liveClasses(this.question), typed, this.likely) : liveClasses(this.question);
    // A digit that began a search still leads to its own class, with Enter.
    const keyed = liveClasses(this.question).filter(({ id }) => id === keys.get(typed));
    const classes = [...new Set([...keyed, ...found])];
    this.#rows.clear();
    for (const { id, name } of classes.slice(0, maxRows)) {
      this.#addRow(id, name, digits.has(id) && !typed && el("kbd", {}, digits.get(id)));
    }
    if (typed && !classes.some(({ name }) => name.toLowerCase() === typed.toLowerCase())) {
      this.#addRow(newClass, `New ${this.noun[0]} “${typed}”`, el("kbd", {}, "⇧ Enter"));
    }
    // The list keeps its height during a search, so that the questions below stay still.
    this.list.style.setProperty("--rows", String(Math.min(assuredRows, liveClasses(this.question).length)));
    this.list.classList.toggle("long", liveClasses(this.question).length > assuredRows);
    fill(this.list, [...this.#rows.values()]);
    this.description.hidden = !liveClasses(this.question).some((live) => live.description);
    const more = classes.length > maxRows ? `Type to reach ${classes.length - maxRows} more.` : "";
    this.note.textContent = this.#rows.size ? more : `No ${this.noun[1]} yet. Type a name to add the first.`;
    this.highlight(this.highlighted);
  }

  /** @type {(id: number, name: string, key: HTMLElement | false) => void} */
  #addRow(id, name, key) {
    const attributes = { id: `${this.list.id}-${id}`, role: "option", "aria-selected": false };
    const description = this.#descriptionOf(id);
    const aside = description !== "" && el("span", { class: "aside", title: description }, description);
    const row = el("div", attributes, this.#picture(id), el("span", { class: "name" }, name, aside), key);
    row.addEventListener("click", () => this.#pick(id));
    this.decorate?.(row, id);
    this.#rows.set(id, row);
  }

  #filter() {
    // The key that opens the search is no part of it.
    if (this.search.value === "/") this.search.value = "";
    this.render();
    // A typing slip followed by Enter must not add a class, so that row is never chosen unasked.
    const [first = 0] = this.searching ? this.#rows.keys() : [];
    this.highlight(Math.max(0, first));
    this.list.scrollTop = 0;
    this.moved(this.highlighted);
  }

  #cancel() {
    this.reset();
    this.moved(0);
  }

  /** @param {number} by */
  #step(by) {
    const ids = [...this.#rows.keys()];
    const from = ids.indexOf(this.highlighted);
    const id = ids.at(from < 0 ? Math.min(0, by) : (from + by) % ids.length) ?? 0;
    this.highlight(id);
    this.#rows.get(id)?.scrollIntoView({ block: "nearest" });
    this.moved(id);
  }

  /** @param {number} id */
  #pick(id) {
    if (id === newClass) return void this.#add().catch(report);
    if (!id) return;
    this.reset();
    this.picked(id);
  }

  async #add() {
    const name = this.search.value;
    const added = await post(`/questions/${this.question.id}/classes`, { name });
    /** @type {{questions: Question[]}} */
    const { questions } = await get("/questions");
    this.question.classes = questions.find(({ id }) => id === this.question.id)?.classes;
    // The person may have gone on to something else meanwhile.
    if (this.search.value === name) this.#pick(added.id);
    else this.render();
  }
}

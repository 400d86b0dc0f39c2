// What the page knows of the project: its questions, instructions and example images.

import { get } from "../api.js";
import { kindOf } from "../kinds/kinds.js";

/** @import {Answer, Example, Question} from "./types.js" */

export class Workspace extends EventTarget {
  /** Names this person in this project. Several projects may be served from one address in turn. */
  owner = "";
  instructions = "";
  /** @type {Question[]} */
  questions = [];
  /** @type {Record<number, Example[]>} by question id */
  examples = {};
  refreshedAt = 0;
  #asked = 0;
  #answered = 0;

  /** Asks the server again, and sends "change" if anything has. */
  async refresh() {
    const turn = ++this.#asked;
    const reply = await get("/workspace");
    // A reply that was overtaken could take away a class that has just been added.
    if (turn < this.#answered) return;
    this.#answered = turn;
    if (this.owner && this.owner !== reply.owner) {
      // What waits to be sent is not this person's, or not this project's.
      location.reload();
      throw new Error("Someone else has signed in.");
    }
    this.refreshedAt = performance.now();
    const changed = /** @type {const} */ (["owner", "instructions", "questions", "examples"]).filter(
      (part) => JSON.stringify(this[part]) !== JSON.stringify(reply[part]),
    );
    for (const part of changed) this[part] = reply[part];
    if (changed.length) this.dispatchEvent(new Event("change"));
  }

  /**
   * Takes answers as the server gives them, and names each class by its id, which outlives a rename or a merge.
   * @param {Record<string, any>} [answers]
   * @returns {Promise<Record<string, Answer>>}
   */
  async withIDs(answers = {}) {
    const convert = () =>
      Object.entries(answers).map(([name, answer]) => {
        const question = this.questions.find((known) => known.name === name);
        return [name, question && (answer === null ? null : kindOf(question).withIDs(question, answer))];
      });
    if (convert().some(([, answer]) => answer === undefined)) await this.refresh();
    return Object.fromEntries(convert().filter(([, answer]) => answer !== undefined));
  }

  /** @param {number | undefined} id */
  question(id) {
    return this.questions.find((question) => question.id === id);
  }
}

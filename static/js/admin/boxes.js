// The files page's card on boxes.

import { call, get, inTurns, post } from "../api.js";
import { el, fill, find, toast } from "../dom.js";
import { count } from "../format.js";
import { onSubmit, showSaved } from "./forms.js";

/**
 * @typedef {{on: boolean, confidence: number, given: boolean, kept: number, doubtful: number, bare: number,
 *   unread: number, notes?: string[]}} Boxes
 */

const form = find("#box-settings", HTMLFormElement);
const file = find("[name=boxes]", HTMLInputElement);
const confidence = find("[name=confidence]", HTMLInputElement);
const on = find("[name=on]", HTMLInputElement);

/** Shows the counts, and leaves alone what is being typed. */
export const showBoxes = inTurns(async () => {
  /** @type {Boxes} */
  const boxes = await get("/boxes");
  showSaved(confidence, boxes.confidence);
  on.defaultChecked = boxes.on;
  find("#box-choices").hidden = !boxes.given;
  const unread = boxes.unread ? ` The boxes of ${count(boxes.unread, "file")} are still being read.` : "";
  find("#box-counts").textContent =
    `Boxes that reach it: ${count(boxes.kept)}. Below it: ${count(boxes.doubtful)}. Images with none: ${count(boxes.bare)}.${unread}`;
  form.hidden = false;
});

/** @param {() => unknown} changed is called once there are other images to read */
export function offerBoxes(changed) {
  onSubmit(form, async () => {
    const [chosen] = file.files ?? [];
    if (!chosen && find("#box-choices").hidden) throw new Error("Choose a file of boxes first.");
    const edited = confidence.value !== confidence.defaultValue || on.checked !== on.defaultChecked;
    if (edited) await call("PUT", "/boxes", { on: on.checked, confidence: confidence.valueAsNumber });
    /** @type {Partial<Boxes>} */
    const { notes = [] } = chosen ? await post("/boxes", chosen) : {};
    fill(
      find("#box-notes"),
      notes.map((note) => el("p", { class: "notice warn" }, note)),
    );
    await showBoxes();
    form.reset();
    toast("Saved.");
    changed();
  });
}

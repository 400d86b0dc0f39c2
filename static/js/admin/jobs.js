// The jobs that set-up starts from. Each asks the little that it must, and picks the rest.

import { call, get, post } from "../api.js";
import { el } from "../dom.js";
import { kinds } from "../kinds/kinds.js";
import { names } from "../kinds/names.js";
import { meansEmpty } from "../questions.js";
import { folderLevels } from "./folder-levels.js";
import { checkbox, field, onSubmit } from "./forms.js";

/** @import { Question } from "../questions.js" */

/**
 * Settings are saved before questions, so that a form which was refused can be sent again.
 * @typedef {object} Job
 * @property {string} title
 * @property {string} hint
 * @property {() => {parts: HTMLElement[], save: () => Promise<unknown>}} form
 */

const MOST_ANIMALS = 20;
const TEAM_SECOND_OPINIONS = 0.2;

/** @type {Record<string, Job>} */
export const jobs = {
  "camera-traps": {
    title: "Camera traps",
    hint: "Which species came, where and when",
    form: cameraTraps,
  },
  "body-points": {
    title: "Body points",
    hint: "Track a nose, a paw or a joint through films or photos",
    form: bodyPoints,
  },
  score: {
    title: "A score",
    hint: "Rate or measure each image on a scale",
    form: score,
  },
  sorting: {
    title: "Sorting into classes",
    hint: "Sort a folder, or build a training set",
    form: sorting,
  },
};

/**
 * @param {Job} job
 * @param {() => unknown} done
 * @returns {HTMLFormElement}
 */
export function jobForm(job, done) {
  const { parts, save } = job.form();
  const footer = el("div", { class: "row end" }, el("button", { class: "primary" }, "Set up"));
  return onSubmit(el("form", { class: "stack" }, parts, footer), async () => {
    await save();
    await done();
  });
}

/**
 * @param {string} example
 * @returns {HTMLTextAreaElement}
 */
function classList(example) {
  return el("textarea", { name: "classes", rows: 5, placeholder: example });
}

/** @type {Job["form"]} */
function cameraTraps() {
  const list = classList("deer\nfox\nwild pig");
  const counted = checkbox("count", "Also ask how many animals there are");
  const levels = folderLevels(["site", "camera"]);
  const listHint =
    "One a line. You can add more as you meet them. The class “empty” is added for frames with no animal.";
  const events = "Photos that a camera took close together count as one event. The Files page sets how close.";
  const save = async () => {
    await levels.save();
    const typed = names(list.value);
    const empty = typed.find(meansEmpty) ?? "empty";
    /** @type {Question} */
    const species = await post("/questions", { name: "species", kind: "classes", classes: [...typed, empty] });
    if (!counted.input.checked) return;
    const classes = species.classes?.filter(({ name }) => meansEmpty(name)).map(({ id }) => id);
    const only_if = { question: species.id, not: true, classes };
    await post("/questions", { name: "count", kind: "slider", min: 1, max: MOST_ANIMALS, step: 1, only_if });
  };
  return {
    parts: [field("Species", list, listHint), counted.element, levels.element, el("p", { class: "hint" }, events)],
    save,
  };
}

/** @type {Job["form"]} */
function bodyPoints() {
  const points = kinds.landmarks.fields({});
  const note = "One animal an image. From films, varied frames are picked for you, and the model places the rest.";
  return {
    parts: [points.element, el("p", { class: "hint" }, note)],
    save: () => post("/questions", { name: "pose", kind: "landmarks", ...points.read() }),
  };
}

/** @type {Job["form"]} */
function score() {
  const name = el("input", { name: "name", required: true, autocomplete: "off", placeholder: "leaf damage" });
  const range = kinds.slider.fields({});
  const instructions = el("textarea", {
    name: "instructions",
    rows: 2,
    placeholder: "0 is untouched. 100 is all eaten.",
  });
  const team = checkbox("team", "Several people will score");
  const levels = folderLevels(["group"]);
  const teamHint =
    "Some images then go to two of them, to measure how well they agree, and nobody sees the model’s guess.";
  const save = async () => {
    await levels.save();
    if (team.input.checked) {
      const { instructions, audit_share } = await get("/settings");
      await call("PUT", "/settings", { instructions, audit_share, second_opinion_share: TEAM_SECOND_OPINIONS });
    }
    const asking = { instructions: instructions.value.trim(), no_suggestions: team.input.checked };
    await post("/questions", { name: name.value, kind: "slider", ...range.read(), ...asking });
  };
  return {
    parts: [
      field("What is scored", name, "A word or two. It is also the column’s name in exports."),
      range.element,
      field("What the numbers mean (optional)", instructions, "Everyone sees this while they score."),
      el("div", {}, team.element, el("p", { class: "hint" }, teamHint)),
      levels.element,
    ],
    save,
  };
}

/** @type {Job["form"]} */
function sorting() {
  const name = el("input", { name: "name", required: true, autocomplete: "off", value: "class" });
  const list = classList("apple\npear\nother");
  const several = checkbox("several", "An image can be in several classes, or in none");
  return {
    parts: [
      field("Classes", list, "One a line. You can add more as you meet them."),
      several.element,
      field("Name of the column in exports", name),
    ],
    save: () => {
      const kind = several.input.checked ? "tags" : "classes";
      return post("/questions", { name: name.value, kind, classes: names(list.value) });
    },
  };
}

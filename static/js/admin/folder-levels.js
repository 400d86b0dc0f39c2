// Set-up's field for the names of the folder levels, with a guess at them from one image's path.

import { call, get } from "../api.js";
import { el, report } from "../dom.js";
import { field } from "./forms.js";

const UNNAMED = "_";
const RETRY_MS = 1000;

/**
 * @param {string} path
 * @returns {string[]} its folders, without those that a camera makes on its card
 */
function foldersOf(path) {
  const folders = path.split("/").slice(0, -1);
  const card = folders.findIndex((name) => /^(DCIM|[1-9]\d\d[A-Z_][\dA-Z_]{4})$/.test(name));
  return card < 0 ? folders : folders.slice(0, card);
}

/**
 * Names the innermost levels, since naming too high a level "camera" would join the events of several.
 * @param {string[]} folders
 * @param {string[]} usual
 */
function guess(folders, usual) {
  const unnamed = Array(Math.max(0, folders.length - usual.length)).fill(UNNAMED);
  return [...unnamed, ...usual].slice(0, folders.length).join("/");
}

/**
 * @param {string} path
 * @param {string} levels
 */
function preview(path, levels) {
  const folders = path.split("/").slice(0, -1);
  const named = levels
    .split(/[/\\]/)
    .map((name) => name.trim())
    .filter(Boolean)
    .flatMap((name, level) => (name !== UNNAMED && folders[level] ? [`the ${name} “${folders[level]}”`] : []));
  const meaning = named.length ? `has ${named.join(" and ")}` : "gets nothing from its folders";
  return `${path} ${meaning}. Results can be split by these names. Part them with /, and write ${UNNAMED} for a level that means nothing.`;
}

/**
 * It stays hidden for a folder that has no folders in it.
 * @param {string[]} usual what the job's folders tend to stand for, the outermost first
 * @returns {{element: HTMLElement, save: () => Promise<unknown>}}
 */
export function folderLevels(usual) {
  const input = el("input", { name: "levels", autocomplete: "off" });
  const hint = el("span", { class: "hint path" });
  const element = field("What the folders stand for", input);
  element.append(hint);
  element.hidden = true;

  const offer = async () => {
    const { example, levels } = await get("/fields/settings");
    if (!example) return void setTimeout(() => offer().catch(report), RETRY_MS);
    input.value = levels || guess(foldersOf(example), usual);
    input.oninput = () => {
      hint.textContent = preview(example, input.value);
    };
    hint.textContent = preview(example, input.value);
    element.hidden = !example.includes("/");
  };
  offer().catch(report);

  const save = async () => {
    if (element.hidden) return;
    const { event_gap_s } = await get("/fields/settings");
    await call("PUT", "/fields/settings", { levels: input.value, event_gap_s });
  };
  return { element, save };
}

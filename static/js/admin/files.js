// The files page: progress through the folder, and the files that cannot be labelled.

import { get, inTurns, post } from "../api.js";
import { el, fill, find, report } from "../dom.js";
import { count, duration } from "../format.js";
import { offerBoxes, showBoxes } from "./boxes.js";
import { showFields } from "./fields.js";

/** @typedef {{kind: string, file_name: string, reason: string}} Problem */

const listedOfEachKind = 200;
const pollMilliseconds = 1000;

const kinds = {
  unreadable: ["Unreadable", "Mend or replace these, then rescan."],
  missing: ["Missing", "Put these back anywhere in the folder, then rescan."],
  changed: ["Changed", "The new picture counts as a new image."],
  undetected: [
    "The detector failed",
    "These are not known to be empty. Run the detector on them again, and add its boxes.",
  ],
  no_features: ["Without features", "Add rows for these to the features file, then restart."],
  damaged: ["Damaged", "What can be read of these is on offer."],
  video: ["Videos", "Install ffmpeg, then rescan."],
};

/**
 * @param {Problem} problem
 * @returns {HTMLElement}
 */
function row({ file_name, reason }) {
  const detail = el("p", { class: "sentence" }, reason);
  return el("tr", {}, el("th", { scope: "row", class: "path" }, file_name), el("td", {}, detail));
}

const showProblems = inTurns(async () => {
  /** @type {{counts: Record<string, number>, problems: Problem[]}} */
  const { counts, problems } = await get("/files/problems", { limit: listedOfEachKind });
  const whole = () => el("a", { href: "/api/v1/files/problems", download: "files.json" }, "Download the whole list");
  const cards = Object.entries(kinds)
    .filter(([kind]) => counts[kind])
    .map(([kind, [title, advice]]) =>
      el(
        "section",
        { class: "card stack", id: kind },
        el("div", {}, el("h2", {}, `${title} (${count(counts[kind])})`), el("p", { class: "muted" }, advice)),
        el("table", { class: "problems" }, el("tbody", {}, problems.filter((p) => p.kind === kind).map(row))),
        counts[kind] > listedOfEachKind && el("p", {}, `These are the first ${listedOfEachKind}. `, whole()),
      ),
    );
  fill(find("#problems"), cards.length ? cards : el("p", { class: "card empty" }, "No file has given trouble."));
});

/** @returns {Promise<boolean>} whether the folder is still being read */
async function showProgress() {
  const { files, images, embedded, labelled, embedding, seconds_remaining, trouble } = await get("/status");
  const counts = { "Image files": files, "Distinct images": images, "Ready to label": embedded, Labelled: labelled };
  fill(
    find("#counts"),
    Object.entries(counts).map(([name, n]) => el("div", {}, el("dt", {}, name), el("dd", {}, count(n)))),
  );
  find("#trouble").textContent = trouble ?? "";
  find("#reading").hidden = !embedding;
  find("#rescan", HTMLButtonElement).disabled = embedding;
  find("progress", HTMLProgressElement).value = images && embedded / images;
  const remaining = seconds_remaining ? `: about ${duration(seconds_remaining)} to go` : "";
  find("#reading p").textContent = `Reading the folder${remaining}. Labelling can go on meanwhile.`;
  return embedding;
}

async function follow() {
  while (await showProgress()) await new Promise((resolve) => setTimeout(resolve, pollMilliseconds));
  await Promise.all([showProblems(), showFields(), showBoxes()]);
}

find("#rescan").addEventListener("click", () => post("/files/rescan").then(follow).catch(report));
offerBoxes(() => follow().catch(report));
Promise.all([showProblems(), showFields(), showBoxes(), follow()]).catch(report);

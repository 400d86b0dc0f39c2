// The Videos page: the choice of a video, its player, and its downloads.

import { call, get } from "../api.js";
import { el, fill, find, report, toast } from "../dom.js";
import { kindOf } from "../kinds/kinds.js";
import { Player } from "./player.js";

/** @import {Question} from "../questions.js" */

/** @typedef {{mode: string, clips: boolean, videos: {id: number, file_name: string, clip: boolean}[]}} VideoList */

/**
 * @param {number} id
 * @param {Question[]} questions
 */
function showDownloads(id, questions) {
  const withPoints = questions.filter((question) => kindOf(question).hasPoints);
  /** @type {(text: string, query: Record<string, string>) => HTMLElement} */
  const link = (text, query) => {
    const href = `/api/v1/videos/${id}/export?${new URLSearchParams(query)}`;
    return el("a", { class: "button", href, download: true, onclick: () => toast("Predicting every frame…") }, text);
  };
  fill(
    find("#downloads"),
    link("CSV", { format: "csv" }),
    withPoints.map(({ name }) =>
      link(withPoints.length > 1 ? `DeepLabCut CSV: ${name}` : "DeepLabCut CSV", {
        format: "deeplabcut",
        question: name,
      }),
    ),
    withPoints.length > 0 && link("Video with the points", { format: "video" }),
  );
}

/** @param {VideoList} list */
function showMode({ mode, clips }) {
  const choice = find("#video-mode", HTMLSelectElement);
  choice.value = mode;
  find("#video-mode-now").textContent = clips
    ? "Now each short video is one image to label."
    : "Now frames are labelled. Landmarks always need frames.";
  choice.onchange = () =>
    call("PUT", "/videos/settings", { mode: choice.value })
      .then(() => get("/videos"))
      .then(showMode, report);
}

async function start() {
  /** @type {[VideoList, {questions: Question[]}]} */
  const [list, { questions }] = await Promise.all([get("/videos"), get("/questions")]);
  const query = new URLSearchParams(location.search);
  const chosen = list.videos.find(({ id }) => String(id) === query.get("video")) ?? list.videos[0];
  find("#no-videos").hidden = Boolean(chosen);
  if (!chosen) return;
  const choice = find("#video", HTMLSelectElement);
  fill(
    choice,
    list.videos.map(({ id, file_name }) => el("option", { value: id, selected: id === chosen.id }, file_name)),
  );
  choice.addEventListener("change", () => location.assign(`?video=${choice.value}`));
  showMode(list);
  showDownloads(chosen.id, questions);
  find("#video-options").hidden = false;

  const video = { ...(await get(`/videos/${chosen.id}`)), id: chosen.id };
  find("#damage").textContent = video.damage ?? "";
  if (chosen.clip) find("#correct-text").textContent = "Label this clip";
  find("#player").hidden = false;
  new Player(video, questions, Number(query.get("frame")) || 0);
}

start().catch(report);

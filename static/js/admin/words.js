// Offers the model that reads words, and shows how far it has come.

import { call, get } from "../api.js";
import { el, fill, find, report } from "../dom.js";
import { count, duration } from "../format.js";

/**
 * @typedef {object} Words
 * @property {boolean} on
 * @property {boolean} busy
 * @property {number} images
 * @property {number} embedded
 * @property {number} download_bytes
 * @property {number} seconds_remaining
 * @property {string} [trouble]
 */

const pollEvery = 1500;

/** @param {Words} words */
function inWords({ on, busy, images, embedded, download_bytes, seconds_remaining }) {
  const download = `${Math.ceil(download_bytes / 1e6)} MB`;
  const time = duration(Math.max(1, seconds_remaining));
  if (!on) {
    const first = download_bytes
      ? `It downloads ${download} once, and then takes`
      : "It is downloaded already, and takes";
    return `${first} about ${time} for ${count(images, "image")} on this computer. You can label meanwhile.`;
  }
  if (download_bytes) return `Downloading: ${download} to go. You can label meanwhile.`;
  const seen = `It has seen ${embedded.toLocaleString()} of ${count(images, "image")}.`;
  return busy ? `${seen} The rest take about ${time}, and you can label meanwhile.` : seen;
}

export async function showWords() {
  const card = find("#words");
  const toggle = el("input", { type: "checkbox", name: "words" });
  const state = el("p", { class: "muted" });
  const bar = el("progress", { "aria-label": "Images seen" });
  const trouble = el("p", { class: "notice danger sentence", role: "alert" });
  let changes = 0;

  /** @param {Words} words */
  const show = (words) => {
    toggle.checked = words.on;
    state.textContent = inWords(words);
    bar.hidden = !words.busy;
    bar.max = Math.max(1, words.images);
    bar.value = words.embedded;
    if (trouble.textContent !== (words.trouble ?? "")) trouble.textContent = words.trouble ?? "";
  };
  const refresh = async () => {
    const before = changes;
    const words = await get("/words");
    // A reply that crossed a click would undo it.
    if (changes === before && !toggle.ariaBusy) show(words);
  };
  toggle.onchange = async () => {
    changes++;
    toggle.ariaBusy = "true";
    await call("PUT", "/words", { on: toggle.checked }).then(show, report);
    toggle.ariaBusy = null;
  };
  const gain =
    "A second model reads the names of your classes and questions, in English. It suggests answers before the first label, often needs far fewer labels, and lets you search the gallery by words. Codes and misleading names do no harm.";
  const choice = el("label", { class: "check" }, toggle, "Read the names");
  fill(card, el("h2", {}, "Start from the names"), el("p", {}, gain), choice, state, bar, trouble);
  await refresh();
  card.hidden = false;
  // A failed poll is followed by the next.
  setInterval(() => document.hidden || refresh().catch(() => {}), pollEvery);
}

// A chart that the server draws, with its downloads.
import { el, report } from "../dom.js";
import { resultsPath } from "./query.js";

/** @import { Query } from "./query.js" */

const PNG_SCALE = 3;
const SVG_WIDTH = 720;
// The table may have changed though the address has not.
let drawn = 0;

/**
 * @param {Query & {answer: string, shares: string}} query
 * @param {string} name what it shows, such as "deer by site"
 * @returns {HTMLElement[]}
 */
export function figureOf(query, name) {
  const href = `/api/v1${resultsPath("/chart.svg", { ...query, drawn: ++drawn })}`;
  const image = el("img", { src: href, alt: `${name}, as bars with 95% intervals. The CSV download has the numbers.` });
  const onclick = () => savePNG(image, `${name}.png`).catch(report);
  return [
    el("div", { class: "figure scroll", role: "group", "aria-label": name, tabindex: 0 }, image),
    el(
      "div",
      { class: "row end" },
      el(
        "button",
        { class: "small", type: "button", onclick: () => saveSVG(href, `${name}.svg`).catch(report) },
        "SVG",
      ),
      el("button", { class: "small", type: "button", onclick }, "PNG"),
    ),
  ];
}

/**
 * @param {string} href
 * @param {string} fileName
 */
async function saveSVG(href, fileName) {
  const response = await fetch(href);
  if (!response.ok) throw new Error("The chart could not be drawn.");
  save(await response.blob(), fileName);
}

/**
 * The browser turns the SVG into pixels, since it has fonts for every script.
 * @param {HTMLImageElement} image
 * @param {string} fileName
 */
async function savePNG(image, fileName) {
  await image.decode();
  const width = PNG_SCALE * SVG_WIDTH;
  const canvas = new OffscreenCanvas(width, Math.round((width * image.naturalHeight) / image.naturalWidth));
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  save(await canvas.convertToBlob(), fileName);
}

/**
 * @param {Blob} content
 * @param {string} fileName
 */
function save(content, fileName) {
  const href = URL.createObjectURL(content);
  el("a", { href, download: fileName }).click();
  URL.revokeObjectURL(href);
}

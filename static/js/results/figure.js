// A chart that the server draws, with its downloads.
import { el, fill, report } from "../dom.js";
import { galleryURL } from "../gallery/links.js";
import { resultsPath } from "./query.js";

/** @import { Filters } from "../gallery/links.js" */
/** @import { Query } from "./query.js" */

const PNG_SCALE = 3;
const SVG_WIDTH = 720;
const LEAST_WIDTH = 240;
// The table may have changed though the address has not.
let drawn = 0;

/**
 * @param {Query & {answer: string, shares: string}} query
 * @param {string} name what it shows, such as "deer by site"
 * @param {(bar: string) => Filters} imagesOf
 * @returns {HTMLElement[]}
 */
export function figureOf(query, name, imagesOf) {
  const href = `/api/v1${resultsPath("/chart.svg", { ...query, drawn: ++drawn })}`;
  const about = `${name}, as bars with 95% intervals. Each bar leads to its images.`;
  const frame = el("div", { class: "figure", role: "group", "aria-label": about });
  drawToFit(frame, href, imagesOf);
  const onclick = () => savePNG(el("img", { src: href }), `${name}.png`).catch(report);
  return [
    frame,
    el(
      "div",
      { class: "row end" },
      el(
        "button",
        {
          class: "small",
          type: "button",
          onclick: () => fetchChart(href).then((svg) => save(svg, `${name}.svg`), report),
        },
        "SVG",
      ),
      el("button", { class: "small", type: "button", onclick }, "PNG"),
    ),
  ];
}

/**
 * Has the chart drawn for its frame's width, and again when that changes, so that its text keeps its size.
 * @param {HTMLElement} frame
 * @param {string} href
 * @param {(bar: string) => Filters} imagesOf
 */
function drawToFit(frame, href, imagesOf) {
  const STEP = 40;
  let wanted = 0;
  new ResizeObserver(async () => {
    const width = Math.min(Math.max(STEP * Math.round(frame.clientWidth / STEP), LEAST_WIDTH), SVG_WIDTH);
    if (frame.clientWidth === 0 || width === wanted) return;
    wanted = width;
    const drawing = await fetchChart(`${href}&width=${width}`)
      .then(async (svg) => withLinks(await svg.text(), imagesOf))
      .catch((error) => error.message);
    if (width === wanted) fill(frame, drawing);
  }).observe(frame);
}

/**
 * @param {string} source
 * @param {(bar: string) => Filters} imagesOf
 */
function withLinks(source, imagesOf) {
  const svg = new DOMParser().parseFromString(source, "image/svg+xml").documentElement;
  svg.setAttribute("role", "group");
  for (const slot of svg.querySelectorAll("[data-bar]")) {
    const bar = String(slot.getAttribute("data-bar"));
    const link = document.createElementNS(svg.namespaceURI, "a");
    link.setAttribute("href", galleryURL(imagesOf(bar)));
    link.setAttribute("aria-label", `The images of ${bar}`);
    slot.replaceWith(link);
    link.append(slot);
  }
  return svg;
}

/** @param {string} href */
async function fetchChart(href) {
  const response = await fetch(href);
  if (!response.ok) throw new Error("The chart could not be drawn.");
  return response.blob();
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

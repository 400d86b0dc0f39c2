// Where sliders and landmarks miss.
import { el, find } from "../dom.js";
import { count, figure } from "../format.js";
import { galleryLink, galleryURL } from "../gallery/links.js";
import { table } from "../table.js";
import { aside, bar } from "./cells.js";
import { axis, Chart, colour } from "./chart.js";
import { refill } from "./refill.js";

/** @import { Detail } from "./types.js" */

const WORST_SHOWN = 200;
const pairsChart = new Chart(find("#pairs"));
const worstLink = el("p", { class: "small" });
find("#pairs").after(worstLink);

/** @param {Detail} question */
export function showPairs({ id: question, pairs = [], pair_images: images = [], error, unit }) {
  find("#pairs-card").hidden = !error || !pairs.length;
  if (find("#pairs-card").hidden) return;
  const sorted = pairs.map((pair, i) => [...pair, images[i]]).sort((a, b) => a[0] - b[0]);
  const worst = sorted.toSorted((a, b) => Math.abs(b[0] - b[1]) - Math.abs(a[0] - a[1])).slice(0, WORST_SHOWN);
  const worstIDs = worst.map((pair) => pair[2]).join();
  refill(worstLink, galleryLink({ question, images: worstIDs }, "See the images, the largest miss first"));
  const labelled = sorted.map((pair) => pair[0]);
  const inUnit = unit ? ` (${unit})` : "";
  // uPlot expects each x once. Left to itself, it drops dots that share the least or the greatest.
  const filter = () => [...sorted.keys()];
  const dots = { show: true, filter, size: 6, width: 1, stroke: colour("chart-1"), fill: colour("chart-band") };
  const [low, high] = [Math.min(...pairs.flat()), Math.max(...pairs.flat())];
  const margin = (high - low) / 30 || 1;
  /** @type {[number, number]} */
  const range = [low - margin, high + margin];
  pairsChart.draw({
    description: `Predicted against labelled values for ${count(pairs.length, "image")}`,
    data: [labelled, labelled, sorted.map((pair) => pair[1])],
    options: {
      scales: { x: { time: false, range }, y: { range } },
      axes: [{ ...axis(`Labelled${inUnit}`), size: 28 }, axis(`Predicted${inUnit}`)],
      series: [
        {},
        { stroke: colour("chart-7"), dash: [4, 4], points: { show: false } },
        { paths: () => null, points: dots },
      ],
    },
    tip: (i) => `Labelled ${figure(sorted[i][0])}, predicted ${figure(sorted[i][1])}`,
    link: (i) => galleryURL({ question, images: sorted[i][2] }),
  });
}

/** @param {Detail} question */
export function showPoints({ points = [], error }) {
  find("#points-card").hidden = !error || !points.length;
  const worst = Math.max(...points.map((point) => point.error?.value ?? 0));
  const rows = points.map(({ name, measured, error }) => [
    name,
    error ? bar(figure(error.value), error.value / worst) : aside("too few to say"),
    error ? `${figure(error.low)} to ${figure(error.high)}` : "",
    count(measured),
  ]);
  refill(find("#points"), table(["Landmark", "Median distance (px)", "Very likely", "Images where visible"], rows));
}

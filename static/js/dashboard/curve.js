// How good the model is now, and the curve that led there.
import { el, fill, find } from "../dom.js";
import { count } from "../format.js";
import { uncheckedBatches } from "./batches.js";
import { axis, Chart, colour, fromZero } from "./chart.js";
import { amount, errorName, quality, qualityRange } from "./words.js";

/** @import { Band, Curve, Detail } from "./types.js" */

const chart = new Chart(find("#curve"));

/** @param {Detail} question */
export function showError(question) {
  const { error } = question;
  const headline = find("#headline");
  headline.classList.add("sentence");
  find("#too-few").hidden = Boolean(error);
  find("#curve-box").hidden = !error;
  if (!error) {
    const unchecked = uncheckedBatches(question).length > 0;
    headline.textContent = unchecked ? "Not checked on all the images yet" : "Not measured yet";
    find("#headline-detail").textContent = `${question.name}, after ${count(question.labels, "label")}.`;
    fill(find("#too-few"), unchecked ? checkFirst() : tooFew(question));
    return;
  }
  headline.textContent = quality(question, error);
  find("#headline-detail").textContent =
    `${question.name}: very likely ${qualityRange(question, error)}, going by ` +
    `${count(question.measured, `${question.source} image`)}.`;
  drawCurves(question);
  find("#curve-csv", HTMLAnchorElement).href = `/api/v1/progress/questions/${question.id}/curve.csv`;
  find("#curve-image").onclick = () =>
    chart.download("error-curve.png", `${question.name}: error on ${question.source} images, with a 95% band`);
}

function checkFirst() {
  return [
    el("p", {}, "The model may do worse on new images, so audits of each batch come before anything else."),
    el("a", { class: "button primary", href: "/label" }, "Label audits"),
  ];
}

/** @param {Detail} question */
function tooFew({ metric, labels, measured, needed }) {
  const start = el("a", { class: "button primary", href: "/label" }, labels ? "Keep labelling" : "Start labelling");
  const how = "Random audit images are mixed in as people label. The model is scored on those alone.";
  if (!labels) return [el("p", {}, `There are no labels yet, so nothing has been measured. ${how}`), start];
  const lag =
    metric === "median_distance" ? " Placing points is slow, so the latest audits take a while to count." : "";
  return [
    el("p", {}, `Too few audits for an honest number: ${measured} of the ${needed} needed. ${how}${lag}`),
    el("progress", { value: measured, max: needed, "aria-label": "Audits so far" }),
    start,
  ];
}

/**
 * The top of the error axis. The first few labels may run off it, or their errors would flatten the rest.
 * @param {Detail} question
 */
function ceiling({ curves, target = 0 }) {
  const points = curves.flatMap((curve) => curve.points);
  const from = Math.max(...points.map((point) => point.labels)) / 20;
  const highs = points.filter((point) => point.labels >= from).map((point) => point.high);
  return 1.04 * Math.max(target, ...highs) || 1;
}

/** @param {Detail} question */
function drawCurves(question) {
  const { curves, target } = question;
  const scale = question.metric === "error_rate" ? 100 : 1;
  const labels = [...new Set(curves.flatMap((c) => c.points.map((p) => p.labels)))].sort((a, b) => a - b);
  const pointAt = (/** @type {Curve} */ curve, /** @type {number} */ n) => curve.points.find((p) => p.labels === n);
  const column = (/** @type {Curve} */ curve, /** @type {keyof Band} */ end) =>
    labels.map((n) => {
      const point = pointAt(curve, n);
      return point ? point[end] * scale : null;
    });
  const edge = { width: 0, points: { show: false }, spanGaps: true };
  const lone = labels.length === 1;
  const line = (/** @type {string} */ name) => ({
    stroke: colour(name),
    width: 2,
    spanGaps: true,
    points: { show: labels.length < 12, size: lone ? 9 : 5, fill: colour(name) },
  });
  const targets = target ? [labels.map(() => target * scale)] : [];
  chart.draw({
    description: `${errorName(question)} against the labels learnt from. The CSV download has the numbers.`,
    data: [
      labels,
      column(curves[0], "high"),
      column(curves[0], "low"),
      ...curves.map((curve) => column(curve, "value")),
      ...targets,
    ],
    options: {
      scales: { x: fromZero, y: { range: [0, ceiling(question) * scale] } },
      axes: [{ ...axis("Labels learnt from", true), size: 28 }, axis(errorName(question))],
      bands: [{ series: [1, 2], fill: colour("chart-band") }],
      series: [
        {},
        edge,
        edge,
        ...curves.map((_, i) => line(i ? "chart-3" : "chart-1")),
        ...targets.map(() => ({ stroke: colour("chart-2"), width: 1.5, dash: [6, 5], points: { show: lone } })),
      ],
    },
    tip: (i) => {
      const lines = curves.flatMap((curve) => {
        const p = pointAt(curve, labels[i]);
        if (!p) return [];
        const range = `${amount(question, p.low)} to ${amount(question, p.high)}`;
        return `${amount(question, p.value)} (${range}) on ${count(p.images, `${curve.source} image`)}`;
      });
      return [`Error after ${count(labels[i], "label")}`, ...lines].join("\n");
    },
  });
  fill(
    find("#curve-key"),
    curves.map((curve, i) => el("span", { class: i ? "second" : "" }, `On ${curve.source} images`)),
    el("span", { class: "band" }, "95% band"),
    Boolean(target) && el("span", { class: "target" }, "Target"),
  );
}

// uPlot in the page's colours, following its container's size, with a tooltip.
import uPlot from "/static/vendor/uplot/uPlot.esm.js";
import { el } from "../dom.js";

const FONT = "12px system-ui, sans-serif";
/** How near to a dot, in pixels, counts as on it. */
const DOT_REACH = 16;
const darkMode = matchMedia("(prefers-color-scheme: dark)");

/**
 * @param {string} name a custom property, without its dashes
 * @returns {() => string} its colour at the time of drawing
 */
export function colour(name) {
  return () => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}

/**
 * @param {string} label
 * @param {boolean} [whole] whether ticks fall on whole numbers only
 * @returns {uPlot.Axis}
 */
export function axis(label, whole = false) {
  return {
    label,
    font: FONT,
    labelFont: FONT,
    labelSize: 20,
    stroke: colour("muted"),
    grid: { stroke: colour("chart-grid"), width: 1 },
    ticks: { show: false },
    ...(whole && { incrs: [1, 10, 100, 1e3, 1e4, 1e5, 1e6].flatMap((power) => [power, 2 * power, 5 * power]) }),
  };
}

/** @type {uPlot.Scale} */
export const fromZero = { time: false, range: (_plot, _min, max) => [0, max > 0 ? max * 1.04 : 1] };

/** Joins points by steps, for a count. */
export const steps = uPlot.paths.stepped?.({ align: 1 });

/**
 * @typedef {object} Drawing
 * @property {string} description what the chart shows, for those who cannot see it
 * @property {Pick<uPlot.Options, "series" | "axes" | "scales" | "bands">} options
 * @property {(number | null)[][]} data a column for each series
 * @property {(index: number) => string} tip the tooltip for a position in the data
 * @property {(index: number) => string} [link] makes it a chart of dots, the last series, each of which leads to an address
 */

/**
 * @param {uPlot} plot
 * @returns {number | undefined} the dot of the last series that the pointer is on
 */
function nearestDot(plot) {
  const { left = -1, top = -1 } = plot.cursor;
  const ys = plot.data.at(-1) ?? [];
  const distances = Array.from(plot.data[0], (x, i) =>
    Math.hypot(plot.valToPos(x, "x") - left, plot.valToPos(ys[i] ?? 0, "y") - top),
  );
  const least = Math.min(...distances);
  const hit = left >= 0 && least <= DOT_REACH;
  plot.over.style.cursor = hit ? "pointer" : "";
  return hit ? distances.indexOf(least) : undefined;
}

/** A chart that is redrawn as new data arrives. */
export class Chart {
  /** @type {uPlot | undefined} */
  #plot;
  #container;
  #tip = el("div", { class: "chart-tip", hidden: true });

  /** @param {HTMLElement} container */
  constructor(container) {
    this.#container = container;
    container.role = "img";
    new ResizeObserver(() => this.#plot?.setSize(this.#size())).observe(container);
    darkMode.addEventListener("change", () => this.#plot?.redraw());
  }

  /** @param {Drawing} drawing */
  draw({ description, options, data, tip, link }) {
    const { left = -10, top = -10 } = this.#plot?.cursor ?? {};
    this.#plot?.destroy();
    this.#container.ariaLabel = description;
    this.#plot = new uPlot(
      {
        ...options,
        ...this.#size(),
        legend: { show: false },
        cursor: {
          left,
          top,
          y: false,
          drag: { x: false, y: false },
          ...(link && { x: false, points: { show: false } }),
        },
        hooks: { setCursor: [(plot) => this.#showTip(plot, link ? nearestDot(plot) : plot.cursor.idx, tip)] },
      },
      /** @type {uPlot.AlignedData} */ (data),
      this.#container,
    );
    const plot = this.#plot;
    plot.over.append(this.#tip);
    plot.over.onclick = () => {
      const index = link && nearestDot(plot);
      if (link && index !== undefined) location.assign(link(index));
    };
  }

  /**
   * Saves the chart as a PNG file, under a title.
   * @param {string} fileName
   * @param {string} title
   */
  download(fileName, title) {
    if (!this.#plot) return;
    const chart = this.#plot.ctx.canvas;
    const margin = 20 * devicePixelRatio;
    const canvas = el("canvas", { width: chart.width + 2 * margin, height: chart.height + 3 * margin });
    const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    context.fillStyle = colour("surface")();
    context.fillRect(0, 0, canvas.width, canvas.height);
    context.drawImage(chart, margin, 2 * margin);
    context.fillStyle = colour("text")();
    context.font = `600 ${14 * devicePixelRatio}px system-ui, sans-serif`;
    context.fillText(title, margin, 1.5 * margin, chart.width);
    el("a", { href: canvas.toDataURL(), download: fileName }).click();
  }

  #size() {
    return { width: this.#container.clientWidth, height: this.#container.clientHeight };
  }

  /**
   * @param {uPlot} plot
   * @param {number | null | undefined} idx
   * @param {Drawing["tip"]} tip
   */
  #showTip(plot, idx, tip) {
    const { left = 0, top = 0 } = plot.cursor;
    this.#tip.hidden = idx === null || idx === undefined;
    if (idx === null || idx === undefined) return;
    this.#tip.textContent = tip(idx);
    const onTheRight = left > plot.over.clientWidth / 2;
    this.#tip.style.left = `${left}px`;
    this.#tip.style.top = `${top}px`;
    this.#tip.style.translate = onTheRight ? "calc(-100% - 12px) -50%" : "12px -50%";
  }
}

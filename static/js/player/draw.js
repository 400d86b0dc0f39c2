// Draws the frame with its points, and the timeline.

import { find } from "../dom.js";
import { isDoubtful } from "../format.js";
import { answerTo } from "../gallery/item.js";
import { pointColour } from "../label/marks.js";

/** @import {Question} from "../questions.js" */
/** @import {Row, Run, Video} from "./types.js" */

const pointRadius = 4;

/**
 * Sizes a canvas to its box, and returns a cleared context that counts in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 */
function begin(canvas) {
  const { width, height } = canvas.getBoundingClientRect();
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.scale(devicePixelRatio, devicePixelRatio);
  return { context, width, height };
}

/**
 * @param {Video} video
 * @param {CanvasImageSource} source
 * @param {Question[]} questions those that have points
 * @param {Row | undefined} row
 */
export function drawFrame(video, source, questions, row) {
  const { context, width, height } = begin(find("#screen", HTMLCanvasElement));
  const scale = Math.min(width / video.width, height / video.height);
  context.translate((width - video.width * scale) / 2, (height - video.height * scale) / 2);
  context.drawImage(source, 0, 0, video.width * scale, video.height * scale);
  for (const question of questions) {
    const labelled = answerTo(question, row?.label);
    const points = labelled ?? answerTo(question, row?.prediction) ?? {};
    const chances = (!labelled && row?.prediction?.certainty[question.name]?.points) || {};
    const names = question.points ?? [];
    /** @type {(number[] | undefined)[]} */
    const places = names.map((name) => points[name]?.map((/** @type {number} */ length) => length * scale));
    drawBones(context, question, places);
    for (const [index, place] of places.entries()) {
      if (place) drawPoint(context, place, pointColour(index), isDoubtful(chances[names[index] ?? ""] ?? 1));
    }
  }
}

/** @type {(context: CanvasRenderingContext2D, question: Question, places: (number[] | undefined)[]) => void} */
function drawBones(context, { skeleton = [] }, places) {
  context.strokeStyle = "white";
  context.lineWidth = 1.5;
  context.beginPath();
  for (const [from, to] of skeleton) {
    const [x0, y0] = places[from] ?? [];
    const [x1, y1] = places[to] ?? [];
    if (x0 === undefined || x1 === undefined) continue;
    context.moveTo(x0, y0 ?? 0);
    context.lineTo(x1, y1 ?? 0);
  }
  context.stroke();
}

/** @type {(context: CanvasRenderingContext2D, place: number[], colour: string, hollow: boolean) => void} */
function drawPoint(context, [x = 0, y = 0], colour, hollow) {
  context.beginPath();
  context.arc(x, y, hollow ? pointRadius + 2 : pointRadius, 0, 2 * Math.PI);
  context.fillStyle = colour;
  context.strokeStyle = hollow ? colour : "black";
  context.lineWidth = hollow ? 2 : 1;
  if (!hollow) context.fill();
  context.stroke();
}

/** Each mark's share of the timeline's height tells it apart without colour. Later ones are drawn on top. */
const markHeights = { sure: 1, doubt: 0.6, jump: 1, labelled: 0.3 };

/**
 * @param {Video} video
 * @param {Run[]} runs
 * @param {number} frame
 */
export function drawTimeline(video, runs, frame) {
  const canvas = find("#timeline", HTMLCanvasElement);
  const { context, width, height } = begin(canvas);
  const each = width / video.frames;
  for (const [mark, share] of Object.entries(markHeights)) {
    context.fillStyle = getComputedStyle(find(`[data-mark=${mark}]`)).borderLeftColor;
    for (const { first, last } of runs.filter((run) => run.mark === mark)) {
      const length = (last - first + 1) * each;
      context.fillRect(first * each, height * (1 - share), mark === "sure" ? length : Math.max(length, 2), height);
    }
  }
  context.fillStyle = getComputedStyle(canvas).color;
  context.fillRect(Math.min((frame + 0.5) * each, width - 3), 0, 3, height);
}

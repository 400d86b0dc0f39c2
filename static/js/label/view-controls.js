// The bar under the image: zoom, brightness and contrast.

import { find } from "../dom.js";

/** @import {Commands} from "./keys.js" */
/** @import {Viewer} from "./viewer.js" */

const zoomStep = Math.SQRT2;
const panStep = 80;

/**
 * @param {Viewer} viewer
 * @param {() => import("./types.js").Position | undefined} anchor the place in the window that zooming keeps still
 * @returns {Commands}
 */
export function viewCommands(viewer, anchor) {
  const stage = find("#stage");
  const zoom = find("#zoom");
  const brightness = find("#brightness", HTMLInputElement);
  const contrast = find("#contrast", HTMLInputElement);

  viewer.addEventListener("change", () => {
    zoom.textContent = `${Math.round(viewer.scale * 100)}%`;
    find("#sharpening").hidden = viewer.lossless || viewer.zoom <= 1;
    stage.dataset.lossless = String(viewer.lossless);
  });

  const adjust = () => {
    const [light, spread] = [2 ** brightness.valueAsNumber, 2 ** contrast.valueAsNumber];
    const plain = light === 1 && spread === 1;
    stage.style.setProperty("--adjustment", plain ? "none" : `brightness(${light}) contrast(${spread})`);
  };
  for (const input of [brightness, contrast]) {
    input.addEventListener("input", adjust);
    input.addEventListener("dblclick", () => {
      input.value = input.defaultValue;
      adjust();
    });
  }
  /** @type {(input: HTMLInputElement, steps: number) => () => void} */
  const step = (input, steps) => () => {
    input.stepUp(steps);
    adjust();
  };

  return {
    zoomIn: () => viewer.zoomBy(zoomStep, anchor()),
    zoomOut: () => viewer.zoomBy(viewer.zoom > 1 ? Math.max(1 / zoomStep, 1 / viewer.zoom) : 1 / zoomStep, anchor()),
    actualSize: () => viewer.zoomBy(1 / (viewer.zoom === 1 ? viewer.scale : viewer.zoom), anchor()),
    panLeft: () => viewer.panBy(panStep, 0),
    panRight: () => viewer.panBy(-panStep, 0),
    panUp: () => viewer.panBy(0, panStep),
    panDown: () => viewer.panBy(0, -panStep),
    darker: step(brightness, -1),
    brighter: step(brightness, 1),
    lessContrast: step(contrast, -1),
    moreContrast: step(contrast, 1),
  };
}

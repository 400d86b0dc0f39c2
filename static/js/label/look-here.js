// "Look here": points out where a fixed camera's frame differs from its background. The whole frame always shows first.

import { el, find, toast } from "../dom.js";

/** @import {Commands} from "./keys.js" */
/** @import {Image} from "./types.js" */
/** @import {Viewer} from "./viewer.js" */

const hiddenItem = "labeler:regions-hidden";
/** The outline keeps this many screen pixels clear of the region, so that it covers nothing of a small animal. */
const clearance = 6;

/** Sends "change" when the person hides the regions, or shows them. */
export const regionsChanged = new EventTarget();

export const regionsShown = () => localStorage.getItem(hiddenItem) === null;

/** The controls come with the first region, and then keep their place. */
export function offerRegionControls() {
  find("#region-controls").hidden = false;
}

/**
 * The enlarged region, for a tile. It is fetched only once it is on show.
 * @param {Image} image
 */
export function closeUp({ novel_region: region }) {
  const src = region?.close_up_url;
  return src ? el("img", { class: "close-up", src, alt: "", loading: "lazy", draggable: "false" }) : undefined;
}

/**
 * Outlines the region of the image in the viewer.
 * @param {Viewer} viewer
 * @returns {Commands}
 */
export function pointOutRegions(viewer) {
  const outline = find("#novel-region");
  const draw = () => {
    const region = viewer.picture?.image.novel_region;
    find("#region-switch").textContent = regionsShown() ? "Hide" : "Show";
    outline.hidden = !region || !regionsShown();
    if (!region) return;
    offerRegionControls();
    const { x, y } = viewer.toScreen({ x: region.left, y: region.top });
    Object.assign(outline.style, {
      left: `${x - clearance}px`,
      top: `${y - clearance}px`,
      width: `${region.width * viewer.scale + 2 * clearance}px`,
      height: `${region.height * viewer.scale + 2 * clearance}px`,
    });
  };
  draw();
  viewer.addEventListener("change", draw);
  regionsChanged.addEventListener("change", draw);
  return {
    lookHere: () => {
      const region = viewer.picture?.image.novel_region;
      if (viewer.zoom > 1) viewer.zoomBy(1 / viewer.zoom);
      else if (region) viewer.zoomTo(region);
      else toast("Nothing is pointed out here. Look at the whole frame.");
    },
    hideRegions: () => {
      if (regionsShown()) localStorage.setItem(hiddenItem, "");
      else localStorage.removeItem(hiddenItem);
      regionsChanged.dispatchEvent(new Event("change"));
    },
  };
}

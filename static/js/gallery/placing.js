// Predicted landmarks take a pass of the encoder each, so only the tiles in view ask for them, one at a time.
import { get } from "../api.js";
import { report } from "../dom.js";

/** @import { Item } from "./item.js" */

/** @type {WeakMap<Element, {id: number, show: (item: Item) => void}>} */
const wanted = new WeakMap();
/** @type {Set<Element>} */
const inView = new Set();
let placing = false;

const observer = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) {
    if (isIntersecting) inView.add(target);
    else inView.delete(target);
  }
  // A failure, such as a missing encoder, would repeat for every tile, so it ends the placing.
  if (!placing) placeThoseInView().catch(report);
});

async function placeThoseInView() {
  placing = true;
  for (const element of inView) {
    inView.delete(element);
    observer.unobserve(element);
    const tile = wanted.get(element);
    tile?.show(await get(`/gallery/${tile.id}`, { points: true }));
  }
  placing = false;
}

/**
 * @param {Element} element
 * @param {number} id its image
 * @param {(item: Item) => void} show is given the item with its predicted points
 */
export function placeWhenSeen(element, id, show) {
  wanted.set(element, { id, show });
  observer.observe(element);
}

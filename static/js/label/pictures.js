// Fetches and decodes images ahead of time, so that showing one is only a copy.

import { ApiError, imageURL } from "../api.js";

/** @import {Image} from "./types.js" */

/**
 * @typedef {object} Picture
 * @property {Image} image
 * @property {ImageBitmap} bitmap
 * @property {boolean} lossless whether the bitmap is the full-size image
 * @property {ImageBitmap} [fitted] the bitmap at the size at which it will first be shown
 */

/** Up to this many pixels, an image is shown at about full size or more, where compression would be seen. */
const losslessPixels = 700_000;
const cacheSize = 12;

/** @type {Map<number, Promise<Picture>>} */
const cache = new Map();

/**
 * @param {Image} image
 * @param {"screen" | "full"} size
 * @param {AbortSignal} [signal]
 */
export async function decode(image, size, signal) {
  const response = await fetch(imageURL(image.id, size), { signal }).catch(() => undefined);
  if (!response) throw new ApiError(0, "The server cannot be reached.");
  if (!response.ok) throw new ApiError(response.status, `${image.file_name} cannot be shown.`);
  return createImageBitmap(await response.blob());
}

/**
 * @param {Image} image
 * @returns {Promise<Picture>}
 */
export function loadPicture(image) {
  const lossless = image.width * image.height <= losslessPixels;
  // Asking for one byte has the server make the clip playable before its turn comes.
  if (image.clip_url && !cache.has(image.id))
    fetch(image.clip_url, { headers: { Range: "bytes=0-0" } }).catch(() => {});
  const picture =
    cache.get(image.id) ?? decode(image, lossless ? "full" : "screen").then((bitmap) => ({ image, bitmap, lossless }));
  cache.delete(image.id);
  cache.set(image.id, picture);
  picture.catch(() => cache.delete(image.id));
  for (const id of [...cache.keys()].slice(0, -cacheSize)) cache.delete(id);
  // Whether an image comes with its novel region depends on why it is shown.
  return picture.then((loaded) => Object.assign(loaded, { image }));
}

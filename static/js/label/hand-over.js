// Lets another page have one image labelled here, starting from its own prediction, and get the person back afterwards.

const storageKey = "labeler:hand-over";

/** @typedef {{image: number, back: string, prediction?: any}} HandOver */

/** @type {(image: number, back: string, prediction: unknown) => void} */
export function handOver(image, back, prediction) {
  sessionStorage.setItem(storageKey, JSON.stringify({ image, back, prediction }));
  location.assign(`/label?image=${image}`);
}

/**
 * @param {string} image the id that the page was opened with
 * @returns {HandOver | undefined}
 */
export function takeOver(image) {
  const stored = JSON.parse(sessionStorage.getItem(storageKey) ?? "null");
  sessionStorage.removeItem(storageKey);
  return String(stored?.image) === image ? stored : undefined;
}

/** How long the page waits before it tries the server again. */
export const retryMilliseconds = 2000;

/** @param {number} milliseconds */
export function sleep(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

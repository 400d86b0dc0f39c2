// Numbers and times in the reader's words.

/**
 * @param {number} n
 * @param {string} [noun] singular, such as "label"
 * @param {string} [plural]
 * @returns {string} such as "1,204 labels"
 */
export function count(n, noun, plural = `${noun}s`) {
  return noun ? `${n.toLocaleString("en")} ${n === 1 ? noun : plural}` : n.toLocaleString("en");
}

/**
 * @param {number} seconds
 * @returns {string} such as "12 minutes"
 */
export function duration(seconds) {
  if (seconds < 90) return count(Math.round(seconds), "second");
  if (seconds < 90 * 60) return count(Math.round(seconds / 60), "minute");
  if (seconds < 48 * 3600) return count(Math.round(seconds / 3600), "hour");
  return count(Math.round(seconds / 86400), "day");
}

/**
 * @param {string} time in RFC 3339
 * @returns {string} such as "3 hours ago"
 */
export function ago(time) {
  const seconds = (Date.now() - Date.parse(time)) / 1000;
  return seconds < 60 ? "just now" : `${duration(seconds)} ago`;
}

/**
 * @param {number} x
 * @returns {string} x to three significant digits, or more if they come before the point
 */
export function figure(x) {
  return x.toLocaleString("en", Math.abs(x) < 1000 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 });
}

/**
 * @param {number} share from 0 to 1
 * @returns {string} such as "94%", with a decimal near either end
 */
export function percent(share) {
  const nearEnd = Math.min(share, 1 - share) < 0.015;
  return share.toLocaleString("en", { style: "percent", maximumFractionDigits: nearEnd ? 1 : 0 });
}

/**
 * @param {number} confidence in a predicted landmark
 * @returns {boolean} whether the point is called doubtful
 */
export function isDoubtful(confidence) {
  return confidence < 0.6;
}

/**
 * @param {{file_name: string, frame?: number}} image
 * @returns {string}
 */
export function imageName({ file_name, frame }) {
  return frame === undefined ? file_name : `${file_name}, frame ${frame}`;
}

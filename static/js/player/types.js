// The shapes that the player's modules pass around.

/**
 * @typedef {object} Video
 * @property {number} id
 * @property {string} file_name
 * @property {number} width
 * @property {number} height
 * @property {number} frames
 * @property {number} rate
 * @property {number} part_frames
 * @property {number} part_rate
 * @property {string} [damage]
 */

/** @typedef {import("../gallery/item.js").Item} Item */
/** @typedef {{frame: number, time_s: number, prediction: Item["prediction"], label?: import("../gallery/item.js").Verdict}} Row */
/** @typedef {{first: number, last: number, mark: "labelled" | "jump" | "doubt" | "sure"}} Run */

export {};

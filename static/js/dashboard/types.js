// The replies of /progress and /progress/questions/{id}. The OpenAPI document describes each field.

/** @typedef {{value: number, low: number, high: number}} Band */
/** @typedef {Band & {labels: number, images: number}} CurvePoint */
/** @typedef {{source: "audit" | "test", points: CurvePoint[]}} Curve */

/**
 * @typedef {object} Verification
 * @property {"running" | "met" | "not_met" | "exhausted" | "stopped" | "outdated"} state
 * @property {"images" | "question" | "labels"} [changed]
 * @property {number[]} [left_out]
 * @property {number} target
 * @property {number} labels
 * @property {number} images
 * @property {number} evidence
 */

/**
 * @typedef {object} Batch
 * @property {number} number
 * @property {string} [added]
 * @property {number} images
 * @property {number} unlabelled
 * @property {number} audits
 * @property {number} needed
 * @property {number} waiting
 * @property {number} measured
 * @property {boolean} checked
 * @property {Band} [error]
 * @property {number} [accepted]
 */

/**
 * @typedef {object} Summary
 * @property {number} id
 * @property {string} name
 * @property {string} kind
 * @property {"error_rate" | "rmse" | "median_distance"} metric
 * @property {string} [unit]
 * @property {number} labels
 * @property {"audit" | "test"} source
 * @property {number} measured
 * @property {number} needed
 * @property {Band} [error]
 * @property {number} [target]
 * @property {{outlook: string, fewest?: number, most?: number}} [forecast]
 * @property {Verification} [verification]
 * @property {Batch[]} [batches]
 */

/**
 * @typedef {object} ClassRow
 * @property {number} id
 * @property {string} name
 * @property {number} labels
 * @property {number} measured
 * @property {Band} [recall]
 * @property {Band} [precision]
 * @property {Band} [error]
 * @property {number} [accepted]
 * @property {boolean} [own_threshold]
 */

/**
 * @typedef {object} Breakdown
 * @property {Curve[]} curves
 * @property {ClassRow[]} [classes]
 * @property {{label: number, predicted: number, images: number}[]} [confusion]
 * @property {{labels: number, classes: number}[]} [discovery]
 * @property {{precision: number, share: number, audits: number, needed: number}} [acceptance]
 * @property {{class: number, animals: number, steps: {confidence: number, discarded: number, lost: Band}[]}} [empty_loss]
 * @property {[number, number][]} [pairs]
 * @property {number[]} [pair_images]
 * @property {{name: string, measured: number, error?: Band}[]} [points]
 */

/** @typedef {Summary & Breakdown} Detail */

/**
 * @typedef {object} Overview
 * @property {Record<string, any>} status
 * @property {number} revision
 * @property {Band} [unnameable_rate]
 * @property {number} [seconds_per_label]
 * @property {string} [fault]
 * @property {Summary[]} questions
 */

export {};

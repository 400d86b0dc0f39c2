// The shapes that the labelling modules pass around. Answers keep the API's form throughout.

/** @typedef {{x: number, y: number}} Position */
/** @typedef {{id: number, file_name: string, width: number, height: number}} Image */
/** @typedef {{id: number, name: string, merged_into?: number}} Class */

/**
 * @typedef {object} Question
 * @property {number} id
 * @property {string} name
 * @property {"classes" | "slider" | "landmarks"} kind
 * @property {string} [instructions]
 * @property {boolean} [no_suggestions]
 * @property {Class[]} [classes]
 * @property {number} [min]
 * @property {number} [max]
 * @property {number} [step]
 * @property {string} [unit]
 * @property {string[]} [points]
 * @property {[number, number][]} [skeleton]
 */

/** @typedef {{id: number}} ClassAnswer */
/** @typedef {Record<string, [number, number] | null>} Points a point that is not visible is null */
/** @typedef {ClassAnswer | number | Points | null} Answer "can't tell" is null */
/** @typedef {{answers?: Record<string, Answer>, unnameable?: boolean}} Verdict */
/** @typedef {{image: Image, verdict: Verdict}} Label */

/**
 * @typedef {object} Guess
 * @property {Answer} answer
 * @property {{id: number, chance: number}[]} [ranked]
 * @property {number} [sd]
 * @property {Record<string, number>} [point_confidence]
 */

/** @typedef {{unnameable: boolean, guesses: Record<string, Guess>}} Suggestion */

/**
 * One image to label, or a grid screen.
 * @typedef {object} Work
 * @property {string[]} leases one for each image
 * @property {Image[]} images
 * @property {Suggestion} [suggestion]
 * @property {Sequence} [sequence]
 * @property {{question: number, class: number}} [screen]
 */

/** @typedef {{before: Image[], after: Image[], burst: Image[]}} Sequence */
/** @typedef {{image: Image, class?: number, value?: number}} Example */

/**
 * Takes the answer to one question.
 * @typedef {object} Control
 * @property {HTMLElement} element
 * @property {Answer | undefined} answer
 * @property {(answer: Answer | undefined, guess: Guess | undefined, image: Image) => void} show
 * @property {() => string} problem what keeps the answer from being saved, or ""
 * @property {(key: string, event: KeyboardEvent) => boolean} press whether the key was the control's
 * @property {() => void} cantTell
 * @property {() => void} focus
 * @property {(examples: Example[]) => void} showExamples
 */

export {};

// The shapes that the labelling modules pass around. Answers keep the API's form throughout.

/** @typedef {{x: number, y: number}} Position */
/** @typedef {{left: number, top: number, width: number, height: number, whole_width: number, whole_height: number, whole_url: string}} Box */
/** @typedef {{left: number, top: number, width: number, height: number, close_up_url?: string}} Region */
/** @typedef {{id: number, file_name: string, width: number, height: number, box?: Box, novel_region?: Region, video?: number, frame?: number, clip_url?: string}} Image */
/** @typedef {import("../questions.js").Class} Class */
/** @typedef {import("../questions.js").Question} Question */

/** @typedef {{id: number}} ClassAnswer */
/** @typedef {Record<string, [number, number] | null>} Points a point that is not visible is null */
/** @typedef {ClassAnswer | ClassAnswer[] | number | Points | null} Answer "can't tell" is null */
/** @typedef {{answers?: Record<string, Answer>, unnameable?: boolean, withdraw?: string[]}} Verdict */
/** @typedef {{image: Image, verdict: Verdict, saved?: Verdict["answers"]}} Label saved is shown beside the verdict, and not sent */

/**
 * @typedef {object} Guess
 * @property {Answer} answer
 * @property {number} [confidence] the chance that the whole answer is right
 * @property {{id: number, chance: number}[]} [ranked]
 * @property {number} [sd]
 * @property {Record<string, number>} [points] the confidence in each
 * @property {boolean} [from_names] it rests on the names alone
 */

/** @typedef {{unnameable: boolean, guesses: Record<string, Guess>}} Suggestion */

/**
 * One image to label, or a grid screen.
 * @typedef {object} Work
 * @property {Image[]} images several for a grid screen, or for an event that is being corrected
 * @property {string[]} leases one for each image, or none if they were labelled before
 * @property {(Verdict | null)[]} [draft] the answers so far, one for each image; null leaves an image out.
 *   For an event, the answer for the whole of it comes first, and an empty verdict stands for that one.
 * @property {string} [note] why the person is seeing it again
 * @property {Entry["kind"]} [kind] of the action that saves it, if that is not the usual one
 * @property {Suggestion} [suggestion]
 * @property {Verdict["answers"]} [saved] the answers that it has already, which are sent only if they are changed
 * @property {string[]} [unfinished] those of them that are asked again, since their questions have grown
 * @property {boolean} [blind] an audit or a second opinion
 * @property {Sequence} [sequence]
 * @property {{question: number, verdict?: Verdict}} [screen] with what the model said of all its images
 */

/**
 * Something that a person saved, and that one undo takes back.
 * @typedef {object} Entry
 * @property {string} key sorts by time, and lets the server ignore a repeat
 * @property {"label" | "correction" | "burst" | "grid" | "settle"} kind
 * @property {Label[]} labels
 * @property {Work["screen"]} [screen]
 * @property {string} [lease]
 * @property {number} [action] the server's id, once it is stored
 * @property {string} [refusal] why the server would not store it
 */

/** @typedef {{before: Image[], after: Image[], burst: Image[], burst_before: number}} Sequence */
/** @typedef {{image: Image, class?: number, value?: number}} Example */

/**
 * Takes the answer to one question.
 * @typedef {object} Control
 * @property {HTMLElement} element
 * @property {Answer | undefined} answer
 * @property {(answer: Answer | undefined, guess: Guess | undefined, image: Image) => void} show
 * @property {() => void} [seekProblem] goes to the part of the answer that is missing
 * @property {() => string} problem what keeps the answer from being saved, or ""
 * @property {(key: string, event: KeyboardEvent) => boolean} press whether the key was the control's
 * @property {() => void} cantTell
 * @property {() => void} focus
 * @property {(examples: Example[]) => void} showExamples
 */

export {};

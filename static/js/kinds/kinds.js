// The kinds of question. All that the pages do differently for one is in its module.

import { classes } from "./classes.js";
import { landmarks } from "./landmarks.js";
import { slider } from "./slider.js";
import { tags } from "./tags.js";

/** @import { Question } from "../questions.js" */
/** @import { Answer, Control } from "../label/types.js" */
/** @import { Viewer } from "../label/viewer.js" */

/** @typedef {{element: HTMLElement, read: () => any}} Fields */

/**
 * No function here is given "can't tell". The labelling page names classes by id, and the API's replies by name.
 * @typedef {object} Kind
 * @property {string} title
 * @property {string} hint
 * @property {string} example a name for a question
 * @property {[one: string, many: string]} [classNoun] what its classes are called, if it has any
 * @property {boolean} [oneClass] an answer is exactly one of them
 * @property {boolean} [hasRange]
 * @property {boolean} [hasPoints] an answer is drawn on its image, and suits no other
 * @property {(question: Partial<Question>) => Fields} fields set up a question
 * @property {(question: Question) => string} summary
 * @property {(question: Question, changed: (settled?: boolean) => void, viewer: Viewer) => Control} control
 * @property {(question: Question, given: any) => Answer | undefined} withIDs takes a reply's answer for the
 *   labelling page; undefined if it names a class that the question lacks
 * @property {(question: Question, answer: any) => string} describe an answer on the labelling page
 * @property {(answers: any[], id: number) => Answer[]} [choose] what choosing a class makes of each of the answers
 *   that are selected in the grid, which here may be null or undefined
 * @property {(question: Question, given: any, exact: boolean) => string} inWords a reply's answer
 * @property {(question: Question, given: any) => Fields} [correction] edits a reply's answer, which here may be
 *   null or undefined; it reads undefined while there is none
 */

/** @type {Record<string, Kind>} in the order in which set-up offers them */
export const kinds = { classes, tags, slider, landmarks };

/** @param {{kind: string}} question */
export function kindOf({ kind }) {
  if (!Object.hasOwn(kinds, kind)) throw new Error(`This page does not know questions of the kind ${kind}. Reload it.`);
  return kinds[kind];
}

// Tells what a person has said from what the page merely showed them.

/** @import {Label, Verdict, Work} from "./types.js" */

/**
 * Whether two answers, or two verdicts, say the same.
 * @param {any} a
 * @param {any} b
 * @returns {boolean}
 */
export function same(a, b) {
  if (!a || !b || typeof a !== "object" || typeof b !== "object") return a === b;
  return Object.keys({ ...a, ...b }).every((key) => same(a[key], b[key]));
}

/** @param {Verdict | null | undefined} verdict */
export function saysNothing(verdict) {
  return !verdict?.unnameable && Object.keys(verdict?.answers ?? {}).length === 0;
}

/**
 * Moves the answers that came with the image, and that the person left as they were, out of their verdict.
 * @param {Label} label
 * @param {Work["saved"]} saved
 * @returns {Label}
 */
export function ownPart({ image, verdict }, saved = {}) {
  if (verdict.unnameable) return { image, verdict, saved };
  const answers = Object.entries(verdict.answers ?? {});
  const kept = (/** @type {[string, unknown]} */ [name, answer]) => same(answer, saved[name]);
  return {
    image,
    verdict: { answers: Object.fromEntries(answers.filter((answer) => !kept(answer))) },
    saved: Object.fromEntries(answers.filter(kept)),
  };
}

/**
 * The verdict as the form shows it: the person's own answers among those that came with the image.
 * @param {Pick<Label, "verdict" | "saved">} label
 * @returns {Verdict}
 */
export function asShown({ verdict, saved }) {
  return verdict.unnameable ? verdict : { answers: { ...saved, ...verdict.answers } };
}

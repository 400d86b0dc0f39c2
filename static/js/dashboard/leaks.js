// Warns of a test set that has near-copies among the other images.
import { fill, find } from "../dom.js";
import { getDuplicates, leakWarning } from "../gallery/duplicates.js";

/** @import { Overview } from "./types.js" */

let checked = "";

/** @param {Overview} overview */
export async function showLeaks({ status }) {
  const now = `${status.tests} ${status.set_aside} ${status.embedding || status.embedded}`;
  if (now === checked) return;
  checked = now;
  const leaked = status.tests > 0 ? (await getDuplicates({ leaks: "true" })).leaked_tests : 0;
  if (now !== checked) return;
  fill(find("#leaks"), leaked > 0 && leakWarning(leaked));
  find("#leaks").hidden = leaked === 0;
}

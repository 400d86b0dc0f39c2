import { post } from "../api.js";
import { report, toast } from "../dom.js";
import { count } from "../format.js";

/**
 * Has likely images of a class asked next, and says how that went.
 * @param {number} question
 * @param {{id: number, name: string}} wanted
 */
export function findMoreOf(question, { id, name }) {
  post(`/progress/questions/${question}/classes/${id}/find-more`).then(({ queued, pending }) => {
    if (pending) toast(`Searching for more of ${name}. What turns up will be asked next.`);
    else if (queued) toast(`${count(queued, "likely image")} of ${name} will be asked next.`);
    else toast(`The model knows of no unlabelled image that looks like ${name}.`, "warn");
  }, report);
}

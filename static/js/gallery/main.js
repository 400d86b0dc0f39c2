// The gallery: loads more images as the end of the page comes into view.
import { get } from "../api.js";
import { el, fill, find } from "../dom.js";
import { count, percent } from "../format.js";
import { BulkBar } from "./bulk.js";
import { showContext } from "./context.js";
import { getDuplicates, groupEntry, showSummary } from "./duplicates.js";
import { onFilter, queryOf, showFilters } from "./filters.js";
import { listenForSelection } from "./gestures.js";
import { Selection } from "./selection.js";

/** @import { Question } from "../questions.js" */
/** @import { Item } from "./item.js" */

const tiles = find("#tiles");
const groups = find("#groups");
const more = find("#more");
const about = find("#about");
/** @type {[{questions: Question[]}, {people: {id: number, name: string}[]}]} */
const [{ questions }, { people }] = await Promise.all([get("/questions"), get("/people")]);
let listing = new AbortController();
/** @type {BulkBar} */
let bar;

/** @param {Error} error */
function fail(error) {
  fill(more, el("p", { class: "notice danger sentence" }, error.message));
}

function show() {
  listing.abort();
  listing = new AbortController();
  const { signal } = listing;
  const search = new URLSearchParams(location.search);
  const question = questions.find((q) => String(q.id) === search.get("question")) ?? questions[0];
  const grouped = search.get("view") === "duplicates";
  const byWords = Boolean(search.get("words")?.trim()) && !search.has("like");
  const selection = new Selection(questions, question, () => bar.update());
  bar = new BulkBar(selection, queryOf(search), grouped || byWords || search.has("like"));
  showFilters(search, questions, question, people);
  showContext(search, question);
  find("#filters").hidden = grouped;
  find("#show-filters").hidden = grouped;
  find("#view-images").ariaCurrent = grouped ? null : "page";
  find("#view-duplicates").ariaCurrent = grouped ? "page" : null;
  const blind = search.has("like") || /confidence|value|likeness/.test(search.get("sort") ?? "");
  fill(about, blind && "Images that are kept for blind audits are left out of this order.");
  fill(tiles);
  fill(groups);
  fill(more, el("span", { class: "spinner" }));
  const none = grouped ? "" : "No image matches.";
  (grouped ? listGroups(search, selection, signal) : list(search, selection, signal, byWords)).then(
    () => fill(more, selection.entries.length ? count(selection.entries.length, "image") : none),
    (error) => signal.aborted || fail(error),
  );
}

/**
 * @param {URLSearchParams} search
 * @param {Selection} selection
 * @param {AbortSignal} signal
 * @param {boolean} byWords
 */
async function list(search, selection, signal, byWords) {
  for (let from = 0; ; await nearTheEnd()) {
    /** @type {{items: Item[], next: number, total: number, searched: number}} */
    const page = await get(byWords ? "/search" : "/gallery", { ...queryOf(search), from }, { signal });
    const { items, next, total, searched } = page;
    tiles.append(...items.map((item) => selection.add(item)));
    if (byWords) {
      about.textContent = searched
        ? `The best matches among ${count(searched, "image")} come first; those kept for blind audits are left out.`
        : "The model that reads words has seen no image yet. Search again in a moment.";
    }
    if (next === total) return;
    if (!items.length) fill(more, el("span", { class: "spinner" }), `Searched ${percent(next / total)} of the folder…`);
    from = next;
  }
}

/**
 * @param {URLSearchParams} search
 * @param {Selection} selection
 * @param {AbortSignal} signal
 */
async function listGroups(search, selection, signal) {
  const leaks = search.get("leaks") ?? "";
  more.append("Looking for near-duplicates…");
  for (let from = 0; ; await nearTheEnd()) {
    const page = await getDuplicates({ from, leaks }, signal);
    if (from === 0) showSummary(page, Boolean(leaks));
    groups.append(...page.groups.map((group) => groupEntry(group, selection)));
    if (page.next === page.total) return;
    from = page.next;
  }
}

/** @returns {Promise<void>} */
function nearTheEnd() {
  return new Promise((resolve) => {
    const observer = new IntersectionObserver(
      (entries) => {
        if (!entries.some((entry) => entry.isIntersecting)) return;
        observer.disconnect();
        resolve();
      },
      { rootMargin: "600px" },
    );
    observer.observe(more);
  });
}

onFilter((search) => {
  history.pushState(null, "", `?${search}`);
  show();
});
listenForSelection(find("#images"), () => bar.selection);
addEventListener("keydown", (event) => bar.press(event));
addEventListener("popstate", show);
show();

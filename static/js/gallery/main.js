// The gallery: loads more images as the end of the page comes into view.
import { get } from "../api.js";
import { findMoreOf } from "../dashboard/find-more.js";
import { el, fill, find } from "../dom.js";
import { count, percent } from "../format.js";
import { classesByName } from "../questions.js";
import { onFilter, queryOf, showFilters } from "./filters.js";
import { finished } from "./item.js";
import { SearchResults } from "./search.js";
import { tileEntry } from "./viewer.js";

/** @import { Question } from "../questions.js" */
/** @import { Item } from "./item.js" */

const [tiles, more, context] = [find("#tiles"), find("#more"), find("#context")];
/** @type {[{questions: Question[]}, {people: {id: number, name: string}[]}]} */
const [{ questions }, { people }] = await Promise.all([get("/questions"), get("/people")]);
let listing = new AbortController();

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
  const found = search.get("words")?.trim() && !search.has("like") ? new SearchResults(questions, question) : undefined;
  const entry = (/** @type {Item} */ item) => found?.entry(item) ?? tileEntry(item, questions, question);
  const add = (/** @type {Item[]} */ items) => tiles.append(...items.map(entry));
  find("#found").hidden = true;
  showFilters(search, questions, question, people);
  showContext(search, question);
  fill(tiles);
  fill(more, el("span", { class: "spinner" }));
  const like = Number(search.get("like"));
  (like ? listSimilar(like, add, signal) : list(search, add, signal, found)).then(
    () => fill(more, tiles.childElementCount ? count(tiles.childElementCount, "image") : "No image matches."),
    (error) => signal.aborted || fail(error),
  );
}

/**
 * @param {URLSearchParams} search
 * @param {Question | undefined} question
 */
function showContext(search, question) {
  const wanted = classesByName(question).find((c) =>
    [search.get("label"), search.get("prediction")].includes(String(c.id)),
  );
  context.hidden = !search.has("like") && !wanted;
  if (search.has("like")) {
    fill(context, el("h2", {}, "The images that look most alike"), el("a", { href: "/gallery" }, "Back to all images"));
  } else if (question && wanted) {
    const onclick = () => findMoreOf(question.id, wanted);
    fill(context, el("h2", {}, wanted.name), el("button", { onclick }, "Find more of these to label"));
  }
}

/**
 * @param {URLSearchParams} search
 * @param {(items: Item[]) => void} add
 * @param {AbortSignal} signal
 * @param {SearchResults | undefined} found
 */
async function list(search, add, signal, found) {
  for (let from = 0; ; await nearTheEnd()) {
    const page = await get(found ? "/search" : "/gallery", { ...queryOf(search), from }, { signal });
    const { items, next, total } = page;
    add(items);
    if (from === 0) found?.show(page.searched);
    if (next === total) return;
    if (!items.length) fill(more, el("span", { class: "spinner" }), `Searched ${percent(next / total)} of the folder…`);
    from = next;
  }
}

/**
 * @param {number} id
 * @param {(items: Item[]) => void} add
 * @param {AbortSignal} signal
 */
async function listSimilar(id, add, signal) {
  const page = await finished(`/gallery/${id}/similar`, signal);
  add([await get(`/gallery/${id}`, {}, { signal }), ...page.items]);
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
addEventListener("popstate", show);
show();

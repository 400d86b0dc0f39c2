// Class counts and recall, discovery, and what can be accepted unseen.
import { call } from "../api.js";
import { el, find, report } from "../dom.js";
import { count, percent } from "../format.js";
import { galleryLink } from "../gallery/links.js";
import { kindOf } from "../kinds/kinds.js";
import { table } from "../table.js";
import { aside, bar } from "./cells.js";
import { axis, Chart, colour, fromZero, steps } from "./chart.js";
import { showConfusion } from "./confusion.js";
import { findMoreOf } from "./find-more.js";
import { refill } from "./refill.js";

/** @import { Band, ClassRow, Detail } from "./types.js" */

const MAX_ROWS = 500;
const discoveryChart = new Chart(find("#discovery"));
const precision = find("#precision", HTMLSelectElement);
precision.onchange = () => call("PUT", "/progress/precision", { precision: Number(precision.value) }).catch(report);

/** @param {Detail} question */
export function showClasses(question) {
  const classes = question.classes ?? [];
  find("#class-cards").hidden = !classes.some((c) => c.labels);
  if (find("#class-cards").hidden) return;
  showTable(question, classes);
  showAcceptance(question);
  if (kindOf(question).oneClass) showDiscovery(question);
  else find("#discovery-card").hidden = true;
  showConfusion(question);
}

/**
 * @param {Detail} question
 * @param {ClassRow[]} classes most labelled first
 */
function showTable(question, classes) {
  const { oneClass, classNoun: [noun, nouns] = ["class", "classes"] } = kindOf(question);
  // Where several classes may apply, whole answers are accepted, and each class has an error of its own.
  const accepting = oneClass && Boolean(question.acceptance?.share);
  const share = (/** @type {Band | undefined} */ band) => (band ? percent(band.value) : aside("too few to say"));
  const rows = classes
    .slice(0, MAX_ROWS)
    .map((c) => [
      el(
        "a",
        { href: `/gallery?${new URLSearchParams({ question: String(question.id), label: String(c.id) })}` },
        c.name,
      ),
      bar(count(c.labels), c.labels / classes[0].labels),
      c.recall
        ? [
            galleryLink({ question: question.id, label: c.id, status: question.source }, percent(c.recall.value)),
            aside(` of ${count(c.measured)}`),
          ]
        : aside("too few to say"),
      ...(oneClass ? [] : [share(c.precision), share(c.error)]),
      ...(accepting ? [c.accepted === undefined ? aside("none predicted") : percent(c.accepted)] : []),
      c.labels > 0 && findMore(question, c),
    ]);
  const headings = [
    capitalised(noun),
    "Labels",
    "Recognised",
    ...(oneClass ? [] : ["Right when given", "Error"]),
    ...(accepting ? ["Can be accepted"] : []),
  ];
  find("#classes-card").hidden = false;
  find("#classes-card h2").textContent = capitalised(nouns);
  find("#classes-hint").textContent =
    `“Recognised” is recall: the share of a ${noun}'s ${question.source} images that the model gets right.` +
    (oneClass ? "" : ` “Error” is the share of all ${question.source} images where it is missed or wrongly given.`) +
    (classes.length > MAX_ROWS ? ` These are the ${MAX_ROWS} most labelled of ${count(classes.length)}.` : "");
  refill(find("#classes"), table([...headings, el("span", { class: "visually-hidden" }, "Actions")], rows));
}

/** @param {string} word */
function capitalised(word) {
  return word.replace(/^./, (letter) => letter.toUpperCase());
}

/**
 * @param {Detail} question
 * @param {ClassRow} c
 */
function findMore(question, c) {
  const onclick = () => findMoreOf(question.id, c);
  const key = `more-${question.id}-${c.id}`;
  return el(
    "button",
    { class: "small quiet", "data-key": key, "aria-label": `Find more ${c.name}`, onclick },
    "Find more",
  );
}

/** @param {Detail} question */
function showAcceptance({ kind, acceptance, classes = [] }) {
  if (!acceptance) return;
  const value = String(acceptance.precision);
  if (![...precision.options].some((option) => Number(option.value) === acceptance.precision)) {
    precision.add(new Option(`${percent(acceptance.precision)} right`, value));
  }
  precision.selectedIndex = [...precision.options].findIndex((option) => Number(option.value) === acceptance.precision);
  if (!acceptance.share) {
    const why =
      acceptance.audits < acceptance.needed
        ? `That promise takes at least ${count(acceptance.needed, "audit")} with an answer in each batch, and there are ${acceptance.audits}.`
        : `The ${count(acceptance.audits, "audit")} so far do not back that promise. More labels, or a lower bar, may.`;
    refill(find("#acceptance"), el("p", { class: "muted" }, `None yet. ${why}`));
    return;
  }
  const own = classes.filter((c) => c.own_threshold).map((c) => c.name);
  const scope = own.length
    ? `The promise holds for each of ${own.join(", ")}, and for the other classes taken together.`
    : "The promise holds for the classes taken together, not for each alone.";
  const href = `/api/v1/export?format=csv&predictions=true&precision=${value}`;
  refill(
    find("#acceptance"),
    el("p", {}, el("strong", {}, `About ${percent(acceptance.share)} of the remaining images`), " can be accepted."),
    el("p", { class: "hint" }, kindOf({ kind }).oneClass ? scope : "The promise is that the whole answer is right."),
    el(
      "div",
      {},
      el("a", { class: "button", href, download: true, "data-key": "accepted" }, "Download with these only"),
    ),
  );
}

/** @param {Detail} question */
function showDiscovery({ discovery = [], classes = [] }) {
  const found = discovery.at(-1)?.classes ?? 0;
  const lastNew = discovery.find((step) => step.classes === found)?.labels ?? 0;
  const since = (discovery.at(-1)?.labels ?? 0) - lastNew;
  // "41 of 41" would suggest that no class is left to find, though people add them as they go.
  const listed = found < classes.length ? ` of the ${count(classes.length)} listed` : "";
  const summary = `${count(found)}${listed} so far${since ? `; none new in the last ${count(since, "label")}` : ""}.`;
  find("#discovery-card").hidden = false;
  find("#discovery-hint").textContent = summary;
  discoveryChart.draw({
    description: `Classes found against images labelled: ${summary}`,
    data: [discovery.map((step) => step.labels), discovery.map((step) => step.classes)],
    options: {
      scales: { x: fromZero, y: fromZero },
      axes: [
        { ...axis("Images labelled", true), size: 28 },
        { ...axis("Classes", true), size: 34 },
      ],
      series: [{}, { stroke: colour("chart-1"), width: 2, paths: steps, points: { show: discovery.length === 1 } }],
    },
    tip: (i) => `${count(discovery[i].classes, "class", "classes")} after ${count(discovery[i].labels, "image")}`,
  });
}

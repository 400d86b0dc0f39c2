// The demo's button, which starts and stops the simulated annotator.
import { call, get } from "./api.js";
import { find, report } from "./dom.js";

const PATH = "/demo/annotator";
const POLL_MS = 2000;

const button = find("#simulated-annotator");
let working = false;

/** @param {{working: boolean}} annotator */
function show(annotator) {
  working = annotator.working;
  button.textContent = working ? "Stop the simulated annotator" : "Watch a simulated annotator";
  button.classList.toggle("primary", !working);
}

async function toggle() {
  show(await call("PUT", PATH, { working: !working }));
  if (working && location.pathname !== "/dashboard") location.assign("/dashboard");
}

button.addEventListener("click", () => toggle().catch(report));
get(PATH).then(show, report);
// It stops by itself when the images run out, and when the server does.
setInterval(() => working && get(PATH).then(show, () => show({ working: false })), POLL_MS);

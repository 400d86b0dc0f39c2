// The labelling page, and grid mode, which is the same page with screens of images among the single ones.

import { find } from "../dom.js";
import { playClips } from "./clip.js";
import { handleGestures } from "./gestures.js";
import { listen } from "./keys.js";
import { pointOutRegions } from "./look-here.js";
import { offerScreens } from "./screen-chooser.js";
import { Session } from "./session.js";
import { Source } from "./source.js";
import { showState, watchOutbox } from "./status.js";
import { retryMilliseconds, sleep } from "./timing.js";
import { viewCommands } from "./view-controls.js";
import { Viewer } from "./viewer.js";
import { Workspace } from "./workspace.js";

/**
 * Keeps trying a step of the start, with the reason for any failure on show.
 * @param {() => Promise<unknown>} step
 */
async function persist(step) {
  for (;;) {
    try {
      return await step();
    } catch (error) {
      showState("failed", error);
      await sleep(retryMilliseconds);
    }
  }
}

const gridMode = location.pathname === "/grid";
const workspace = new Workspace();
workspace.addEventListener("change", () => {
  find("#instructions-text").textContent = workspace.instructions;
  find("#instructions").hidden = !workspace.instructions;
});
await persist(() => workspace.refresh());

const viewer = new Viewer(find("#viewer"));
const source = new Source(workspace, viewer);
const session = new Session(source);
const view = viewCommands(viewer, () => session.editor?.tool?.anchor);
const clip = playClips(viewer);
const regions = pointOutRegions(viewer);
const mode = () => location.assign(gridMode ? "/label" : "/grid");

watchOutbox(session.outbox);
handleGestures(viewer, () => session.editor?.tool);
listen(
  () => ({ ...view, ...clip, ...regions, mode, ...session.commands }),
  (key, event) => Boolean(session.editor?.press(key, event)),
  () => session.editor?.focus(),
);
if (gridMode) {
  offerScreens(source, () => {
    session.deck.clear();
    session.present();
    session.deck.fill();
  });
}
await persist(() => session.start());

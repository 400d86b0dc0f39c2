// Plays the clip that is on show in place of its still, so that zoom and brightness apply to it too.

import { el, find, toast } from "../dom.js";

/** @import {Commands} from "./keys.js" */
/** @import {Image} from "./types.js" */
/** @import {Viewer} from "./viewer.js" */

const speeds = [1, 2, 4, 0.5];

/**
 * @param {Viewer} viewer
 * @returns {Commands}
 */
export function playClips(viewer) {
  const video = el("video", { loop: true, playsinline: true, hidden: true });
  const toggle = find("[data-command=play]");
  const position = find("#clip-position", HTMLInputElement);
  /** @type {Image | undefined} */
  let shown;
  video.muted = true;
  viewer.element.append(video);

  // Playing is refused only when the next image has taken over, or with an error that is reported below.
  const play = () => video.play().catch(() => {});
  const draw = () => {
    if (shown?.clip_url && video.readyState >= video.HAVE_CURRENT_DATA) viewer.showMoving(video);
    position.valueAsNumber = video.currentTime / video.duration || 0;
  };
  const drawWhilePlaying = () => {
    if (video.paused) return;
    draw();
    requestAnimationFrame(drawWhilePlaying);
  };
  const showState = () => {
    find("#clip-state").textContent = video.paused ? "Play" : "Pause";
    toggle.dataset.playing = String(!video.paused);
  };

  viewer.addEventListener("change", () => {
    if (viewer.picture?.image.id === shown?.id) return;
    shown = viewer.picture?.image;
    find("#clip-controls").hidden = !shown?.clip_url;
    video.pause();
    if (!shown?.clip_url) return;
    video.src = shown.clip_url;
    if (!matchMedia("(prefers-reduced-motion: reduce)").matches) play();
  });
  video.addEventListener("playing", drawWhilePlaying);
  video.addEventListener("seeked", draw);
  video.addEventListener("play", showState);
  video.addEventListener("pause", showState);
  video.addEventListener("error", () => toast(`${shown?.file_name} cannot be played.`, "warn"));
  position.addEventListener("input", () => {
    const share = position.valueAsNumber;
    video.pause();
    if (Number.isFinite(video.duration)) video.currentTime = share * video.duration;
  });

  return {
    play: () => shown?.clip_url && (video.paused ? play() : video.pause()),
    speed: () => {
      const speed = speeds[(speeds.indexOf(video.playbackRate) + 1) % speeds.length] ?? 1;
      video.defaultPlaybackRate = speed;
      video.playbackRate = speed;
      find("#clip-speed").textContent = `${speed}×`;
    },
    still: () => {
      video.pause();
      viewer.showMoving(undefined);
    },
  };
}

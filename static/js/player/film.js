// Plays a film part by part, and always knows the number of the frame that it has.

import { ApiError } from "../api.js";
import { el, report } from "../dom.js";

/** @import {Video} from "./types.js" */

const keptParts = 6;
/** A part is fetched only once the person has stopped on it, since the server must encode it. */
const dwellMilliseconds = 300;
/** Faster films are played in slow motion. */
const fastestRate = 60;
/** A frame that is about to be shown is no further ahead of the clock than this. */
const leadSeconds = 0.05;

/** Sends "frame" when it has another picture, and "state" when it starts or stops. */
export class Film extends EventTarget {
  /** The frame that was last asked for or reached. */
  wanted = 0;
  /** @type {{frame: number, source: CanvasImageSource} | undefined} */
  picture;
  playing = false;
  speed = 1;

  #element = el("video", { class: "visually-hidden", playsinline: true, "aria-hidden": "true" });
  /** @type {Map<number, {url: Promise<string>, ready: boolean}>} */
  #parts = new Map();
  #loadedPart = -1;
  #seeking = false;

  /** @param {Video} video */
  constructor(video) {
    super();
    this.video = video;
    this.#element.muted = true;
    this.#element.addEventListener("ended", () => this.#playOn());
    document.body.append(this.#element);
    this.#followPlaying();
  }

  /** @param {number} frame */
  goTo(frame) {
    this.#setPlaying(false);
    this.wanted = Math.max(0, Math.min(Math.round(frame), this.video.frames - 1));
    this.#catchUp();
  }

  toggle() {
    if (this.playing) return this.goTo(this.wanted);
    if (this.wanted === this.video.frames - 1) this.wanted = 0;
    this.#setPlaying(true);
    this.#catchUp();
  }

  /** @param {number} speed */
  setSpeed(speed) {
    const { rate, part_rate } = this.video;
    this.speed = speed;
    // Browsers refuse rates outside this range.
    const playbackRate = Math.max(0.0625, Math.min((speed * (rate > fastestRate ? part_rate : rate)) / part_rate, 16));
    this.#element.defaultPlaybackRate = playbackRate;
    this.#element.playbackRate = playbackRate;
  }

  /** @param {boolean} playing */
  #setPlaying(playing) {
    this.playing = playing;
    if (!playing) this.#element.pause();
    this.dispatchEvent(new Event("state"));
  }

  /** Seeks one at a time, so that dragging along the timeline skips the frames that it has left behind. */
  async #catchUp() {
    if (this.#seeking) return;
    this.#seeking = true;
    try {
      for (let frame = -1, playing = false; frame !== this.wanted || playing !== this.playing; ) {
        frame = this.wanted;
        playing = this.playing;
        await this.#show(frame);
      }
      if (this.playing) {
        this.#fetchPart(this.#loadedPart + 1);
        // Playing is refused only if it is paused again meanwhile.
        this.#element.play().catch(() => {});
      }
    } catch (error) {
      this.#setPlaying(false);
      report(error);
    } finally {
      this.#seeking = false;
    }
  }

  /** @param {number} frame */
  async #show(frame) {
    const { id, part_frames, part_rate } = this.video;
    const part = Math.floor(frame / part_frames);
    if (!this.playing && !this.#parts.get(part)?.ready) {
      this.#present(frame, await createImageBitmap(await fetchBlob(`/api/v1/videos/${id}/frames/${frame}`)));
      setTimeout(() => this.wanted === frame && this.#fetchPart(part), dwellMilliseconds);
      return;
    }
    if (part !== this.#loadedPart) {
      this.#element.src = (await this.#fetchPart(part)) ?? "";
      this.#loadedPart = part;
      await this.#until("loadeddata");
    }
    this.#element.currentTime = ((frame % part_frames) + 0.5) / part_rate;
    await this.#until("seeked");
    this.#present(frame, await createImageBitmap(this.#element));
  }

  /** @type {(type: string) => Promise<unknown>} */
  #until(type) {
    return new Promise((resolve, reject) => {
      this.#element.addEventListener(type, resolve, { once: true });
      this.#element.onerror = () => {
        this.#loadedPart = -1;
        reject(new Error("This browser cannot play the video."));
      };
    });
  }

  /** @param {number} part */
  #fetchPart(part) {
    if (part * this.video.part_frames >= this.video.frames) return undefined;
    const known = this.#parts.get(part);
    if (known) return known.url;
    const url = fetchBlob(`/api/v1/videos/${this.video.id}/parts/${part}`).then(URL.createObjectURL);
    const entry = { url, ready: false };
    url.then(
      () => (entry.ready = true),
      () => this.#parts.delete(part),
    );
    this.#parts.set(part, entry);
    for (const [old, { url }] of [...this.#parts].slice(0, -keptParts)) {
      if (old === this.#loadedPart) continue;
      this.#parts.delete(old);
      url.then(URL.revokeObjectURL, () => {});
    }
    return url;
  }

  #followPlaying() {
    this.#element.requestVideoFrameCallback((_now, { mediaTime }) => {
      if (this.playing && !this.#seeking) {
        this.wanted = this.#loadedPart * this.video.part_frames + this.#frameOnShow(mediaTime);
        this.#present(this.wanted, this.#element);
      }
      this.#followPlaying();
    });
  }

  /**
   * A busy Firefox reports a frame that is still queued, and draws the one that is due.
   * @param {number} mediaTime
   */
  #frameOnShow(mediaTime) {
    const { currentTime, playbackRate } = this.#element;
    const queued = mediaTime > currentTime + leadSeconds * playbackRate;
    return queued ? Math.floor(currentTime * this.video.part_rate) : Math.round(mediaTime * this.video.part_rate);
  }

  #playOn() {
    const next = (this.#loadedPart + 1) * this.video.part_frames;
    if (!this.playing || this.#seeking) return;
    if (next >= this.video.frames) return this.goTo(next);
    this.wanted = next;
    this.#catchUp();
  }

  /** @type {(frame: number, source: CanvasImageSource) => void} */
  #present(frame, source) {
    if (this.picture?.source instanceof ImageBitmap) this.picture.source.close();
    this.picture = { frame, source };
    this.dispatchEvent(new Event("frame"));
  }
}

/** @param {string} url */
async function fetchBlob(url) {
  const response = await fetch(url).catch(() => undefined);
  if (!response) throw new ApiError(0, "The server cannot be reached.");
  if (response.ok) return response.blob();
  const { message = "The video cannot be read here." } = await response.json().catch(() => ({}));
  throw new ApiError(response.status, message);
}

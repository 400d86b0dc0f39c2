import { imageURL } from "../api.js";
import { el } from "../dom.js";

/** @import {Image} from "./types.js" */

/**
 * A small copy of an image, of fixed size so that nothing moves when it arrives.
 * @param {Image} image
 */
export function thumbnail(image) {
  const picture = el("img", { class: "thumbnail", src: imageURL(image.id, "thumbnail"), alt: "", loading: "lazy" });
  picture.addEventListener("error", () => picture.removeAttribute("src"));
  return picture;
}

/**
 * A labelled image that, when clicked, asks to be shown large with a "peek" event.
 * @param {Image} image
 * @param {string} answer
 * @param {boolean} [captioned]
 */
export function exampleButton(image, answer, captioned = false) {
  const caption = `Example of ${answer}`;
  /** @param {Event} event */
  const peek = ({ target }) =>
    target?.dispatchEvent(new CustomEvent("peek", { bubbles: true, detail: { image, caption } }));
  return el(
    "button",
    { class: "example", tabindex: -1, title: caption, "aria-label": caption, onclick: peek },
    thumbnail(image),
    captioned && el("span", {}, answer),
  );
}

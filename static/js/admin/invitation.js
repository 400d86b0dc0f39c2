// Makes a link or a token, and shows it once.

import { post } from "../api.js";
import { el } from "../dom.js";
import { button, openDialog } from "./forms.js";

/**
 * @param {{hostname: string}} address
 * @returns {boolean}
 */
function isLoopback({ hostname }) {
  return /^(localhost|127\.[\d.]+|\[::1\])$/.test(hostname);
}

/**
 * A server behind a proxy may know only its loopback address, where this page knows the real one.
 * @param {string} link
 * @returns {URL}
 */
function reachable(link) {
  const url = new URL(link);
  return isLoopback(url) ? new URL(url.pathname, location.origin) : url;
}

/**
 * @param {string} secret
 * @returns {HTMLElement}
 */
function copyable(secret) {
  const text = el("input", { class: "secret", readonly: true, value: secret, "aria-label": "The link or token" });
  const copy = button("Copy", () => {
    text.select();
    // navigator.clipboard is missing over plain HTTP.
    if (document.execCommand("copy")) copy.textContent = "Copied";
  });
  copy.autofocus = true;
  return el("div", { class: "row" }, text, copy);
}

/** @param {{name: string, role?: string, token?: boolean}} request */
export async function invite(request) {
  const { person, link, token, promoted } = await post("/people", request);
  const url = link && reachable(link);
  const terms = url
    ? "It signs in on any device for 30 days, so send it to them alone."
    : "It works until they are revoked. Send it as “Authorization: Bearer TOKEN”.";
  const local = el(
    "p",
    { class: "notice warn small" },
    "This address works only on this computer, or through an SSH tunnel to it. For your network, restart with ",
    el("code", {}, "--addr 0.0.0.0:8080"),
    ".",
  );
  const promotion = `${person.name} was an annotator and is now an admin. Their earlier links, sessions and tokens no longer work.`;
  openDialog(
    `${url ? "Sign-in link" : "API token"} for ${person.name} (${person.role})`,
    (close) => [
      promoted && el("p", { class: "notice warn" }, promotion),
      copyable(url ? url.href : token),
      el("p", { class: "muted" }, `${terms} It is shown only now; you can always make another.`),
      url && isLoopback(url) && local,
      el("div", { class: "row end" }, button("Done", close, "primary")),
    ],
    "wide-dialog",
  );
}

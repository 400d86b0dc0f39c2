// Calls to /api/v1, signed in by the page's cookie.

/** A failed call. Its message is fit to show. */
export class ApiError extends Error {
  /**
   * @param {number} status the HTTP status, or 0 if the server was not reached
   * @param {string} message
   * @param {string} [field] the part of the request at fault
   */
  constructor(status, message, field = "") {
    super(message);
    this.status = status;
    this.field = field;
  }

  /** Whether the same call may succeed later: the server is down or full, or the sign-in has lapsed. */
  get temporary() {
    return this.status === 0 || this.status === 401 || this.status >= 500;
  }
}

/**
 * Sends one request and returns the reply's JSON, or null if it has none.
 * @param {string} method
 * @param {string} path relative to /api/v1, such as "/next"
 * @param {unknown} [body] sent as JSON, unless it is a file or a form
 * @param {RequestInit} [init] such as a signal, or keepalive
 * @returns {Promise<any>}
 */
export async function call(method, path, body, init = {}) {
  /** @type {RequestInit} */
  const content =
    body === undefined || body instanceof Blob || body instanceof FormData
      ? { body }
      : { body: JSON.stringify(body), headers: { "Content-Type": "application/json" } };
  let response;
  let text;
  try {
    response = await fetch(`/api/v1${path}`, { method, ...content, ...init });
    text = await response.text();
  } catch (error) {
    if (error instanceof DOMException && error.name === "AbortError") throw error;
    throw new ApiError(0, "The server cannot be reached.");
  }
  // A proxy in front of the server answers with HTML.
  const reply = text && response.headers.get("Content-Type")?.includes("json") ? JSON.parse(text) : null;
  if (response.ok) return reply;
  throw new ApiError(response.status, reply?.message ?? `The server answered ${response.status}.`, reply?.field);
}

/** @typedef {Record<string, string | string[] | number | boolean | null | undefined>} Query */

/** @param {Query} query empty values are left out, and lists repeat their name */
export function searchOf(query) {
  const search = new URLSearchParams();
  for (const [name, value] of Object.entries(query)) {
    for (const one of [value ?? ""].flat()) if (one !== "") search.append(name, String(one));
  }
  return search;
}

/**
 * @param {string} path
 * @param {Query} [query]
 * @param {RequestInit} [init]
 * @returns {Promise<any>}
 */
export function get(path, query = {}, init = {}) {
  const search = searchOf(query);
  return call("GET", search.size ? `${path}?${search}` : path, undefined, init);
}

/**
 * @param {string} path
 * @param {unknown} [body]
 * @param {RequestInit} [init]
 * @returns {Promise<any>}
 */
export function post(path, body, init) {
  return call("POST", path, body, init);
}

/**
 * Has the calls of a function that fetches and shows something take turns, so that an older reply is never shown last.
 * @param {() => Promise<void>} show
 * @returns {() => Promise<void>}
 */
export function inTurns(show) {
  let latest = Promise.resolve();
  return () => {
    latest = latest.then(show, show);
    return latest;
  };
}

/**
 * @param {number} id
 * @param {"thumbnail" | "screen" | "full"} [size]
 * @returns {string}
 */
export function imageURL(id, size = "screen") {
  return `/api/v1/images/${id}/${size}`;
}

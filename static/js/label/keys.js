// The keyboard. No command is a letter or a digit: those always search classes or type a number,
// so no class can clash with a command, and a name typed too early sets nothing off.

import { el, fill, find } from "../dom.js";

const onApple = /Mac|iPad|iPhone/.test(navigator.userAgent);

const composingKeyCode = 229;

/** Each command's keys, the first of which is shown on its control. */
const commandKeys = {
  save: ["Enter"],
  skip: ["Space"],
  leaveOut: ["Shift+Space"],
  unnameable: ["!"],
  cantTell: onApple ? ["Backspace", "Delete"] : ["Delete", "Backspace"],
  event: ["*"],
  undo: ["Mod+z"],
  redo: ["Mod+Shift+z", "Mod+y"],
  earlier: ["<", "PageUp"],
  later: [">", "PageDown"],
  back: ["Escape"],
  resume: ["Escape"],
  frameBefore: [","],
  frameAfter: ["."],
  play: [";"],
  speed: [":"],
  still: ["$"],
  zoomIn: ["+", "="],
  zoomOut: ["-"],
  actualSize: ["%"],
  lookHere: ["\\"],
  hideRegions: ["|"],
  panLeft: ["Alt+ArrowLeft"],
  panRight: ["Alt+ArrowRight"],
  panUp: ["Alt+ArrowUp"],
  panDown: ["Alt+ArrowDown"],
  darker: ["["],
  brighter: ["]"],
  lessContrast: ["{"],
  moreContrast: ["}"],
  examples: ["@"],
  mode: ["#"],
  help: ["?"],
};

/** @typedef {keyof typeof commandKeys} Command */
/** @typedef {Partial<Record<Command, () => unknown>>} Commands */

/** Commands that only change the view, and so go on while their key is held. */
const repeatable = /^(frame|zoom|pan|darker|brighter|\w+Contrast)/;

/** @type {Record<string, string>} */
const symbols = {
  Mod: onApple ? "⌘" : "Ctrl",
  Alt: onApple ? "⌥" : "Alt",
  Shift: "⇧",
  Backspace: "⌫",
  Delete: "Del",
  Escape: "Esc",
  ArrowLeft: "←",
  ArrowRight: "→",
  ArrowUp: "↑",
  ArrowDown: "↓",
};

/**
 * Names a key press, as in "a", "!", "Shift+Enter" or "Mod+z".
 * @param {KeyboardEvent} event
 */
function keyName(event) {
  const key = event.key === " " ? "Space" : event.key;
  const mod = (event.ctrlKey || event.metaKey) && !event.altKey;
  if (key.length > 1) return withModifiers(key, mod, event);
  // Many layouts need AltGr for brackets. Windows reports it as Ctrl and Alt, and on a Mac it is Option.
  const thirdLevel = (onApple || event.ctrlKey || event.getModifierState("AltGraph")) && !/[a-z\d]/i.test(key);
  if (event.altKey ? thirdLevel && !event.metaKey : !mod) return key;
  // On a layout without Latin letters, shortcuts go by the key's place.
  const place = /[ -~]/.test(key) ? undefined : event.code.match(/^Key(\w)$/)?.[1];
  return withModifiers((place ?? key).toLowerCase(), mod, event);
}

/** @type {(key: string, mod: boolean, event: KeyboardEvent) => string} */
function withModifiers(key, mod, { altKey, shiftKey }) {
  return [mod && "Mod", altKey && "Alt", shiftKey && "Shift", key].filter(Boolean).join("+");
}

/**
 * The digit on a key, also on layouts such as AZERTY that need Shift to type it.
 * @param {string} key
 * @param {KeyboardEvent} event
 * @returns {string | undefined}
 */
export function digitOf(key, event) {
  if (/^\d$/.test(key)) return key;
  const modified =
    event.shiftKey || event.altKey || event.ctrlKey || event.metaKey || event.getModifierState("AltGraph");
  return modified ? undefined : event.code.match(/^Digit(\d)$/)?.[1];
}

/**
 * The direction of an arrow key, ten times as long with Shift; undefined for any other key.
 * @param {string} key
 * @returns {import("./types.js").Position | undefined}
 */
export function arrow(key) {
  const [, shift, way] = key.match(/^(Shift\+)?Arrow(\w+)$/) ?? [];
  const length = shift ? 10 : 1;
  return {
    Left: { x: -length, y: 0 },
    Right: { x: length, y: 0 },
    Up: { x: 0, y: -length },
    Down: { x: 0, y: length },
  }[way ?? ""];
}

/** @param {Command} command */
export function keyCap(command) {
  const parts = (commandKeys[command][0] ?? "").split(/(?<=\w)\+/);
  return el("kbd", {}, parts.map((part) => symbols[part] ?? (part.length === 1 ? part.toUpperCase() : part)).join(" "));
}

/**
 * Whether the browser should have the key, because it presses the focused button or edits the focused field.
 * @param {string} key
 * @param {KeyboardEvent} event
 */
function belongsToFocus(key, event) {
  const target = /** @type {Element} */ (event.target);
  if (target.matches("select")) return key !== "Escape";
  if (target.matches("button, a, summary")) return key === "Enter" || key === "Space";
  const editing = /^(Space|Backspace|Delete|.*Left|.*Right|.*Home|.*End|Mod\+(a|Backspace))$/.test(key);
  if (target.matches(".search")) return editing || /^(.|Shift\+Space)$/u.test(key);
  if (target.matches(".amount")) return editing || (/^[\d.,eE+-]$/.test(key) && (digitOf(key, event) ?? key) === key);
  return target.matches(".adjust input") && key.startsWith("Arrow");
}

/**
 * Runs commands from their keys and from the controls that name them in `data-command`.
 * @param {() => Commands} commands those that apply at the moment
 * @param {(key: string, event: KeyboardEvent) => boolean} press has the first turn at a key, and says if it took it
 * @param {() => void} refocus puts the focus back where answers are typed
 */
export function listen(commands, press, refocus) {
  for (const slot of document.querySelectorAll("[data-key]")) {
    fill(slot, keyCap(/** @type {Command} */ (slot.getAttribute("data-key"))));
  }
  const help = find("#help", HTMLDialogElement);
  /** @param {string} name */
  const lookUp = (name) => (name === "help" ? () => help.showModal() : commands()[/** @type {Command} */ (name)]);

  document.addEventListener("keydown", (event) => {
    const key = keyName(event);
    // Safari ends a composition before it reports the key that ended it, which then has only this code to show for it.
    if (event.isComposing || event.keyCode === composingKeyCode || !(event.target instanceof Element)) return;
    if (help.open) return void (key === "?" && !event.repeat && help.close());
    if (event.repeat && key.endsWith("Enter")) return event.preventDefault();
    if (belongsToFocus(key, event) || press(key, event)) return;
    const [name = ""] = Object.entries(commandKeys).find(([, keys]) => keys.includes(key)) ?? [];
    const run = lookUp(name);
    if (run) event.preventDefault();
    if (!event.repeat || repeatable.test(name)) run?.();
  });

  document.addEventListener("click", (event) => {
    if (!(event.target instanceof Element) || help.open) return;
    // A clicked button that kept the focus would take the next Enter for itself.
    if (event.detail > 0 && document.activeElement?.matches("button, summary, body")) refocus();
    lookUp(event.target.closest("[data-command]")?.getAttribute("data-command") ?? "")?.();
  });
}

// Keyboard shortcuts, and the dialog that lists them.

import { enqueueCommand } from "report/command_queue.js";
import { createDialogButton, showDialog } from "report/dialog.js";
import { createElement } from "report/dom.js";

const NAVIGATION_KEYS = ["ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight", "PageUp", "PageDown", "Home", "End"];

const bindings = new Map();
const sections = new Map(["Review", "Cases", "Page", "Images"].map((name) => [name, []])); // in the dialog's order

/**
 * Adds `keys` to the help dialog. If `action` is set, binds them; it receives the pressed key's index in `keys`.
 *
 * An uppercase letter requires Shift. If `isQueued` is set, the action runs after the commands that are in progress.
 */
export function registerShortcut(section, keys, description, action, { repeats = true, isQueued = true } = {}) {
  if (action) keys.forEach((key, index) => bindings.set(key, { command: () => action(index), repeats, isQueued }));
  sections.set(section, [...(sections.get(section) ?? []), { keys, description }]);
}

export function showHelp() {
  const createKey = (key) => createElement("kbd", key.replace(/^[A-Z]$/, "Shift+$&"));
  const createRow = ({ keys, description }) => [
    createElement("dt", keys.map(createKey)),
    createElement("dd", description),
  ];
  const createSection = ([name, rows]) =>
    rows.length > 0 && createElement("section", createElement("h3", name), createElement("dl", rows.map(createRow)));
  const content = createElement(".columns", [...sections].map(createSection));
  showDialog("dialog.help", "Keyboard shortcuts", content, createDialogButton("button", "Close"));
}

/** Returns whether the key belongs to a form control or a dialog. */
const isKeyCaptured = ({ target }) =>
  target.matches?.("input:not([type=checkbox], [type=range]), select, option") ||
  document.querySelector("dialog[open]");

function getKeyName({ key, shiftKey }) {
  if (/^[a-z]$/i.test(key)) return shiftKey ? key.toUpperCase() : key.toLowerCase(); // regardless of Caps Lock
  return key === "=" ? "+" : key; // "+" requires Shift on many keyboards, and "=" is the same key without it
}

addEventListener("keydown", (event) => {
  const binding = bindings.get(getKeyName(event));
  if (!binding || isKeyCaptured(event) || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  if (event.repeat && !binding.repeats) return;
  if (binding.isQueued) enqueueCommand(binding.command);
  else binding.command();
});

/** Sends arrow and paging keys to the element that `getTarget` returns, while the focus is outside the content. */
export function forwardNavigationKeys(getTarget) {
  addEventListener("keydown", (event) => {
    const isInContent = event.target.closest?.(".detail, .files, [role=listbox]");
    if (!NAVIGATION_KEYS.includes(event.key) || isInContent || isKeyCaptured(event) || event.altKey) return;
    const target = getTarget();
    target.focus({ preventScroll: true });
    if (!target.dispatchEvent(new KeyboardEvent("keydown", event))) event.preventDefault();
  });
}

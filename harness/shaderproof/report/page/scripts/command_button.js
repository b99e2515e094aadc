// A button whose command must not run twice by accident.

import { enqueueCommand } from "report/command_queue.js";
import { createElement } from "report/dom.js";

const DOUBLE_CLICK_MILLISECONDS = 700;
const DOUBLE_CLICK_RADIUS = 6;

// It is shared between buttons, because a command may scroll another one under the pointer.
let lastClick;

/** Returns whether `click` repeats the last one. The system's limit for a double click may be shorter or longer. */
function isDoubleClick(click) {
  if (!lastClick) return false;
  const distance = Math.hypot(click.clientX - lastClick.clientX, click.clientY - lastClick.clientY);
  const isRecent = click.timeStamp - lastClick.timeStamp < DOUBLE_CLICK_MILLISECONDS;
  return click.detail === 2 || (isRecent && distance < DOUBLE_CLICK_RADIUS);
}

/**
 * Creates a button that enqueues `command`, except for the second click of a double click and for a held key.
 *
 * Disable it with `ariaDisabled`, which retains the keyboard focus. `command` must then do nothing.
 */
export function createCommandButton(selector, command, ...children) {
  function handleClick(click) {
    const isFromPointer = click.detail > 0;
    if (isFromPointer && isDoubleClick(click)) return;
    if (isFromPointer) lastClick = click;
    enqueueCommand(command);
  }

  const onkeydown = (event) => event.key === "Enter" && event.repeat && event.preventDefault();
  return createElement(selector, { onclick: handleClick, onkeydown }, children);
}

// Modal dialogs.

import { createElement } from "report/dom.js";

/** Creates a button that closes its dialog with the result `value`. */
export const createDialogButton = (selector, label, value = "") =>
  createElement(selector, { onclick: ({ target }) => target.closest("dialog").close(value) }, label);

/** Shows a dialog, and resolves to its result, which is empty if it is dismissed. The first button has the focus. */
export function showDialog(selector, title, content, buttons) {
  const header = createElement("header", createElement("h2", title));
  const dialog = createElement(selector, { "aria-label": title }, header, content, createElement("footer", buttons));
  document.body.append(dialog);
  dialog.showModal();
  dialog.scrollTop = 0;
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue);
    }),
  );
}

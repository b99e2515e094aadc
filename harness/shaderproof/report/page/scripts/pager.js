// The previous and next buttons that replace the case list on a narrow screen.

import { createElement, formatCount } from "report/dom.js";
import { stepCase } from "report/navigation.js";
import { state, subscribe } from "report/state.js";

export function createPager() {
  const createButton = (label, text, offset) =>
    createElement("button", { "aria-label": label, onclick: () => stepCase(offset) }, text);
  const [previous, next] = [createButton("Previous case", "‹", -1), createButton("Next case", "›", 1)];
  const position = createElement("p", { role: "status" });
  subscribe(["cases", "currentCase"], () => {
    const { length: count } = state.cases;
    const index = state.cases.indexOf(state.currentCase);
    position.textContent = count ? `${formatCount(index + 1)} of ${formatCount(count)}` : "No case matches.";
    previous.ariaDisabled = index <= 0;
    next.ariaDisabled = index === count - 1;
  });
  return createElement("nav.pager", { "aria-label": "Cases" }, previous, position, next);
}

// The search box and the filter chips.

import { run } from "report/data.js";
import { createElement, formatCount } from "report/dom.js";
import { FILTERS_BY_CATEGORY } from "report/filters.js";
import { navigate } from "report/navigation.js";
import { registerShortcut } from "report/shortcuts.js";
import { state, subscribe } from "report/state.js";

function toggleFilter(id) {
  const otherIds = state.filterIds.filter((filterId) => filterId !== id);
  navigate({ filterIds: state.filterIds.includes(id) ? otherIds : [...otherIds, id] });
}

function createChip({ id, label, tone = "plain", isMatch }) {
  const count = run.cases.filter(isMatch).length;
  if (!count) return null;
  const attributes = { onclick: () => toggleFilter(id), "aria-pressed": false };
  const chip = createElement(`button.chip.${tone}`, attributes, createElement("b", formatCount(count)), " ", label);
  subscribe(["filterIds"], () => (chip.ariaPressed = state.filterIds.includes(id)));
  return chip;
}

function createSearchBox(focusResults) {
  function handleKeyDown(event) {
    if (!["Enter", "ArrowDown"].includes(event.key) || event.isComposing) return;
    event.preventDefault();
    focusResults();
  }

  const input = createElement("input", {
    type: "search",
    placeholder: "Search cases, files, messages",
    "aria-label": "Search",
    spellcheck: "false",
    // A search adds one history entry, not one for each character.
    oninput: () => navigate({ query: input.value }, { replace: state.query !== "" }),
    onkeydown: handleKeyDown,
  });
  subscribe(["query"], () => (input.value = state.query));
  registerShortcut("Cases", ["/"], "Search", () => input.select(), { isQueued: false });
  return input;
}

/** `focusResults` moves the keyboard focus from the search box to the matching cases. */
export function createFilterControls(focusResults) {
  const categories = Object.entries(FILTERS_BY_CATEGORY).map(([name, filters]) =>
    createElement(".category", { role: "group", "aria-label": name }, filters.map(createChip)),
  );
  const searchBox = createSearchBox(focusResults);
  registerShortcut("Cases", ["x"], "Clear the search and filters", () => navigate({ query: "", filterIds: [] }));
  return createElement(".filters", { role: "search" }, searchBox, createElement(".chips", categories));
}

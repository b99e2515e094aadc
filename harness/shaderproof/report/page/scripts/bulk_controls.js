// The controls that select, accept or reject a group of cases, or all that match the filters.

import { createCommandButton } from "report/command_button.js";
import { run } from "report/data.js";
import { decideCases, isReviewOpen, isUndecided } from "report/decisions.js";
import { createElement, formatCount } from "report/dom.js";
import { setSelected } from "report/selection.js";
import { state } from "report/state.js";

/** Applies `decision` to those of `cases` that have none, so that it does not override a decision on a single case. */
export const decideRemainingCases = (cases, decision) => decideCases(cases.filter(isUndecided), decision);

/** Returns `{ checkbox, actions, update }` for the cases of `getCases`. There are no elements outside a review. */
export function createBulkControls(name, getCases) {
  const listAcceptableCases = () => getCases().filter(({ acceptable }) => acceptable);
  if (!run.review) return { update: () => {} };

  const checkbox = createElement("input", {
    type: "checkbox",
    "aria-label": `Select: ${name}`,
    onchange: () => setSelected(getCases(), checkbox.checked),
  });
  const createButton = (tone, decision) =>
    createCommandButton(`button.small.${tone}`, () => decideRemainingCases(getCases(), decision));
  const buttons = { Reject: createButton("red", "rejected"), Accept: createButton("green", "accepted") };
  const actions = createElement(".bulk-actions", Object.values(buttons));

  function update() {
    const cases = listAcceptableCases();
    const selectedCount = cases.filter((entry) => state.selectedCases.has(entry)).length;
    const undecidedCount = cases.filter(isUndecided).length;
    checkbox.disabled = actions.hidden = !cases.length;
    checkbox.checked = selectedCount > 0 && selectedCount === cases.length;
    checkbox.indeterminate = selectedCount > 0 && selectedCount < cases.length;
    for (const [verb, button] of Object.entries(buttons)) {
      const label = `${verb} ${formatCount(undecidedCount)}`;
      if (button.textContent !== label) button.textContent = label;
      button.title = button.ariaLabel = `${label} undecided: ${name}`;
      button.ariaDisabled = !undecidedCount || !isReviewOpen();
    }
  }

  return { checkbox, actions, update };
}

// The bar that accepts and rejects new images, when `shaderproof review` serves the page.

import { decideRemainingCases } from "report/bulk_controls.js";
import { createCommandButton } from "report/command_button.js";
import { enqueueCommand } from "report/command_queue.js";
import { run } from "report/data.js";
import {
  closeReview,
  connectToServer,
  decideCases,
  fetchReview,
  isReviewOpen,
  isUndecided,
  undoLastAction,
} from "report/decisions.js";
import { createDialogButton, showDialog } from "report/dialog.js";
import { createElement, formatCount, formatQuantity } from "report/dom.js";
import { getCurrentGroup, goToCase } from "report/navigation.js";
import { clearSelection, toggleSelected } from "report/selection.js";
import { registerShortcut } from "report/shortcuts.js";
import { areCasesVisible, state, subscribe } from "report/state.js";

/** Returns the cases that the bar's buttons would give `decision`: the selected ones, or else the current one. */
function listTargetCases(decision) {
  if (!areCasesVisible() || !isReviewOpen()) return [];
  const { cases, selectedCases, currentCase, decisions } = state;
  const targets = selectedCases.size ? cases.filter((entry) => selectedCases.has(entry)) : [currentCase];
  return targets.filter((entry) => entry?.acceptable && decisions.get(entry.id) !== decision);
}

async function decideTargetCases(decision) {
  const cases = listTargetCases(decision);
  await state.detailLoading; // so that an image is displayed before it is accepted
  if (await decideCases(cases, decision)) clearSelection();
}

function decideCurrentGroup(decision) {
  return areCasesVisible() && decideRemainingCases(getCurrentGroup()?.cases ?? [], decision);
}

async function confirmFinish(undecidedCount) {
  const message = `${formatQuantity(undecidedCount, "case")} without a decision will still fail.`;
  const buttons = [
    createDialogButton("button", "Keep reviewing"),
    createDialogButton("button.strong.red", "Finish anyway", "finish"),
  ];
  return (await showDialog("dialog", "Finish the review?", createElement("p", message), buttons)) === "finish";
}

async function finishReview() {
  if (!isReviewOpen() || !(await fetchReview())) return;
  const undecidedCases = run.cases.filter(isUndecided);
  if (!undecidedCases.length || (await confirmFinish(undecidedCases.length))) await closeReview();
  else if (!undecidedCases.includes(state.currentCase)) goToCase(undecidedCases[0]);
}

function createProgress() {
  const total = run.cases.filter(({ acceptable }) => acceptable).length;
  const meter = createElement("progress", { max: total || 1, "aria-label": "Cases decided" });
  const [counts, note] = [createElement("b"), createElement("span")];
  const clearButton = createElement("button.link", { onclick: clearSelection, hidden: "" }, "Deselect");
  subscribe(["decisions", "selectedCases"], () => {
    const { decisions, selectedCases } = state;
    const acceptedCount = [...decisions.values()].filter((decision) => decision === "accepted").length;
    const countsByName = {
      accepted: acceptedCount,
      rejected: decisions.size - acceptedCount,
      remaining: total - decisions.size,
    };
    meter.value = decisions.size;
    counts.textContent = Object.entries(countsByName)
      .map(([name, count]) => `${formatCount(count)} ${name}`)
      .join(", ");
    note.textContent = selectedCases.size ? `${formatCount(selectedCases.size)} selected` : "";
    clearButton.hidden = !selectedCases.size || !isReviewOpen();
    if (!isReviewOpen()) note.textContent = "The review is over, and you can close this page.";
  });
  return [meter, createElement(".progress", createElement("p", { role: "status" }, counts, note), clearButton)];
}

/** Creates a button for `command`, and binds it to `key`. `getAppearance` returns `{ label, isEnabled }`. */
function createButton(selector, key, description, command, getAppearance) {
  const text = createElement("span");
  const hint = key && createElement("kbd", { "aria-hidden": true }, key);
  const button = createCommandButton(selector, command, text, hint);
  button.title = description;
  if (key) registerShortcut("Review", [key], description, command, { repeats: false });
  subscribe(["view", "currentCase", "selectedCases", "review"], () => {
    const { label, isEnabled } = getAppearance();
    text.textContent = label;
    button.ariaDisabled = !(isEnabled && isReviewOpen());
  });
  return button;
}

function createDecisionButton(selector, key, verb, decision, effect) {
  const getAppearance = () => {
    const { length: count } = listTargetCases(decision);
    return { label: state.selectedCases.size ? `${verb} ${formatCount(count)}` : verb, isEnabled: count > 0 };
  };
  const description = `${verb} the selected cases, or else the current one: ${effect}`;
  return createButton(selector, key, description, () => decideTargetCases(decision), getAppearance);
}

function getUndoAppearance() {
  const count = state.review?.lastAction?.caseCount ?? 0;
  return { label: count > 1 ? `Undo ${formatCount(count)}` : "Undo", isEnabled: count > 0 };
}

function registerBulkShortcuts() {
  const decideGroup = (index) => decideCurrentGroup(["accepted", "rejected"][index]);
  registerShortcut("Review", ["A", "R"], "Accept or reject the group's undecided cases", decideGroup, {
    repeats: false,
  });
  registerShortcut("Review", ["m"], "Select or deselect the current case", () => {
    if (areCasesVisible() && state.currentCase) toggleSelected(state.currentCase);
  });
  registerShortcut(
    "Review",
    ["Space"],
    "In the list: select or deselect; Shift and an arrow or a click select a range",
  );
  registerShortcut("Review", ["Ctrl+A", "Esc"], "In the list: select all, or none");
}

export function createReviewBar() {
  const buttons = [
    createButton("button", "u", "Undo the last decision, for all of its cases", undoLastAction, getUndoAppearance),
    createDecisionButton("button.strong.red", "r", "Reject", "rejected", "keep the golden"),
    createDecisionButton("button.strong.green", "a", "Accept", "accepted", "write the CPU image as the golden"),
    createButton("button.finish", "", "End the review", finishReview, () => ({ label: "Finish", isEnabled: true })),
  ];
  registerBulkShortcuts();
  const errorMessage = createElement("p.error.red", { role: "alert" });
  const bar = createElement("footer.review", errorMessage, createProgress(), createElement(".actions", buttons));
  subscribe(["reviewError"], () => (errorMessage.textContent = state.reviewError));
  subscribe(["isSaving"], () => bar.classList.toggle("saving", state.isSaving));
  enqueueCommand(connectToServer);
  return bar;
}

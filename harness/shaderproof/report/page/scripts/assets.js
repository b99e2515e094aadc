// The assets view: the failures of the build and the baseline, what the build covered, and what no golden guards.

import { createCausePanel } from "report/causes.js";
import { createCommand } from "report/commands.js";
import { loadJsonAttachment, run } from "report/data.js";
import { createElement, expandButton, formatCount } from "report/dom.js";
import { createDiagnostic } from "report/source.js";

const MAX_INITIAL_ITEMS = 200;
const MAX_CAUSES = 20;

/** Renders the first `items`, and a button that renders the others. */
function createItems(items, renderItem) {
  const others = items.slice(MAX_INITIAL_ITEMS);
  const onclick = () => expandButton(button, others.map(renderItem));
  const button = others.length > 0 && createElement("button", { onclick }, `Show ${formatCount(others.length)} more`);
  return [items.slice(0, MAX_INITIAL_ITEMS).map(renderItem), button];
}

function createFailurePanel({ kind, title, label, action, assets, message, command }) {
  const tone = kind === "fixed_build" ? "green" : "red";
  return createElement(
    "section.panel.asset-failure",
    createElement("h3", createElement("code", title), createElement(`span.badge.${tone}`, label)),
    createDiagnostic(message),
    assets.length > 1 && createElement("p.aside", `Shaders: ${assets.join(", ")}`),
    command && [createElement("p.aside", `${action}:`), createCommand(command)],
  );
}

function createListPanel(title, items, renderItem) {
  const heading = createElement("summary", createElement("h3", `${title} (${formatCount(items.length)})`));
  return items.length > 0 && createElement("details.panel", heading, createItems(items, renderItem));
}

const createUnguardedRow = ([path, reason]) =>
  createElement("p.unguarded-file", createElement("code", path), createElement("span", reason));

/** Creates a panel for each cause, followed by its `failures`, and then the panels of the other failures. */
async function createFailureGroups(failures) {
  const causes = run.causes.filter(({ assetFailures }) => assetFailures.length).slice(0, MAX_CAUSES);
  const groupedIndices = new Set(causes.flatMap(({ assetFailures }) => assetFailures));
  const createGroup = async (cause) => {
    const ownFailures = cause.assetFailures.map((index) => failures[index]);
    const heading = createElement("h2.cause-title", cause.title);
    return [heading, await createCausePanel(cause), createItems(ownFailures, createFailurePanel)];
  };
  const others = failures.filter((_, index) => !groupedIndices.has(index));
  const otherHeading = causes.length > 0 && others.length > 0 && createElement("h2.cause-title", "Other failures");
  return [await Promise.all(causes.map(createGroup)), otherHeading, createItems(others, createFailurePanel)];
}

/** Creates the view from `index`. Its lists are an attachment, because they grow with the project. */
export function createAssetsView({ lines, hasBaseline, details }) {
  const summary = lines.map((line) => createElement("p", line));
  const attributes = { tabindex: 0, role: "region", "aria-label": "Assets" };
  const view = createElement(".assets.files", attributes, lines.length > 0 && createElement(".panel", summary));
  const appendPanels = async ({ failures, findings, unchecked, unguarded }) => {
    const panels = [
      await createFailureGroups(failures),
      createListPanel(hasBaseline ? "Findings that the baseline accepts" : "Warnings", findings, createDiagnostic),
      createListPanel("Parts that were not fully checked", unchecked, createDiagnostic),
      createListPanel("Files that no golden guards", unguarded, createUnguardedRow),
    ];
    view.append(...panels.flat(Infinity).filter(Boolean));
  };
  loadJsonAttachment(details)
    .then(appendPanels)
    .catch((error) => view.append(createElement("p.empty", error.message)));
  return view;
}

// Assembles the page from its views.

import { createAssetsView } from "report/assets.js";
import { Collection } from "report/collection.js";
import { createCostView } from "report/cost.js";
import { createCoverageView } from "report/coverage.js";
import { run } from "report/data.js";
import { detail } from "report/detail.js";
import { createElement, createSegmentedControl, formatCount } from "report/dom.js";
import { createFilterControls } from "report/filter_controls.js";
import { header, notices } from "report/header.js";
import { navigate, startNavigation } from "report/navigation.js";
import { createPager } from "report/pager.js";
import { createReviewBar } from "report/review.js";
import { forwardNavigationKeys } from "report/shortcuts.js";
import { areCasesVisible, state, subscribe } from "report/state.js";

const list = new Collection({
  name: "Cases",
  cellSelector: ".row",
  minCellWidth: Infinity,
  getCellHeight: () => 62,
  onOpen: () => detail.focus(),
});

const gallery = new Collection({
  name: "Gallery",
  cellSelector: ".card",
  minCellWidth: 164,
  getCellHeight: (width) => width + 54,
  onOpen: ({ id }) => navigate({ view: "cases", caseId: id }),
  opensOnClick: true,
});

/** The keyboard controls the first visible element of a view's `focusTargets`, which default to its `node`. */
const VIEWS = [
  {
    value: "cases",
    label: "Cases",
    title: "One case at a time (g)",
    node: createElement(".cases", createElement(".list", list.node), createPager(), detail),
    focusTargets: [list.focusTarget, detail],
  },
  {
    value: "gallery",
    label: "Gallery",
    title: "All images at once (g)",
    node: createElement(".gallery", gallery.node),
    focusTargets: [gallery.focusTarget],
  },
  run.assets && {
    value: "assets",
    label: run.assets.failureCount ? `Assets (${formatCount(run.assets.failureCount)})` : "Assets",
    title: "The build and the baseline",
    node: createAssetsView(run.assets),
  },
  run.cost && {
    value: "cost",
    label: "Cost",
    title: run.diff ? "The changes in the cost of shaders" : "The cost of each shader",
    node: createCostView(run.cost),
  },
  run.coverage && {
    value: "coverage",
    label: "Coverage",
    title: "Shader code that the cases do not run",
    node: createCoverageView(run.coverage),
  },
].filter(Boolean);

function getFocusTarget() {
  const { node, focusTargets = [node] } = VIEWS.find(({ value }) => value === state.view);
  return focusTargets.find((target) => target.offsetParent);
}

const focusView = () => getFocusTarget().focus({ preventScroll: true });

const main = createElement("main");
const viewControl = createSegmentedControl("View", VIEWS, (view) => navigate({ view }));
const toolbar = createElement(
  "nav.toolbar",
  { "aria-label": "Filters and views" },
  createFilterControls(focusView),
  viewControl.node,
);
const page = createElement(".page", header, notices, toolbar, main, run.review && createReviewBar());

subscribe(["view"], () => {
  const hadFocus = main.contains(document.activeElement);
  main.dataset.view = page.dataset.view = state.view;
  toolbar.classList.toggle("has-filters", areCasesVisible());
  for (const { value, node } of VIEWS) node.hidden = value !== state.view;
  viewControl.show(state.view);
  for (const collection of [list, gallery]) collection.scrollToCurrentCase();
  if (hadFocus) focusView();
});

// A list box announces its own current case to a screen reader.
const announcement = page.appendChild(createElement("p.visually-hidden", { role: "status" }));
subscribe(["currentCase"], () => {
  if (document.activeElement?.role !== "listbox") announcement.textContent = state.currentCase?.id ?? "";
});

for (const { node } of VIEWS) main.appendChild(node).hidden = true;
document.body.prepend(page);
forwardNavigationKeys(getFocusTarget);
startNavigation(VIEWS.map(({ value }) => value));

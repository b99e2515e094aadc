// The detail view of one case: its verdict, followed by each panel that applies.

import { createCaseHeader } from "report/case_header.js";
import { createCaseCausePanel } from "report/causes.js";
import { createCommandsPanel } from "report/commands.js";
import { createCostPanel } from "report/cost.js";
import { loadJsonAttachment } from "report/data.js";
import { createElement, setChildren } from "report/dom.js";
import { createFindingsPanel, createTracePanel } from "report/explanations.js";
import { createGraphPanels } from "report/graph_panel.js";
import { createMetricsPanel } from "report/metrics.js";
import { createObjectsPanel } from "report/objects.js";
import { createOmissionsPanel } from "report/omissions.js";
import { createProbesPanel } from "report/probes.js";
import { createDiagnosticsPanel, createSourcePanel } from "report/source.js";
import { state, subscribe, updateState } from "report/state.js";
import { Viewer } from "report/viewer.js";

/**
 * Each accepts the case's record, its viewer, if any, and its entry in the index. It returns elements, a falsy value or a
 * promise of either.
 */
const PANELS = [
  createDiagnosticsPanel,
  createCaseCausePanel,
  createFindingsPanel,
  createProbesPanel,
  createObjectsPanel,
  createMetricsPanel,
  createCostPanel,
  createGraphPanels,
  createTracePanel,
  createOmissionsPanel,
  createCommandsPanel,
  createSourcePanel,
];

export const detail = createElement("article.detail", { tabindex: -1, "aria-label": "Current case" });

const header = createElement("header");
let requestedKey; // the entry that is displayed or loading, or the id of a missing case
let updateHeader;

const createNotice = (text) => createElement("p.empty", { role: "alert" }, text);

async function loadContent(entry) {
  const record = await loadJsonAttachment(entry.details);
  const viewer = await Viewer.load(record, entry);
  const panels = await Promise.all(PANELS.map((createPanel) => createPanel(record, viewer, entry)));
  return { record, viewer, content: [header, viewer?.node, panels] };
}

async function showCase(entry, missingCaseId) {
  const key = (requestedKey = entry ?? missingCaseId);
  detail.ariaBusy = true;
  const { record, viewer, content } = entry
    ? await loadContent(entry).catch((error) => ({ content: createNotice(error.message) }))
    : { content: missingCaseId && createNotice(`This report has no case "${missingCaseId}".`) };
  if (requestedKey !== key) return;
  const hadFocus = detail.contains(document.activeElement);
  updateHeader = record && (() => setChildren(header, createCaseHeader(entry, record)));
  updateHeader?.();
  setChildren(detail, content).scrollTop = 0;
  detail.ariaBusy = false;
  Viewer.activate(viewer);
  if (hadFocus) detail.focus({ preventScroll: true });
  scrollTo(0, 0); // on a narrow screen, the whole page scrolls
}

subscribe(["view", "currentCase", "missingCaseId"], () => {
  const { view, currentCase, missingCaseId } = state;
  if (view !== "cases" || requestedKey === (currentCase ?? missingCaseId)) return;
  updateState({ detailLoading: showCase(currentCase, missingCaseId) });
});
subscribe(["decisions"], () => updateHeader?.());

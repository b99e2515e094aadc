// The parts that identify a case: its thumbnail, name and status.

import { loadAttachment, run } from "report/data.js";
import { createElement } from "report/dom.js";
import { formatMetric } from "report/metrics.js";
import { getEffectiveVerdict, state } from "report/state.js";

function createVerdictBadge(verdict) {
  const { label, tone } = run.verdicts[verdict];
  return createElement(`span.badge.${tone}`, label);
}

/** Creates the badges of the case's decision and verdict. An accepted case retains only a failure that persists. */
export function createBadges(entry) {
  const decision = state.decisions.get(entry.id);
  const verdict = getEffectiveVerdict(entry);
  return [
    decision && createElement(`span.badge.decision.${decision}`, decision),
    !(decision && run.verdicts[verdict].passes) && createVerdictBadge(verdict),
  ];
}

export function createThumbnail(entry) {
  const frame = createElement(`.thumbnail.${run.verdicts[entry.verdict].tone}`, { "aria-hidden": true });
  const appendImage = (src) =>
    frame.append(createElement("img", { src, alt: "", draggable: false, onerror: ({ target }) => target.remove() }));
  // If the file is truncated, the detail view reports the error.
  if (entry.thumbnail) loadAttachment(entry.thumbnail).then(appendImage, () => {});
  return frame;
}

/** A variant's name is ambiguous without its case name, so the directory is shown on a separate line. */
export function createName(entry) {
  const start = entry.id.lastIndexOf("/") + 1;
  const createLine = (selector, text) => createElement(selector, createElement("bdi", text));
  return createElement(
    ".name",
    createLine(".directory", entry.id.slice(0, start)),
    createLine(".basename", entry.id.slice(start)),
  );
}

export function createStatus(entry) {
  const score = entry.ssim !== null && `SSIM ${formatMetric(entry.ssim)}`;
  const annotation = !state.decisions.has(entry.id) && (score || (entry.hasWarnings && "warnings"));
  return [createBadges(entry), annotation && createElement("span.annotation", annotation)];
}

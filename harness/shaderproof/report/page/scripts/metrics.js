// The panel with each backend's metrics and thresholds.

import { run } from "report/data.js";
import { clamp, createElement } from "report/dom.js";

/** The names of a case's images. In a diff, the base's image takes the role of the golden. */
export const IMAGE_LABELS = run.diff
  ? { golden: "Base", cpu: "Work tree" }
  : { golden: "Golden", cpu: "CPU", gpu: "GPU" };

export const formatComparisonName = (backend, against) =>
  `${IMAGE_LABELS[backend]} against ${against === "cpu" ? "CPU" : against}`;

/** Formats `value` with 4 significant digits, or more if needed to distinguish it from `threshold` and from 1. */
export function formatMetric(value, threshold = NaN) {
  if (Number.isInteger(value)) return value.toLocaleString("en");
  let digits = 4;
  while (digits < 10 && value !== threshold && [threshold, 1].includes(+value.toPrecision(digits))) digits++;
  return String(+value.toPrecision(digits));
}

/** Creates a bar whose midpoint is the threshold. Beyond the threshold, the scale is logarithmic. */
function createGauge({ value, limit: threshold, bound, passed }) {
  const [used, allowed] = bound === "min" ? [1 - value, 1 - threshold] : [value, threshold];
  const ratio = used > 0 ? used / allowed : 0;
  const fraction = passed ? clamp(ratio, 0, 1) / 2 : clamp(0.5 + Math.log10(ratio) / 4, 0.54, 1);
  return createElement(
    ".gauge",
    { "aria-hidden": true },
    createElement("i", { style: { width: `${100 * fraction}%` } }),
  );
}

function createMetricRow(metric) {
  const { label, key, value, limit: threshold, unit, bound, passed } = metric;
  return createElement(
    `tr.${passed ? "green" : "red"}`,
    createElement("th", { scope: "row", title: key }, label, unit && createElement("span.unit", ` ${unit}`)),
    createElement("td.number.value", formatMetric(value, threshold)),
    createElement("td.number.muted", `${bound === "min" ? "≥" : "≤"} ${formatMetric(threshold)}`),
    createElement("td", createGauge(metric)),
    createElement(
      "td.tick",
      { "aria-label": passed ? "within its threshold" : "exceeds its threshold" },
      passed ? "✓" : "✗",
    ),
  );
}

function createInstabilityNote({ share: fraction, file, line, text }) {
  const cause = file
    ? [" The cause is at ", createElement("code", `${file}:${line}`), text && createElement("pre", text.trim())]
    : [];
  return createElement(
    ".aside",
    `${formatMetric(100 * fraction)}% of the pixels are sensitive to rounding, and are excluded from this comparison.`,
    cause,
  );
}

const hasToleratedDifferences = ({ ssim, measures: metrics }) =>
  metrics.some(({ key, value }) => key === "ssim" && value - ssim > 0.001);

function createMetricsCard([backend, outcome]) {
  const isMatch = outcome.measures.every(({ passed }) => passed);
  const driver = run.drivers[backend.toUpperCase()];
  return createElement(
    "section.panel.metrics",
    createElement(
      "h3",
      formatComparisonName(backend, outcome.against),
      createElement(`span.badge.${isMatch ? "green" : "red"}`, isMatch ? "matches" : "differs"),
    ),
    createElement("table", createElement("tbody", outcome.measures.map(createMetricRow))),
    outcome.instability && createInstabilityNote(outcome.instability),
    hasToleratedDifferences(outcome) &&
      createElement("p.aside", `Without tolerances, the mean SSIM is ${formatMetric(outcome.ssim)}.`),
    driver && createElement("p.driver", `${backend.toUpperCase()}: ${driver}`),
  );
}

/**
 * Returns the `[backend, outcome]` pairs of a case's `record` whose comparison is displayed. Without a golden, the
 * agreement of the backends is omitted, because it would suggest that the image is right.
 */
export const listComparisons = ({ backends, verdict }) =>
  Object.entries(backends).filter(([, { passed }]) => verdict !== "missing" || !passed);

export function createMetricsPanel(record) {
  const cards = listComparisons(record)
    .filter(([, { measures: metrics }]) => metrics)
    .map(createMetricsCard);
  return cards.length > 0 && createElement(".side-by-side", cards);
}

// The panel that lists a case's probes, with their expected and actual colors.

import { createElement } from "report/dom.js";
import { IMAGE_LABELS } from "report/metrics.js";
import { createSwatch } from "report/readout.js";

const HEADINGS = ["Position", "Backend", "Expected", "Actual", "Tolerance", "Result"];

function createProbeRow({ uv, pixel, expected, actual, tolerance, passed }, backend, viewer) {
  // With these digits, values that differ by more than `tolerance` never read the same.
  const digitCount = tolerance ? Math.min(9, Math.max(3, Math.ceil(-Math.log10(tolerance)))) : 7;
  const createColorCell = (selector, label, channels) =>
    createElement(
      selector,
      { "data-label": label },
      createSwatch(channels),
      channels.map((value) => value?.toFixed(digitCount) ?? "NaN").join("  "),
    );
  const position = `uv ${uv.join(", ")}`;
  const link = viewer && createElement("button.link", { onclick: () => viewer.inspect(...pixel) }, position);
  return createElement(
    `tr.${passed ? "green" : "red"}`,
    createElement("td", link ?? position),
    createElement("td", IMAGE_LABELS[backend]),
    createColorCell("td.color", "Expected", expected),
    createColorCell("td.color.value", "Actual", actual),
    createElement("td.muted", `± ${tolerance}`),
    createElement("td.tick", { "aria-label": passed ? "passed" : "failed" }, passed ? "✓" : "✗"),
  );
}

export function createProbesPanel({ backends, file }, viewer) {
  const rows = Object.entries(backends).flatMap(([backend, { probes }]) =>
    probes.map((probe) => createProbeRow(probe, backend, viewer)),
  );
  if (!rows.length) return null;
  const hasFailure = Object.values(backends).some(({ probes }) => probes.some(({ passed }) => !passed));
  const headings = HEADINGS.map((name) => createElement("th", { scope: "col" }, name));
  const hint = [
    "A new golden cannot fix a probe. If the actual color is intended, edit the probe in ",
    createElement("code", file),
    ".",
  ];
  return createElement(
    "details.panel.probes",
    { open: hasFailure ? "" : null },
    createElement("summary", createElement("h3", "Probes")),
    createElement("table", createElement("thead", createElement("tr", headings)), createElement("tbody", rows)),
    hasFailure && createElement("p.aside", hint),
  );
}

// The panel with a case's measured cost, and the view with the cost of a whole run.

import { loadJsonAttachment, run } from "report/data.js";
import { createElement, formatCount, formatQuantity } from "report/dom.js";
import { METRIC_LABELS, OPERATION_METRICS } from "report/heat_map.js";

const MAX_LISTED_PASSES = 20;
const MAX_OPEN_TABLES = 10;
const INVOCATION_LABELS = { fragment: "fragments", geometry: "primitives", compute: "threads" };

const createHeadings = (labels, numberLabels) =>
  createElement(
    "thead",
    createElement(
      "tr",
      labels.map((label) => createElement("th", label)),
      numberLabels.map((label) => createElement("th.number", label)),
    ),
  );

const createScrollingTable = (name, ...children) =>
  createElement(".cost-table", { tabindex: 0, role: "group", "aria-label": name }, createElement("table", children));

const formatMeasurement = ({ mean, max }, metric) => `${formatCount(mean[metric])} / ${formatCount(max[metric])}`;

/** Creates the cell of `metric`, with the counts of `baseCounts` if they differ. */
function createCountCell(counts, baseCounts, metric) {
  const [text, baseText] = [counts, baseCounts ?? counts].map((item) => formatMeasurement(item, metric));
  return createElement("td.number", text, baseText !== text && createElement("div.muted", `was ${baseText}`));
}

function createCountRow(label, counts, baseCounts) {
  const cells = OPERATION_METRICS.map((metric) => createCountCell(counts, baseCounts, metric));
  return createElement("tr", createElement("th", { scope: "row" }, label), cells);
}

function createLineRow({ file, line, text, counts }) {
  const location = file && createElement("span.muted", `${file.split("/").at(-1)}:${line} `);
  return createElement(
    "tr.cost-line",
    createElement("td", { title: file && `${file}:${line}\n${text}` }, createElement("code", location, text)),
    OPERATION_METRICS.map((metric) =>
      createElement("td.number.muted", counts[metric] > 0 && formatCount(counts[metric])),
    ),
  );
}

function createPassRows(pass, basePasses, hasLines) {
  const candidates = basePasses.filter(({ shader, name }) => shader === pass.shader && name === pass.name);
  const basePass = candidates.find(({ keywords }) => keywords.join() === pass.keywords.join()) ?? candidates[0];
  const title = createElement(
    "th.cost-pass",
    { colspan: OPERATION_METRICS.length + 1, scope: "rowgroup" },
    createElement("b", pass.name),
    " ",
    createElement("code", pass.shader),
    createElement("div.muted", pass.keywords.join(" ") || "no keywords"),
  );
  const createStageRows = (stage) => [
    createCountRow(
      `${formatCount(stage.invocations)} ${INVOCATION_LABELS[stage.stage] ?? "vertices"}`,
      stage,
      basePass?.stages.find((item) => item.stage === stage.stage),
    ),
    hasLines && stage === pass.stages.at(-1) && !pass.is_bundled && stage.lines.map(createLineRow),
  ];
  return createElement("tbody", createElement("tr", title), pass.stages.map(createStageRows));
}

const sumOperations = ({ stages }) =>
  stages.reduce((sum, { invocations, mean }) => sum + invocations * (mean.arithmetic + mean.texture_samples), 0);

function formatOverdraw(pixels, basePixels) {
  const [text, baseText] = [pixels, basePixels].map(
    ({ mean, max }) => `${formatCount(mean.overdraw)} on average and at most ${formatCount(max.overdraw)}`,
  );
  const subject = `The overdraw of the ${formatQuantity(pixels.pixel_count, "drawn pixel")}`;
  return `${subject} is ${text}${text === baseText ? "" : `; it was ${baseText}`}.`;
}

export function createCostPanel({ cost, base_cost: baseCost }) {
  if (!cost?.passes.length) return undefined;
  const { pixels } = cost;
  const passes = cost.passes.toSorted((a, b) => a.is_bundled - b.is_bundled || sumOperations(b) - sumOperations(a));
  const remainingCount = passes.length - MAX_LISTED_PASSES;
  const pixelRow = pixels && createCountRow("Each pixel, over all its fragments", pixels, baseCost?.pixels);
  return createElement(
    "section.panel.cost",
    createElement("h3", "Measured cost"),
    pixels && createElement("p", formatOverdraw(pixels, baseCost?.pixels ?? pixels)),
    createScrollingTable(
      "Measured cost",
      createHeadings(
        ["Mean / max"],
        OPERATION_METRICS.map((metric) => METRIC_LABELS[metric]),
      ),
      createElement("tbody", pixelRow),
      passes
        .slice(0, MAX_LISTED_PASSES)
        .map((pass, index) => createPassRows(pass, baseCost?.passes ?? [], index === 0)),
    ),
    remainingCount > 0 && createElement("p.aside", `results.json lists ${formatCount(remainingCount)} more passes.`),
    createElement("p.aside", run.costNote),
  );
}

function createChangeRow({ subject, quantity, old, new: current, change, is_increase: isIncrease, case: caseId }) {
  const link = caseId && createElement("a", { href: `#${new URLSearchParams({ case: caseId })}` }, caseId);
  return createElement(
    `tr.${isIncrease ? "red" : "green"}`,
    createElement("td", subject),
    createElement("td", quantity, link && createElement("div.muted", "in ", link)),
    [old, current].map((text) => createElement("td.number", text)),
    createElement("td.number.value", change),
  );
}

const createChangesPanel = ([file, rows]) =>
  createElement(
    "section.panel.cost",
    createElement("h3", createElement("code", file)),
    createScrollingTable(
      file,
      createHeadings(["Pass", "Count"], ["Base", "Work tree", "Change"]),
      createElement("tbody", rows.map(createChangeRow)),
    ),
  );

const createStatsPanel = ([title, ...lines], _index, tables) =>
  createElement(
    "details.panel.cost",
    { open: tables.length <= MAX_OPEN_TABLES ? "" : null },
    createElement("summary", createElement("h3", title)),
    createElement("pre.cost-table", { tabindex: 0 }, lines.join("\n")),
  );

/** Creates the view from an attachment with the `changes` of a diff, or with the text `tables` of `stats`. */
export function createCostView({ details }) {
  const attributes = { tabindex: 0, role: "region", "aria-label": "Cost" };
  const view = createElement(".cost-view.files", attributes, createElement("p.aside", run.costNote));
  const appendPanels = ({ changes = [], tables = [] }) => {
    const changesByFile = [...Map.groupBy(changes, ({ file }) => file)];
    view.append(...changesByFile.map(createChangesPanel), ...tables.map(createStatsPanel));
  };
  loadJsonAttachment(details).then(appendPanels, (error) => view.append(createElement("p.empty", error.message)));
  return view;
}

// The panel that lists the objects and materials under the changed pixels.

import { run } from "report/data.js";
import { createElement, formatCount } from "report/dom.js";

const MAX_LISTED_ROWS = 20;
const WHEN_SHOWN = run.diff ? "on either side" : "now";

function createCountCells({ pixels, visible_pixels: visiblePixels }) {
  return [
    createElement("td.pixel-count", formatCount(pixels)),
    createElement("td.pixel-count.muted", `of ${formatCount(visiblePixels)}`),
  ];
}

function createObjectRow(item) {
  const location = item.file && createElement("div.muted", createElement("code", `${item.file}:${item.line}`));
  const materials = item.materials.map((name) => createElement("div", createElement("code", name)));
  return createElement("tr", createElement("td", item.name, location), createElement("td", materials), createCountCells(item));
}

function createMaterialRow(item) {
  return createElement("tr", createElement("td", createElement("code", item.name)), createCountCells(item));
}

function createTable(headings, items, createRow) {
  const remainingCount = items.length - MAX_LISTED_ROWS;
  const headingRow = createElement(
    "tr",
    headings.map((text) => createElement("th", text)),
    ["Changed", "Visible"].map((text) => createElement("th.pixel-count", text)),
  );
  return (
    items.length > 0 && [
      createElement(
        "table",
        createElement("thead", headingRow),
        createElement("tbody", items.slice(0, MAX_LISTED_ROWS).map(createRow)),
      ),
      remainingCount > 0 && createElement("p.aside", `results.json lists ${formatCount(remainingCount)} more.`),
    ]
  );
}

export function createObjectsPanel({ changed_objects: objects = [], changed_materials: materials = [] }) {
  return (
    objects.length > 0 &&
    createElement(
      "section.panel.objects",
      createElement("h3", "Under the changed pixels"),
      createTable(["Object", "Materials"], objects, createObjectRow),
      createTable(["Material"], materials, createMaterialRow),
      createElement("p.aside", `A pixel counts for each object that it shows ${WHEN_SHOWN}, before post-processing.`),
    )
  );
}

// The heat maps of a case's cost and overdraw, and the viewer's modes that show them.

import { createElement, formatCount } from "report/dom.js";
import { getHeatmapColor, packColor, renderImage, ReportImage } from "report/image.js";
import { createColorRamp } from "report/readout.js";

export const METRIC_LABELS = {
  arithmetic: "Arithmetic",
  texture_samples: "Samples",
  branches: "Branches",
  overdraw: "Overdraw",
};

const UNITS = {
  arithmetic: "operations per pixel",
  texture_samples: "samples per pixel",
  branches: "branches per pixel",
  overdraw: "fragments per pixel",
};
export const OPERATION_METRICS = ["arithmetic", "texture_samples", "branches"];
const MIN_OVERDRAW_SCALE = 4; // so that a single layer does not have the hottest color
const UNDRAWN_COLOR = packColor(16, 16, 20);

/** A count for each pixel, which `image` stores in its red, green and blue bytes. */
class HeatMap {
  constructor({ width, height, values }) {
    Object.assign(this, { width, height });
    const getCount = (_, index) => (values[4 * index] << 16) | (values[4 * index + 1] << 8) | values[4 * index + 2];
    this.counts = Uint32Array.from({ length: width * height }, getCount);
    this.max = this.counts.reduce((max, count) => Math.max(max, count), 0);
  }

  getCount(x, y) {
    return x < this.width && y < this.height ? this.counts[y * this.width + x] : undefined;
  }
}

/** Loads `[{ label, maps }]`, where `maps` has the embedded image of each metric. A diff has the base first. */
export function loadHeatMaps(sides = []) {
  const loadMap = async ([metric, image]) => [metric, new HeatMap(await ReportImage.load(image))];
  const loadSide = async ({ label, maps }) => ({
    label,
    maps: Object.fromEntries(await Promise.all(Object.entries(maps).map(loadMap))),
  });
  return Promise.all(sides.map(loadSide));
}

/** Creates the layer of `metric` for one side, on a linear scale from 0 to `max`. */
function createHeatLayer({ label, maps }, metric, max) {
  const [map, fragmentCounts] = [maps[metric], maps.overdraw.counts];
  const getColor = (offset) =>
    fragmentCounts[offset / 4] ? getHeatmapColor(map.counts[offset / 4] / max) : UNDRAWN_COLOR;
  const formatPixel = (x, y) => (maps.overdraw.getCount(x, y) ? [formatCount(map.getCount(x, y))] : []);
  const createValue = ({ x, y }) =>
    createElement(
      ".pixel-value.heat",
      createElement("span.label", [label, METRIC_LABELS[metric]].filter(Boolean).join(": ")),
      formatPixel(x, y)[0] ?? "not drawn",
    );
  return {
    label: label ?? METRIC_LABELS[metric],
    note: `at most ${formatCount(map.max)}`,
    image: (map.image ??= renderImage(map, getColor)),
    formatPixel,
    createValue,
  };
}

/** Returns a pane for each side, with a common scale. A single side is preceded by `imagePane`. */
function createHeatPanes(sides, metric, imagePane) {
  const max = Math.max(metric === "overdraw" ? MIN_OVERDRAW_SCALE : 1, ...sides.map(({ maps }) => maps[metric].max));
  const layers = sides.map((side) => createHeatLayer(side, metric, max));
  layers[0].legend = createColorRamp("0", `${formatCount(max)} ${UNITS[metric]}`);
  return [...(sides.length > 1 ? [] : [imagePane]), ...layers.map((layer) => [layer])];
}

/** Returns the entries for `MODES`. `createImagePane` accepts the viewer, and returns the pane of its image. */
export function createHeatMapModes(createImagePane) {
  const isAvailable = ({ heatMaps }) => heatMaps.length > 0;
  return {
    cost: {
      label: "Cost",
      isAvailable,
      choice: {
        name: "Metric",
        setting: "costMetric",
        options: OPERATION_METRICS.map((value) => ({ value, label: METRIC_LABELS[value], title: UNITS[value] })),
      },
      createPanes: (viewer, { costMetric }) => createHeatPanes(viewer.heatMaps, costMetric, createImagePane(viewer)),
    },
    overdraw: {
      label: "Overdraw",
      isAvailable,
      createPanes: (viewer) => createHeatPanes(viewer.heatMaps, "overdraw", createImagePane(viewer)),
    },
  };
}

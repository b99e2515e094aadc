// The values of the pixel under the cursor in every image, and the color legends.

import { createElement } from "report/dom.js";
import { MARK_COLORS, HEATMAP_COLORS } from "report/image.js";

const formatRgb = (channels) => `rgb(${channels.slice(0, 3).join(" ")})`;

/** Creates a color swatch. `channels` are in [0, 1]. */
export const createSwatch = (channels) =>
  createElement("i.swatch", { style: { background: formatRgb(channels.map((value) => 255 * (value || 0))) } });

const MAX_FLOAT_DIGITS = 9;

/** Returns the shortest decimal that identifies the 32-bit float `value`. */
function formatFloat(value) {
  let digitCount = 1;
  while (digitCount < MAX_FLOAT_DIGITS && Math.fround(value.toPrecision(digitCount)) !== Math.fround(value))
    digitCount++;
  const shortest = Number(value.toPrecision(digitCount));
  const isExtreme = shortest !== 0 && (Math.abs(shortest) < 1e-3 || Math.abs(shortest) >= 1e9);
  return isExtreme ? shortest.toExponential() : String(shortest);
}

export function formatValue(value, whiteLevel) {
  if (!Number.isFinite(value)) return String(value).replace("Infinity", "inf");
  return whiteLevel === 1 ? formatFloat(value) : String(Math.round(value));
}

/** Formats a difference, without the last digits, which would only show the rounding of its operands. */
export function formatSignedValue(value, whiteLevel) {
  const rounded = Math.abs(value) < 1000 ? Number(value.toPrecision(4)) : Math.round(value);
  return (value > 0 ? "+" : "") + formatValue(rounded, whiteLevel);
}

function createPixelValue(label, swatch, texts) {
  return createElement(
    ".pixel-value",
    createElement("span.label", label),
    swatch,
    texts.map((text, index) => createElement(`span.channel${index}`, text)),
  );
}

/** `labeledImages` is a list of `[label, image]`. */
export function createReadout({ x, y }, { width, height }, labeledImages, pair) {
  const uv = [(x + 0.5) / width, 1 - (y + 0.5) / height].map((value) => value.toFixed(3));
  const [difference, ssim, mark] = [pair?.getDifference(x, y), pair?.getSsim(x, y), pair?.getMark(x, y)];
  const colors = labeledImages.map(([label, image]) => {
    const values = image.getPixel(x, y);
    return (
      values &&
      createPixelValue(
        label,
        createSwatch(values.map((value) => value / image.whiteLevel)),
        values.map((value) => formatValue(value, image.whiteLevel)),
      )
    );
  });
  return [
    createElement(
      ".pixel-value.position",
      createElement("span.label", "Pixel"),
      `${x}, ${y}`,
      createElement("span.uv", `uv ${uv.join(", ")}`),
    ),
    colors,
    difference &&
      createPixelValue(
        "Δ",
        null,
        difference.map((value) => formatSignedValue(value, pair.actual.whiteLevel)),
      ),
    ssim && createElement(".pixel-value", createElement("span.label", "SSIM"), ssim[0].toFixed(2)),
    mark in MARK_COLORS && createElement(".pixel-value", createElement("span.label", mark)),
  ];
}

export function createColorRamp(minLabel, maxLabel) {
  return createElement(
    "span.legend-item",
    minLabel,
    createElement("i.ramp", { style: { background: `linear-gradient(90deg, ${HEATMAP_COLORS.map(formatRgb)})` } }),
    maxLabel,
  );
}

export function createMarkLegend(pair) {
  const marks = Object.keys(MARK_COLORS).filter((name) => pair.hasMark(name));
  return marks.map((name) =>
    createElement("span.legend-item", createSwatch(MARK_COLORS[name].map((value) => value / 255)), name),
  );
}

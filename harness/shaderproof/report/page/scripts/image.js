// An image's exact pixel values, and the visualizations derived from them.

import { loadFileAttachment, run } from "report/data.js";
import { clamp } from "report/dom.js";

/** Heatmap colors, from the smallest to the largest difference. All are brighter than the dimmed background. */
export const HEATMAP_COLORS = [
  [112, 48, 190],
  [205, 52, 130],
  [250, 110, 45],
  [255, 200, 50],
  [255, 255, 220],
];

/** The colors of the pixels that the comparison excluded, by mark name. */
export const MARK_COLORS = { tolerated: [46, 140, 130], unstable: [52, 104, 190], ignored: [104, 104, 112] };

const CHANNELS = { R: 0, G: 1, B: 2, A: 3 };

export class ReportImage {
  /** `values` contains RGBA for each pixel. `whiteLevel` is the value displayed as white: 255, or 1 for floats. */
  constructor(bitmap, values, channels, downscaled) {
    const whiteLevel = values instanceof Float32Array ? 1 : 255;
    Object.assign(this, {
      bitmap,
      values,
      channels,
      downscaled,
      whiteLevel,
      width: bitmap.width,
      height: bitmap.height,
    });
  }

  static async load({ attachment, exact, downscaled }) {
    const bitmap = await createImageBitmap(await loadFileAttachment(attachment), { colorSpaceConversion: "none" });
    if (exact) {
      const decompressed = (await loadFileAttachment(exact.attachment))
        .stream()
        .pipeThrough(new DecompressionStream("deflate"));
      const buffer = await new Response(decompressed).arrayBuffer();
      return new ReportImage(bitmap, new (exact.float ? Float32Array : Uint8Array)(buffer), exact.channels, downscaled);
    }
    const context = new OffscreenCanvas(bitmap.width, bitmap.height).getContext("2d", { willReadFrequently: true });
    context.drawImage(bitmap, 0, 0);
    return new ReportImage(bitmap, context.getImageData(0, 0, bitmap.width, bitmap.height).data, 3, downscaled);
  }

  /** Returns the channels of pixel (x, y), or undefined if it is out of bounds or the image is downscaled. */
  getPixel(x, y) {
    if (this.downscaled || x < 0 || y < 0 || x >= this.width || y >= this.height) return undefined;
    const start = 4 * (y * this.width + x);
    return [...this.values.subarray(start, start + this.channels)];
  }

  /** Returns "R", "G", "B" or "A" as grayscale, or "RGB" without alpha. Any other `channel` returns the bitmap. */
  getChannelView(channel) {
    const sourceChannels =
      channel in CHANNELS ? Array(3).fill(CHANNELS[channel]) : channel === "RGB" && this.channels === 4 && [0, 1, 2];
    if (!sourceChannels) return this.bitmap;
    const [red, green, blue] = sourceChannels;
    const getLevel = (offset) => Math.round(clamp((255 * this.values[offset]) / this.whiteLevel, 0, 255));
    return (this[channel] ??= renderImage(this, (offset) =>
      packColor(getLevel(offset + red), getLevel(offset + green), getLevel(offset + blue)),
    ));
  }
}

/** Returns the images of the case `record` by name. One that cannot be decoded is omitted; the verdict explains it. */
export async function loadImages(record) {
  const loading = Object.entries(record.images).map(async ([name, image]) => [name, await ReportImage.load(image)]);
  return Object.fromEntries((await Promise.allSettled(loading)).flatMap(({ value }) => (value ? [value] : [])));
}

/** Packs an opaque color into a little-endian RGBA32 integer. */
export const packColor = (red, green, blue) => red | (green << 8) | (blue << 16) | (255 << 24);

/** Renders a canvas of `width` by `height`. `getColor` returns the packed color for an offset into RGBA values. */
export function renderImage({ width, height }, getColor) {
  const image = new ImageData(width, height);
  const pixels = new Int32Array(image.data.buffer);
  for (let index = 0; index < pixels.length; index++) pixels[index] = getColor(4 * index);
  const canvas = new OffscreenCanvas(width, height);
  canvas.getContext("2d").putImageData(image, 0, 0);
  return canvas;
}

export function getHeatmapColor(fraction) {
  const position = Math.min(fraction, 1) * (HEATMAP_COLORS.length - 1);
  const low = Math.min(Math.floor(position), HEATMAP_COLORS.length - 2);
  return packColor(
    ...HEATMAP_COLORS[low].map((value, index) => value + (HEATMAP_COLORS[low + 1][index] - value) * (position - low)),
  );
}

// The scale is logarithmic and identical for all cases, so small differences are visible and colors are comparable.
const DIFFERENCE_COLORS = Int32Array.from({ length: 256 }, (_, levels) =>
  getHeatmapColor(Math.log(Math.max(levels, 1)) / Math.log(255)),
);

export const computeLuma = (red, green, blue) => 0.3 * red + 0.59 * green + 0.11 * blue;

function getDimmedColor({ values, whiteLevel }, offset) {
  const gray =
    10 + 48 * clamp(computeLuma(values[offset], values[offset + 1], values[offset + 2]) / whiteLevel || 0, 0, 1);
  return packColor(gray, gray, gray);
}

/** Returns the maximum channel difference, in 8-bit levels. NaN against a number counts as 255. */
function computeMaxDifference(expected, actual, offset) {
  const scale = actual.whiteLevel / expected.whiteLevel;
  let maxDifference = 0;
  for (let index = offset; index < offset + 4; index++) {
    const a = expected.values[index] * scale;
    const b = actual.values[index];
    if (a !== b && !Object.is(a, b)) maxDifference = Math.max(maxDifference, Math.abs(a - b) || Infinity);
  }
  return maxDifference && Math.min(255, Math.round((255 * maxDifference) / actual.whiteLevel));
}

export function renderDifferenceImage(expected, actual, marks) {
  const markColors = new Int32Array(256);
  for (const [name, color] of Object.entries(MARK_COLORS)) markColors[run.marks[name]] = packColor(...color);
  return renderImage(expected, (offset) => {
    const levels = computeMaxDifference(expected, actual, offset);
    return (
      (marks && markColors[marks.values[offset]]) ||
      (levels ? DIFFERENCE_COLORS[levels] : getDimmedColor(expected, offset))
    );
  });
}

export function renderSsimImage(expected, map) {
  return renderImage(map, (offset) =>
    map.values[offset] < 255 ? DIFFERENCE_COLORS[255 - map.values[offset]] : getDimmedColor(expected, offset),
  );
}

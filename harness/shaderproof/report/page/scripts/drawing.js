// Draws a pane: the image, the pixel values at high zoom, and the region boxes and cursor.

import { clamp } from "report/dom.js";
import { computeLuma } from "report/image.js";

const MIN_GRID_SCALE = 14;
const MIN_VALUES_SCALE = 38;
const MIN_FONT_SIZE = 8;
const LABEL_MARGIN = 8;
const CHARACTER_ASPECT = 0.61; // of a monospace font
const BOX_COLOR = "#35e0ff";

/** Resizes and clears `canvas`, and returns a context whose units are CSS pixels. */
export function resetCanvas(canvas) {
  canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
  canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
  const context = canvas.getContext("2d");
  context.scale(devicePixelRatio, devicePixelRatio);
  return context;
}

/** Draws `layer` from x = `left` to the right edge. `layer.formatPixel(x, y)` returns a pixel's values as text. */
export function drawLayer(context, camera, layer, left = 0) {
  const { image } = layer;
  const { pane, scale } = camera;
  context.save();
  context.beginPath();
  context.rect(left, 0, pane.width, pane.height);
  context.clip();
  context.clearRect(0, 0, pane.width, pane.height);

  // Only the pixels in view are drawn, since browsers blur or drop an image that is scaled to an enormous size.
  const [x0, y0] = camera.toImage(0, 0).map((value) => Math.max(0, Math.floor(value)));
  const [x1, y1] = camera
    .toImage(pane.width, pane.height)
    .map((value, axis) => clamp(Math.ceil(value), 0, [image.width, image.height][axis]));
  context.imageSmoothingEnabled = scale * devicePixelRatio < 1 || Boolean(layer.smooth);
  context.imageSmoothingQuality = "high";
  if (x1 > x0 && y1 > y0) {
    context.drawImage(
      image,
      x0,
      y0,
      x1 - x0,
      y1 - y0,
      ...camera.toPane(x0, y0).map(Math.round),
      (x1 - x0) * scale,
      (y1 - y0) * scale,
    );
    if (scale >= MIN_GRID_SCALE) drawGrid(context, camera, x0, y0, x1, y1);
    if (scale >= MIN_VALUES_SCALE) drawValues(context, camera, layer, x0, y0, x1, y1);
  }
  context.restore();
}

function drawGrid(context, camera, x0, y0, x1, y1) {
  const [[left, top], [right, bottom]] = [camera.toPane(x0, y0), camera.toPane(x1, y1)];
  context.fillStyle = "rgb(128 128 128 / 0.3)";
  for (let x = x0 + 1; x < x1; x++) context.fillRect(Math.round(camera.toPane(x, 0)[0]), top, 1, bottom - top);
  for (let y = y0 + 1; y < y1; y++) context.fillRect(left, Math.round(camera.toPane(0, y)[1]), right - left, 1);
}

/** Labels each pixel with its values, in the largest font in which the longest value fits. */
function drawValues(context, camera, { image, formatPixel }, x0, y0, x1, y1) {
  const labels = [];
  for (let y = y0; y < y1; y++) {
    for (let x = x0; x < x1; x++) labels.push({ x, y, lines: formatPixel(x, y) ?? [] });
  }
  const maxLength = Math.max(0, ...labels.flatMap(({ lines }) => lines.map(({ length }) => length)));
  const size = Math.min(13, camera.scale / 4.4, (camera.scale - LABEL_MARGIN) / (CHARACTER_ASPECT * maxLength));
  if (size < MIN_FONT_SIZE) return;

  const background = new OffscreenCanvas(x1 - x0, y1 - y0).getContext("2d", { willReadFrequently: true });
  background.drawImage(image, -x0, -y0);
  const style = getComputedStyle(context.canvas);
  const font = `${size}px ${style.getPropertyValue("--mono")}`;
  Object.assign(context, { font, textAlign: "center", textBaseline: "middle" });
  for (const { x, y, lines } of labels) {
    const [red, green, blue, alpha] = background.getImageData(x - x0, y - y0, 1, 1).data;
    context.fillStyle = alpha < 128 ? style.color : computeLuma(red, green, blue) > 125 ? "#000" : "#fff";
    const [centerX, centerY] = camera.toPane(x + 0.5, y + 0.5);
    lines.forEach((line, index) => {
      context.fillText(line, centerX, centerY + (index - (lines.length - 1) / 2) * size + 0.5);
    });
  }
}

/** Strokes a rectangle with a dark border, so that it is visible on any image. */
function strokeOutline(context, color, ...rectangle) {
  for (const [style, width] of [
    ["rgb(0 0 0 / 0.55)", 3],
    [color, 1],
  ]) {
    Object.assign(context, { strokeStyle: style, lineWidth: width });
    context.strokeRect(...rectangle);
  }
}

/** Draws a box `margin` outside its pixels, so that it hides none of them and is visible around a single pixel. */
function drawBox(context, camera, color, { x, y, width, height }, margin) {
  const [left, top] = camera.toPane(x, y).map((value) => Math.round(value) - margin - 0.5);
  const [right, bottom] = camera.toPane(x + width, y + height).map((value) => Math.round(value) + margin + 0.5);
  strokeOutline(context, color, left, top, right - left, bottom - top);
}

export function drawBoxes(context, camera, regions) {
  for (const region of regions) drawBox(context, camera, BOX_COLOR, region, 3);
}

export function drawCursor(context, camera, { x, y }) {
  drawBox(context, camera, "#fff", { x, y, width: 1, height: 1 }, camera.scale < 6 ? 2 : 0);
}

export function drawDivider(context, camera, left) {
  strokeOutline(context, "#fff", Math.round(left) + 0.5, -4, 0.01, camera.pane.height + 8);
  const centerY = camera.pane.height / 2;
  Object.assign(context, { fillStyle: "#fff", shadowColor: "rgb(0 0 0 / 0.6)", shadowBlur: 4 });
  context.beginPath();
  context.roundRect(Math.round(left) - 3, centerY - 16, 7, 32, 4);
  context.fill();
  context.shadowBlur = 0;
}

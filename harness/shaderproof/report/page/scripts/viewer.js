// The image viewer: linked panes, and their controls.

import { Camera } from "report/camera.js";
import { createViewerControls } from "report/controls.js";
import { run } from "report/data.js";
import { clamp, createElement, setChildren } from "report/dom.js";
import { resetCanvas, drawBoxes, drawCursor, drawDivider, drawLayer } from "report/drawing.js";
import { attachGestures } from "report/gestures.js";
import { loadHeatMaps } from "report/heat_map.js";
import { registerShortcut } from "report/shortcuts.js";
import { IMAGE_LABELS, listComparisons } from "report/metrics.js";
import { MODES } from "report/modes.js";
import { ImagePair } from "report/pair.js";
import { loadImages } from "report/image.js";
import { Playback } from "report/playback.js";
import { createReadout } from "report/readout.js";
import { state, subscribe } from "report/state.js";

const BLINK_MILLISECONDS = 500;
const INSPECTION_SCALE = 48;
const FLOAT_INSPECTION_SCALE = 84; // for the longer labels
const DOWNSCALED_NOTICE =
  "To keep this report small, these images are downscaled. The command below renders them at full size.";

/** The viewer settings, which persist across cases. */
const settings = {
  mode: run.initialMode ?? "side",
  costMetric: "arithmetic",
  channel: "RGBA",
  boxes: true,
  divider: 0.5,
  blinking: !matchMedia("(prefers-reduced-motion)").matches,
};

let activeViewer;

export class Viewer {
  /** Returns undefined if the case has no image. */
  static async load(record, entry) {
    const [images, heatMaps] = await Promise.all([loadImages(record), loadHeatMaps(record.heatMaps)]);
    const hasImage = Object.keys(IMAGE_LABELS).some((name) => images[name]);
    return hasImage ? new Viewer(record, images, heatMaps, entry) : undefined;
  }

  /** Makes `viewer` the target of keyboard shortcuts, once it is in the document. */
  static activate(viewer) {
    activeViewer?.resizeObserver.disconnect();
    activeViewer = viewer;
    viewer?.measurePane(); // a queued shortcut may zoom before the observer is notified
    viewer?.resizeObserver.observe(viewer.viewport);
  }

  constructor(record, images, heatMaps, entry) {
    this.setImages(record, images, heatMaps);
    const getMaxSize = (dimension) => Math.max(...this.names.map((name) => images[name][dimension]));
    this.camera = new Camera(getMaxSize("width"), getMaxSize("height"));
    this.downscaled = this.names.some((name) => images[name].downscaled);
    this.hasAlpha = this.names.some((name) => images[name].channels === 4);
    this.cursor = this.pair?.worst ?? { x: this.camera.width >> 1, y: this.camera.height >> 1 };
    const failedProbe = Object.values(record.backends)
      .flatMap(({ probes }) => probes)
      .find(({ passed }) => !passed);
    if (failedProbe) this.moveCursor(...failedProbe.pixel);
    this.phase = 0;
    this.playback = Playback.create(this, entry);

    this.controls = createElement(".controls");
    this.zoomLevel = createElement("span.zoom");
    this.viewport = createElement(".viewport", {
      tabindex: 0,
      role: "group",
      "aria-label": "Images. Arrow keys move the pixel cursor.",
    });
    this.viewport.classList.toggle("translucent", this.hasAlpha);
    this.viewport.style.setProperty("--aspect", clamp(this.camera.width / this.camera.height, 0.5, 3));
    this.legend = createElement(".legend");
    this.readout = createElement(".readout");
    this.node = createElement(
      "section.viewer",
      this.controls,
      this.viewport,
      this.playback?.node,
      this.downscaled
        ? createElement("p.aside", DOWNSCALED_NOTICE)
        : createElement("footer", this.readout, this.legend),
    );
    this.resizeObserver = new ResizeObserver(() => this.draw());
    attachGestures(this.viewport, this);
    this.updateLayout();
  }

  /** Sets the images and their comparisons. The selected comparison stays, if the case `record` has it. */
  setImages(record, images, heatMaps) {
    Object.assign(this, { images, heatMaps });
    this.outcomes = Object.fromEntries(listComparisons(record));
    this.names = Object.keys(IMAGE_LABELS).filter((name) => images[name]);
    this.pairs = Object.entries(this.outcomes)
      .map(([backend, outcome]) => new ImagePair(backend, outcome, images))
      .filter(({ expected, actual }) => expected && actual);
    const samePair = this.pairs.find(({ backend }) => backend === this.pair?.backend);
    this.pair = samePair ?? this.pairs.find(({ passed }) => !passed) ?? this.pairs[0];
    this.region = -1;
  }

  /** Shows the images of another frame. The controls are not rebuilt, so that they stay usable during playback. */
  showImages(record, images, heatMaps) {
    this.setImages(record, images, heatMaps);
    this.updatePanes();
  }

  get mode() {
    return MODES[settings.mode].isAvailable(this) ? settings.mode : "side";
  }

  get channels() {
    return this.hasAlpha ? ["RGBA", "RGB", "R", "G", "B", "A"] : ["RGB", "R", "G", "B"];
  }

  get channel() {
    return this.channels.includes(settings.channel) ? settings.channel : this.channels[0];
  }

  /** The horizontal range of the pane that the image covers, to which the divider's position is relative. */
  get dividerSpan() {
    return [0, this.camera.width].map((x) => clamp(this.camera.toPane(x, 0)[0], 0, this.camera.pane.width));
  }

  get dividerLeft() {
    const [left, right] = this.dividerSpan;
    return left + settings.divider * (right - left);
  }

  moveDivider(paneFraction) {
    const [left, right] = this.dividerSpan;
    settings.divider = clamp((paneFraction * this.camera.pane.width - left) / (right - left), 0, 1);
  }

  updateSettings(changes) {
    Object.assign(settings, changes);
    this.updateLayout();
  }

  selectPair(pair) {
    Object.assign(this, { pair: this.pairs.find(({ backend }) => backend === pair?.backend), region: -1 });
    this.updateLayout();
  }

  moveCursor(x, y) {
    this.cursor = { x: clamp(x, 0, this.camera.width - 1), y: clamp(y, 0, this.camera.height - 1) };
    this.cursorVisible = true;
  }

  /** Zooms in on pixel (x, y) until its values are displayed. */
  inspect(x, y) {
    this.moveCursor(x, y);
    const hasFloats = this.names.some((name) => this.images[name].whiteLevel === 1);
    this.camera.zoomBy((hasFloats ? FLOAT_INSPECTION_SCALE : INSPECTION_SCALE) / this.camera.scale, x, y);
    this.camera.moveTo(x + 0.5, y + 0.5);
    this.viewport.focus();
    this.requestDraw();
  }

  inspectWorstPixel() {
    if (this.pair?.worst && !this.downscaled) this.inspect(this.pair.worst.x, this.pair.worst.y);
  }

  zoomToNextRegion() {
    if (!this.regions.length) return;
    this.region = (this.region + 1) % this.regions.length;
    const region = this.regions[this.region];
    this.camera.zoomToRectangle(region);
    this.moveCursor(region.x + (region.width >> 1), region.y + (region.height >> 1));
    this.updateLayout();
  }

  get regions() {
    return this.pair?.aligned ? this.pair.regions : [];
  }

  zoom(factor) {
    this.camera.zoomBy(factor, this.cursor.x + 0.5, this.cursor.y + 0.5);
    this.requestDraw();
  }

  flipBlink() {
    this.phase = 1 - this.phase;
    this.requestDraw();
  }

  /** Rebuilds the controls and the panes after a settings change, and preserves the keyboard focus. */
  updateLayout() {
    const focused = this.controls.contains(document.activeElement) && document.activeElement.title;
    const scrollOffsets = [...this.controls.children].map(({ scrollLeft }) => scrollLeft);
    setChildren(this.controls, createViewerControls(this, settings));
    scrollOffsets.forEach((left, index) => left && this.controls.children[index].scrollTo({ left }));
    [...this.controls.querySelectorAll("[title]")].find(({ title }) => title === focused)?.focus();
    this.updatePanes();
  }

  updatePanes() {
    this.panes = MODES[this.mode].createPanes(this, settings).map((layers) => ({
      layers,
      canvas: createElement("canvas", { role: "img", "aria-label": layers.map(({ label }) => label).join(" and ") }),
      captions: layers.map((layer) => this.createCaption(layer)),
    }));
    Object.assign(this.viewport.dataset, { mode: this.mode, panes: this.panes.length });
    setChildren(
      this.viewport,
      this.panes.map(({ canvas, captions }) => createElement("figure", createElement("figcaption", captions), canvas)),
    );
    setChildren(
      this.legend,
      this.panes.map(({ layers }) => layers[0].legend),
    );
    this.draw();
  }

  createCaption({ name, label, note }) {
    const [outcome, image] = [this.outcomes[name], this.images[name]];
    const tick =
      outcome?.measures &&
      !run.diff &&
      createElement(
        `span.tick.${outcome.passed ? "green" : "red"}`,
        { role: "img", "aria-label": outcome.passed ? "matches" : "differs" },
        outcome.passed ? "✓" : "✗",
      );
    return createElement(
      "span.caption",
      createElement("b", label),
      tick,
      createElement("span.note", note ?? (!image.downscaled && `${image.width} × ${image.height}`)),
    );
  }

  requestDraw() {
    this.animationFrame ??= requestAnimationFrame(() => this.draw());
  }

  /** Passes the size of the panes to the camera, and returns whether they are visible. */
  measurePane() {
    const { clientWidth: width, clientHeight: height } = this.panes[0].canvas;
    if (width && height) this.camera.pane = { width, height };
    return Boolean(width && height);
  }

  draw() {
    this.animationFrame = undefined;
    const { camera, mode } = this;
    if (!this.measurePane()) return;
    camera.zoomBy(1, camera.x, camera.y);
    for (const { canvas, layers, captions } of this.panes) {
      const context = resetCanvas(canvas);
      const front = mode === "blink" ? this.phase : 0;
      drawLayer(context, camera, layers[front]);
      if (mode === "blink") captions.forEach((caption, index) => caption.classList.toggle("inactive", index !== front));
      if (mode === "slider") drawLayer(context, camera, layers[1], this.dividerLeft);
      if (settings.boxes) drawBoxes(context, camera, this.regions);
      if (mode === "slider") drawDivider(context, camera, this.dividerLeft);
      if (this.cursorVisible && !this.downscaled) drawCursor(context, camera, this.cursor);
    }
    this.viewport.classList.toggle("zoomed", camera.zoom > 1);
    this.zoomLevel.textContent = `${Math.round(100 * camera.scale)}%`;
    setChildren(
      this.readout,
      createReadout(
        this.cursor,
        camera,
        this.names.map((name) => [IMAGE_LABELS[name], this.images[name]]),
        this.pair,
      ),
      this.panes.map(({ layers }) => layers[0].createValue?.(this.cursor)),
    );
  }
}

subscribe(["decisions"], () => activeViewer?.playback?.updateControls());
setInterval(() => activeViewer?.mode === "blink" && settings.blinking && activeViewer.flipBlink(), BLINK_MILLISECONDS);

const getNextItem = (items, item) => items[(items.indexOf(item) + 1) % items.length];
const bindShortcut = (keys, description, action) =>
  registerShortcut("Images", keys, description, async (index) => {
    if (state.view !== "cases") return;
    await state.detailLoading;
    if (activeViewer) action(activeViewer, index);
  });

Object.entries(MODES).forEach(([mode, { label }], index) =>
  bindShortcut([`${index + 1}`], label, (viewer) => viewer.updateSettings({ mode })),
);
bindShortcut(["s"], "Switch between the CPU's and the GPU's comparison", (viewer) =>
  viewer.selectPair(getNextItem(viewer.pairs, viewer.pair)),
);
bindShortcut(["[", "]"], "Move the slider", (viewer, index) =>
  viewer.updateSettings({ divider: clamp(settings.divider + [-0.05, 0.05][index], 0, 1) }),
);
bindShortcut(
  ["f"],
  "Stop blinking, and flip manually",
  (viewer) => (viewer.flipBlink(), viewer.updateSettings({ mode: "blink", blinking: false })),
);
bindShortcut(["c"], "Next channel", (viewer) =>
  viewer.updateSettings({ channel: getNextItem(viewer.channels, viewer.channel) }),
);
bindShortcut(["b"], "Show or hide the boxes", (viewer) => viewer.updateSettings({ boxes: !settings.boxes }));
bindShortcut(["n"], "Zoom to the next changed region", (viewer) => viewer.zoomToNextRegion());
bindShortcut(["w"], "Zoom to the worst pixel", (viewer) => viewer.inspectWorstPixel());
bindShortcut(["+", "-", "0"], "Zoom in, out and to fit", (viewer, index) => viewer.zoom([2, 0.5, 0][index]));
bindShortcut(["v"], "Play or pause an animation", (viewer) => viewer.playback?.toggle());
bindShortcut([",", "."], "Previous and next frame", (viewer, index) => viewer.playback?.step([-1, 1][index]));
bindShortcut(["p"], "Focus the images", (viewer) => viewer.viewport.focus());
registerShortcut("Images", ["←", "↑", "↓", "→"], "Move the pixel cursor; by ten with Shift");
registerShortcut("Images", ["Wheel"], "Zoom, with Ctrl or after a click on the images");

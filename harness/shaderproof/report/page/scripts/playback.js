// Plays the frames of an animation, which are cases that differ only in their time, in the viewer of one of them.

import { createBadges } from "report/cases.js";
import { loadJsonAttachment, run } from "report/data.js";
import { clamp, createElement, setChildren } from "report/dom.js";
import { loadHeatMaps } from "report/heat_map.js";
import { loadImages } from "report/image.js";
import { CASES_BY_ID, goToCase } from "report/navigation.js";

const MIN_FRAME_MILLISECONDS = 33;
const MAX_FRAME_MILLISECONDS = 500;

const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

export class Playback {
  /** Returns undefined unless the case `entry` is a frame of an animation. */
  static create(viewer, entry) {
    const frames = run.animations[entry.animation];
    return frames && new Playback(viewer, entry, frames);
  }

  constructor(viewer, entry, frames) {
    this.viewer = viewer;
    this.entry = entry;
    this.frames = frames.map(([id, time]) => ({ entry: CASES_BY_ID.get(id), time }));
    this.hasFailure = this.frames.some(({ entry }) => entry.verdict !== "passed");
    this.index = this.frames.findIndex((frame) => frame.entry === entry);
    this.session = undefined; // an object that identifies the running loop

    this.button = createElement("button", { title: "Play or pause the frames (v)", onclick: () => this.toggle() });
    this.slider = createElement("input", {
      type: "range",
      max: frames.length - 1,
      "aria-label": "Frame",
      oninput: () => this.seek(this.slider.valueAsNumber),
    });
    this.status = createElement("span.frame-status");
    this.openButton = createElement(
      "button",
      { title: "Go to the case of this frame", onclick: () => goToCase(this.frames[this.index].entry) },
      "Open",
    );
    const controls = [this.button, this.slider, this.status, this.openButton];
    this.node = createElement(".playback", { role: "group", "aria-label": "Animation" }, controls);
    this.updateControls();
  }

  updateControls() {
    const { entry, time } = this.frames[this.index];
    const label = `time = ${time}, frame ${this.index + 1} of ${this.frames.length}`;
    this.button.textContent = this.session ? "Pause" : "Play";
    Object.assign(this.slider, { value: this.index, ariaValueText: label });
    setChildren(this.status, label, createBadges(entry));
    this.openButton.disabled = entry === this.entry;
  }

  /** A passing frame stores only its golden, which also stands for its other images, so that the panes do not move. */
  async loadFrame(index) {
    const record = await loadJsonAttachment(this.frames[index].entry.details);
    const images = await loadImages(record);
    if (this.hasFailure && record.verdict === "passed") {
      for (const backend of Object.keys(record.backends)) images[backend] ??= images.golden;
    }
    return { record, images, heatMaps: await loadHeatMaps(record.heatMaps) };
  }

  showFrame(index, { record, images, heatMaps }) {
    this.index = index;
    this.updateControls();
    this.viewer.showImages(record, images, heatMaps);
  }

  async seek(index) {
    this.session = undefined;
    this.index = index;
    this.updateControls();
    const frame = await this.loadFrame(index);
    if (this.index !== index || this.session) return;
    this.showFrame(index, frame);
    this.viewer.updateLayout();
  }

  step(offset) {
    return this.seek((this.index + offset + this.frames.length) % this.frames.length);
  }

  toggle() {
    return this.session ? this.seek(this.index) : this.play();
  }

  /** Plays in a loop or, if the user prefers reduced motion, slowly and only until the last frame. */
  async play() {
    const session = (this.session = {});
    const isReduced = matchMedia("(prefers-reduced-motion)").matches;
    this.updateControls();
    do {
      const next = (this.index + 1) % this.frames.length;
      const delay = isReduced ? MAX_FRAME_MILLISECONDS : this.getFrameDuration(this.index);
      const [frame] = await Promise.all([this.loadFrame(next), sleep(delay)]);
      if (this.session !== session || !this.node.isConnected) return;
      this.showFrame(next, frame);
    } while (!(isReduced && this.index === this.frames.length - 1));
    await this.seek(this.index);
  }

  /** Returns the milliseconds until the next frame. The last frame lasts as long as the one before it. */
  getFrameDuration(index) {
    const [{ time: start }, { time: end }] = this.frames.slice(Math.min(index, this.frames.length - 2));
    return clamp(1000 * (end - start), MIN_FRAME_MILLISECONDS, MAX_FRAME_MILLISECONDS);
  }
}

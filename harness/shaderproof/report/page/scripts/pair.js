// Two compared images, with the comparison's result and its visualizations.

import { run } from "report/data.js";
import { renderDifferenceImage, renderSsimImage } from "report/image.js";
import { formatComparisonName } from "report/metrics.js";

export class ImagePair {
  /** `images` maps names to all the images of the case. */
  constructor(backend, outcome, images) {
    this.backend = backend;
    this.against = outcome.against === "base" ? "golden" : outcome.against;
    this.name = formatComparisonName(backend, outcome.against).replace("against", "vs");
    this.passed = outcome.passed;
    this.regions = outcome.regions ?? [];
    this.worst = outcome.worst;
    this.expected = images[this.against];
    this.actual = images[backend];
    this.ssimMap = images[`${backend}_ssim`];
    this.marks = images[`${backend}_marks`];
  }

  /** Whether the images can be compared pixel by pixel. */
  get aligned() {
    const { expected, actual } = this;
    return (
      expected.width === actual.width && expected.height === actual.height && !expected.downscaled && !actual.downscaled
    );
  }

  getDifferenceImage() {
    return (this.differenceImage ??= renderDifferenceImage(this.expected, this.actual, this.marks));
  }

  getSsimImage() {
    return (this.ssimImage ??= renderSsimImage(this.expected, this.ssimMap));
  }

  /** Returns actual minus expected, in the actual image's value range. */
  getDifference(x, y) {
    const [expected, scale] = [this.expected.getPixel(x, y), this.actual.whiteLevel / this.expected.whiteLevel];
    return this.aligned
      ? this.actual.getPixel(x, y)?.map((value, index) => value - (expected[index] ?? this.expected.whiteLevel) * scale)
      : undefined;
  }

  getSsim(x, y) {
    return this.ssimMap
      ?.getPixel(x, y)
      ?.slice(0, 1)
      .map((value) => value / 255);
  }

  getMark(x, y) {
    return Object.keys(run.marks).find((name) => run.marks[name] === this.marks?.getPixel(x, y)?.[0]);
  }

  /** Whether any pixel has the mark `name`. Searching all channels is safe: G and B equal R, and no mark is 255. */
  hasMark(name) {
    return this.marks?.values.includes(run.marks[name]);
  }
}

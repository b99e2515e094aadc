// The viewer's display modes. Each mode creates its panes, and each pane is a list of layers.

import { createHeatMapModes } from "report/heat_map.js";
import { IMAGE_LABELS } from "report/metrics.js";
import { createMarkLegend, createColorRamp, formatSignedValue, formatValue } from "report/readout.js";

function createImageLayer({ images, channel }, name) {
  const image = images[name];
  const formatPixel = (x, y) => image.getPixel(x, y)?.map((value) => formatValue(value, image.whiteLevel));
  return {
    name,
    label: IMAGE_LABELS[name],
    image: image.getChannelView(channel),
    smooth: image.downscaled,
    formatPixel,
  };
}

function createDifferenceLayer({ pair }) {
  const formatPixel = (x, y) => {
    const values = pair.getDifference(x, y);
    return values.some((value) => value !== 0)
      ? values.map((value) => formatSignedValue(value, pair.actual.whiteLevel))
      : [];
  };
  return {
    label: "Difference",
    note: pair.name,
    image: pair.getDifferenceImage(),
    formatPixel,
    legend: [createMarkLegend(pair), createColorRamp("1", "255")],
  };
}

function createSsimLayer({ pair }) {
  const formatPixel = (x, y) =>
    pair
      .getSsim(x, y)
      .filter((value) => value < 1)
      .map((value) => value.toFixed(2));
  const legend = createColorRamp("0.996", "0");
  return { label: "SSIM map", note: pair.name, image: pair.getSsimImage(), formatPixel, legend };
}

const createPairLayers = (viewer) =>
  [viewer.pair.against, viewer.pair.backend].map((name) => createImageLayer(viewer, name));

export const MODES = {
  side: {
    label: "Side by side",
    isAvailable: () => true,
    createPanes: (viewer) => [
      ...viewer.names.map((name) => [createImageLayer(viewer, name)]),
      ...(viewer.pair?.aligned ? [[createDifferenceLayer(viewer)]] : []),
    ],
  },
  slider: { label: "Slider", isAvailable: ({ pair }) => pair, createPanes: (viewer) => [createPairLayers(viewer)] },
  blink: { label: "Blink", isAvailable: ({ pair }) => pair, createPanes: (viewer) => [createPairLayers(viewer)] },
  difference: {
    label: "Difference",
    isAvailable: ({ pair }) => pair?.aligned,
    createPanes: (viewer) => [[createDifferenceLayer(viewer)]],
  },
  ssim: {
    label: "SSIM map",
    isAvailable: ({ pair }) => pair?.aligned && pair.ssimMap,
    createPanes: (viewer) => [[createSsimLayer(viewer)]],
  },
  ...createHeatMapModes((viewer) => [createImageLayer(viewer, viewer.images.cpu ? "cpu" : viewer.names[0])]),
};

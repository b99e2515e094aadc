// The toolbar above a viewer's images. It shows only the controls that apply to the case.

import { createElement, createSegmentedControl, formatQuantity } from "report/dom.js";
import { MODES } from "report/modes.js";

function createChoice(name, choices, current, onSelect) {
  const { node, show } = createSegmentedControl(name, choices, onSelect);
  show(current);
  return choices.length > 1 && node;
}

const createButton = (label, title, onclick, attributes = {}) =>
  createElement("button", { title, onclick, ...attributes }, label);

export function createViewerControls(viewer, settings) {
  const modes = Object.entries(MODES)
    .map(([value, { label }], index) => ({ value, label, title: `${label} (${index + 1})` }))
    .filter(({ value }) => MODES[value].isAvailable(viewer));
  const pairs = viewer.pairs.map((pair) => ({ value: pair, label: pair.name, title: `${pair.name} (s)` }));
  const { choice } = MODES[viewer.mode];
  const channelSelect = createElement(
    "select",
    {
      title: "Channel (c)",
      "aria-label": "Channel",
      onchange: ({ target }) => viewer.updateSettings({ channel: target.value }),
    },
    viewer.channels.map((name) => createElement("option", { selected: name === viewer.channel ? "" : null }, name)),
  );
  const { length: regionCount } = viewer.regions;
  const regionLabel =
    viewer.region < 0 ? formatQuantity(regionCount, "region") : `${viewer.region + 1} of ${regionCount}`;
  const regionButtons = [
    regionCount > 0 &&
      createButton(
        "Boxes",
        "Boxes around changed regions (b)",
        () => viewer.updateSettings({ boxes: !settings.boxes }),
        {
          "aria-pressed": settings.boxes,
        },
      ),
    regionCount > 0 &&
      createButton(regionLabel, "Zoom to the next changed region (n)", () => viewer.zoomToNextRegion(), {
        class: "region",
      }),
    viewer.pair?.worst &&
      !viewer.downscaled &&
      createButton("Worst pixel", "Zoom to the worst pixel (w)", () => viewer.inspectWorstPixel()),
  ].filter(Boolean);

  return [
    createElement(
      ".modes",
      createChoice("Mode", modes, viewer.mode, (mode) => viewer.updateSettings({ mode })),
      choice
        ? createChoice(choice.name, choice.options, settings[choice.setting], (value) =>
            viewer.updateSettings({ [choice.setting]: value }),
          )
        : createChoice("Comparison", pairs, viewer.pair, (pair) => viewer.selectPair(pair)),
      viewer.mode === "blink" &&
        createButton(settings.blinking ? "Pause" : "Play", "Pause or play; flip manually with f", () =>
          viewer.updateSettings({ blinking: !settings.blinking }),
        ),
    ),
    createElement(
      ".tools",
      regionButtons.length > 0 && createElement(".segments", regionButtons),
      channelSelect,
      createElement(
        ".segments",
        createButton("−", "Zoom out (-)", () => viewer.zoom(0.5), { "aria-label": "Zoom out" }),
        createButton(viewer.zoomLevel, "Zoom to fit (0)", () => viewer.zoom(0)),
        createButton("+", "Zoom in (+)", () => viewer.zoom(2), { "aria-label": "Zoom in" }),
      ),
    ),
  ];
}

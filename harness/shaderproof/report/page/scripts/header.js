// The run summary, and the page-level controls.

import { run } from "report/data.js";
import { createElement, setChildren } from "report/dom.js";
import { registerShortcut, showHelp } from "report/shortcuts.js";
import { getEffectiveVerdict, state, subscribe } from "report/state.js";
import { switchTheme } from "report/theme.js";

registerShortcut("Page", ["t"], "Switch between light and dark", switchTheme, { isQueued: false });
registerShortcut("Page", ["?"], "Show these shortcuts", showHelp, { isQueued: false });

const headline = createElement("h1");
const verdictBar = createElement(".verdict-bar", { "aria-hidden": true });

function updateSummary() {
  const summary = state.review ?? run;
  headline.textContent = summary.headline;
  headline.className = summary.passed ? "green" : run.diff ? "yellow" : "red";
  document.title = `${summary.headline} · shaderproof`;
  const casesByVerdict = Map.groupBy(run.cases, getEffectiveVerdict);
  const createSegment = (tone, count) => count > 0 && createElement(`i.${tone}`, { style: { "flex-grow": count } });
  setChildren(
    verdictBar,
    Object.entries(run.verdicts).map(([verdict, { tone }]) => createSegment(tone, casesByVerdict.get(verdict)?.length)),
    createSegment("red", run.assets?.failureCount),
  );
}

const createInfo = ([name, text]) => createElement("span", { title: text }, createElement("b", name), " ", text);

const infoByName = run.diff ? { Base: `${run.diff.commit.slice(0, 8)} ${run.diff.subject}` } : run.drivers;

export const header = createElement(
  "header.summary",
  createElement(".brand", { title: `shaderproof ${run.version}` }, createElement("i.logo"), "shaderproof"),
  headline,
  createElement(
    ".run-info",
    createElement("span", `${run.seconds.toFixed(1)} s`),
    Object.entries(infoByName).map(createInfo),
  ),
  createElement(
    "button.round",
    { onclick: switchTheme, title: "Light or dark (t)", "aria-label": "Switch theme" },
    createElement("i.theme-icon"),
  ),
  createElement(
    "button.round",
    { onclick: showHelp, title: "Keyboard shortcuts (?)", "aria-label": "Keyboard shortcuts" },
    "?",
  ),
  verdictBar,
);

export const notices = createElement(
  ".notices",
  run.notices.map((text) => createElement("p.yellow", text)),
);

subscribe(["review"], updateSummary);
updateSummary();

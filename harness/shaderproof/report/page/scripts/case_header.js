// The heading of the current case: its name, verdict, cause and shader, and the reasons for its failure.

import { createBadges } from "report/cases.js";
import { run } from "report/data.js";
import { createElement, formatCount } from "report/dom.js";
import { getEffectiveVerdict, state } from "report/state.js";

function formatSummary(entry, { sentence }) {
  const isPassing = run.verdicts[getEffectiveVerdict(entry)].passes;
  if (state.decisions.get(entry.id) === "accepted") {
    return `The CPU image is now the golden${isPassing ? "" : ", but the case still fails"}. The old comparison follows.`;
  }
  return run.review && !entry.acceptable && !isPassing ? `${sentence} A new golden would not fix this case.` : sentence;
}

function createFacts(entry, { shaders, unity_version: unityVersion }) {
  const otherShaders = shaders.length > 1 && ` and ${formatCount(shaders.length - 1)} more`;
  const facts = [
    ["Cause", run.causes[entry.causeIndex]?.title],
    ["Shader", shaders.length > 0 && [createElement("code", shaders[0]), otherShaders]],
    ["Rendered as", unityVersion && `Unity ${unityVersion}`],
  ];
  const createFact = ([term, value]) =>
    value && createElement("div", createElement("dt", term), " ", createElement("dd", value));
  return createElement("dl.facts", facts.map(createFact));
}

/** Lists the failure reasons, except those that repeat a row of the metrics panel. */
function createReasonList({ reasons, backends, expected_failure: expected }) {
  const metrics = Object.values(backends).flatMap((outcome) => outcome.measures ?? []);
  const otherReasons = reasons.filter((text) => !metrics.some(({ label }) => text.includes(`: ${label}: `)));
  const texts = expected ? [`Expected to fail: ${expected}`, ...otherReasons] : otherReasons;
  const items = texts.map((text) => createElement("li", text.includes("\n") ? createElement("pre", text) : text));
  return items.length > 0 && createElement("ul.reasons", items);
}

export function createCaseHeader(entry, record) {
  return [
    createElement("h2", record.id),
    createBadges(entry),
    createElement("p.case-summary", formatSummary(entry, record)),
    createFacts(entry, record),
    createReasonList(record),
  ];
}

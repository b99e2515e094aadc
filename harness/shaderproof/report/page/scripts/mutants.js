// The page of `shaderproof mutate`: each file, with its mutants below their lines or at their nodes.

import { run, verdictCounts } from "report/data.js";
import { createElement, setChildren, createSegmentedControl } from "report/dom.js";
import { GraphView } from "report/graph_view.js";
import { header, notices } from "report/header.js";
import { forwardNavigationKeys } from "report/shortcuts.js";
import { createListing } from "report/source.js";

const panels = createElement("main.files", { tabindex: 0 });
const statusFilter = createSegmentedControl(
  "Mutants",
  verdictCounts.map(({ verdict, label, count }) => ({ value: verdict, label: `${count} ${label}` })),
  showMutants,
);

function showMutants(status) {
  const { label, tone } = run.verdicts[status];
  const byFile = Map.groupBy(run.cases, ({ file }) => file);
  const loadGraph = async (file) => {
    const matching = (byFile.get(file) ?? []).filter(({ verdict }) => verdict === status);
    const byNode = Map.groupBy(matching, ({ nodeId }) => nodeId);
    const getNotes = ({ id }) => (byNode.get(id) ?? []).map(({ text }) => ({ text, tone, severity: label }));
    return { diagram: run.diagrams[file], getNotes };
  };
  const createGraph = (file) => {
    const view = new GraphView(file, loadGraph);
    view.draw();
    return view.node;
  };
  const createPanel = ([file, mutants]) => {
    const matching = mutants.filter(({ verdict }) => verdict === status);
    const annotations = matching.map(({ line, text }) => ({ line, text, tone, severity: label }));
    const title = createElement("h3", createElement("code", file), ` ${matching.length} of ${mutants.length}`);
    return (
      matching.length > 0 &&
      createElement(
        "details.panel.source",
        { open: "" },
        createElement("summary", title),
        Object.hasOwn(run.diagrams, file) ? createGraph(file) : createListing(run.sources[file], annotations),
      )
    );
  };
  statusFilter.show(status);
  setChildren(panels, [...byFile].map(createPanel));
}

document.body.prepend(createElement(".page", header, notices, createElement("nav.toolbar", statusFilter.node), panels));
forwardNavigationKeys(() => panels);
if (verdictCounts.length) showMutants(verdictCounts[0].verdict);

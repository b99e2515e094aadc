// The panel with the commands that reproduce a case and accept its image, and with the case's files.

import { createElement, formatQuantity } from "report/dom.js";

const MAX_UNFOLDED_PATHS = 5;

export function createCommand(text) {
  const code = createElement("code", text);
  // The clipboard API is unavailable over plain HTTP; the text then stays selected for manual copying.
  const onclick = async () => {
    getSelection().selectAllChildren(code);
    await navigator.clipboard?.writeText(text);
    button.textContent = navigator.clipboard ? "Copied" : "Selected";
  };
  const button = createElement("button", { onclick, "aria-label": `Copy ${text}` }, "Copy");
  return createElement(".command", code, button);
}

function createDependencyList({ dependencies, file, golden_path: goldenPath, shaders }) {
  const paths = dependencies.filter((path) => ![file, goldenPath, ...shaders].includes(path));
  const list = paths.length > 0 && createElement("code", paths.join("\n"));
  if (paths.length <= MAX_UNFOLDED_PATHS) return list;
  return createElement("details", createElement("summary", formatQuantity(paths.length, "file")), list);
}

export function createCommandsPanel(record) {
  const rows = [
    ["Reproduce", createCommand(record.command)],
    ["Debug", record.debug_command && createCommand(record.debug_command)],
    ["Accept", record.accept_command && createCommand(record.accept_command)],
    [record.file.endsWith(".toml") ? "Case" : "File", createElement("code", record.file)],
    ["Golden", record.golden_path && createElement("code", record.golden_path)],
    ["Shader", record.shaders.length > 0 && createElement("code", record.shaders.join("\n"))],
    ["Also reads", createDependencyList(record)],
  ];
  const items = rows
    .filter(([, value]) => value)
    .map(([term, value]) => [createElement("dt", term), createElement("dd", value)]);
  return createElement("section.panel", createElement("h3", "Commands and files"), createElement("dl.commands", items));
}

// The panel with the cause of a failure: the source diff, or the old and new values, of each changed file.

import { loadJsonAttachment, run } from "report/data.js";
import { createElement, formatQuantity } from "report/dom.js";
import { highlightSource } from "report/highlight.js";
import { createCodeLine } from "report/source.js";

const MAX_FILES = 20;
const MAX_EXPANDED_FILES = 3;
const STATUS_NOTES = { added: "added", deleted: "deleted", unknown: "old version not available" };
const LINE_STYLES = { "-": "del.line.marked.red", "+": "ins.line.marked.green", " ": ".line" };
const COLOR = /^\(([\d.e-]+), ([\d.e-]+), ([\d.e-]+)(?:, [\d.e-]+)?\)$/;
const COLOR_NAME = /colou?r|tint/i;

const AMBIGUITY_NOTE = "The case depends on each of these changes, and the results do not tell which is the cause.";
const INFERENCE_NOTE =
  "Git does not show what changed since the golden was written, so this is inferred from the files that the failing " +
  "cases share. In a shallow clone, fetch the history to see the change.";

function createHunk({ old_line: oldLine, new_line: newLine, lines }) {
  const createLine = (line) => {
    const [prefix, [tokens]] = [line[0], highlightSource(line.slice(1))];
    const attributes = { "data-number": prefix === "-" ? oldLine : newLine, "data-prefix": prefix };
    if (prefix !== "+") oldLine++;
    if (prefix !== "-") newLine++;
    return createElement(LINE_STYLES[prefix], attributes, createCodeLine(tokens));
  };
  return createElement(".hunk", lines.map(createLine));
}

function createSwatch(text) {
  const channels = COLOR.exec(text)?.slice(1).join(" ");
  return channels && createElement("span.swatch", { style: { background: `color(srgb ${channels})` } });
}

function createValueRow({ owner, name, old, new: current }, hasOwners) {
  const isColor = COLOR_NAME.test(name) || (name === "Default" && COLOR_NAME.test(owner));
  const createCell = (tone, text) =>
    text === null
      ? createElement("td.muted", "—")
      : createElement(`td.changed-value.${tone}`, isColor && createSwatch(text), createElement("code", text));
  return createElement(
    "tr",
    hasOwners && createElement("td", owner),
    createElement("th", { scope: "row" }, name),
    createCell("red", old),
    createCell("green", current),
  );
}

function createThumbnailRow({ old_thumbnail: old, new_thumbnail: current }) {
  const createCell = (data, alt) =>
    createElement("td", data && createElement("img", { src: `data:image/png;base64,${data}`, alt }));
  const heading = createElement("th", { scope: "row" }, "Image");
  const cells = [createCell(old, "The old texture"), createCell(current, "The new texture")];
  return (old || current) && createElement("tr", heading, cells);
}

function createValueTable(change) {
  const hasOwners = change.values.some(({ owner }) => owner);
  const headings = [...(hasOwners ? ["Object"] : []), "Property", "Old", "New"];
  const headingCells = headings.map((text) => createElement("th", text));
  const rows = change.values.map((value) => createValueRow(value, hasOwners));
  return createElement(
    "table",
    createElement("thead", createElement("tr", headingCells)),
    createElement("tbody", createThumbnailRow(change), rows),
  );
}

function createFileChange(change, index, changes) {
  const { path, old_path: oldPath, status, line, hunks, values, is_truncated: isTruncated } = change;
  const isRepeated = changes[index - 1]?.path === path;
  const note = isRepeated ? "since another commit" : oldPath ? `moved from ${oldPath}` : STATUS_NOTES[status];
  const heading = [createElement("code", line ? `${path}:${line}` : path), note && createElement("span.muted", note)];
  if (!hunks.length && !values.length) return createElement("p.file-change", heading);
  const content = hunks.length
    ? createElement(".listing", createElement(".lines", hunks.map(createHunk)))
    : createValueTable(change);
  return createElement(
    "details.file-change",
    { open: index < MAX_EXPANDED_FILES && !isRepeated ? "" : null },
    createElement("summary", heading),
    createElement(
      ".change-content",
      { tabindex: 0, role: "group", "aria-label": `The change to ${path}` },
      content,
      isTruncated && createElement("p.aside", "The file has more changes."),
    ),
  );
}

/** Creates the panel of `cause`. Of the files that have the same edit, it shows those among `dependencies`, if any. */
export async function createCausePanel(cause, dependencies = []) {
  const allFiles = await loadJsonAttachment(cause.details);
  const ownFiles = allFiles.filter(([path]) => dependencies.includes(path));
  const files = cause.isAmbiguous || !ownFiles.length ? allFiles : ownFiles;
  const changes = await Promise.all(files.slice(0, MAX_FILES).map(([, id]) => loadJsonAttachment(id)));
  const note = cause.isInferred ? INFERENCE_NOTE : cause.isAmbiguous && AMBIGUITY_NOTE;
  const otherCount = files.length - changes.length;
  return createElement(
    "section.panel.cause",
    { "aria-label": "Cause" },
    changes.map(createFileChange),
    otherCount > 0 && createElement("p.aside", `results.json lists ${formatQuantity(otherCount, "more file")}.`),
    note && createElement("p.aside", note),
  );
}

export const createCaseCausePanel = (record, viewer, entry) =>
  entry.causeIndex !== null && createCausePanel(run.causes[entry.causeIndex], record.dependencies);

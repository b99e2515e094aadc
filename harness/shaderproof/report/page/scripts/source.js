// The diagnostics panel, and source listings with annotations below their lines.

import { loadJsonAttachment } from "report/data.js";
import { createElement, expandButton } from "report/dom.js";
import { highlightSource } from "report/highlight.js";

export const TONES = { error: "red", warning: "yellow", note: "blue" };
const CONTEXT_LINES = 6;
const MAX_UNFOLDED_LINES = 200;

export function createDiagnostic({ severity, printed }) {
  const [first, ...rest] = printed.split("\n");
  return createElement(`pre.diagnostic.${TONES[severity]}`, createElement("b", first), rest.join("\n"));
}

/** The sanitizer's findings have their own panel. */
export function createDiagnosticsPanel({ messages, findings }) {
  const others = messages.filter(({ text }) => !findings.some((finding) => text.includes(finding.text)));
  const blocks = others.map(createDiagnostic);
  return blocks.length > 0 && createElement("section.panel", createElement("h3", "Diagnostics"), blocks);
}

/** Returns every message that has a source line, as `{ file, line, severity, text }`. */
export function collectAnnotations({ messages, backends }) {
  const flattenNotes = (message) => [message, ...message.notes.flatMap(flattenNotes)];
  const causes = Object.values(backends).flatMap(({ instability }) => instability ?? []);
  const text = "This line amplifies rounding, so its result differs between GPUs.";
  const diagnostics = messages.flatMap(flattenNotes);
  const unexplained = causes.filter(
    (cause) => !diagnostics.some(({ file, line }) => file === cause.file && line === cause.line),
  );
  return [...diagnostics, ...unexplained.map(({ file, line }) => ({ file, line, severity: "note", text }))].filter(
    ({ line }) => line,
  );
}

export const createTokenSpans = (tokens) =>
  tokens.map(({ kind, text }) => (kind === "plain" ? text : createElement(`span.${kind}`, text)));

/** Creates a line of code. Its indentation is a separate element, which a narrow screen compresses. */
export function createCodeLine(tokens) {
  const [first = { kind: "plain", text: "" }, ...others] = tokens;
  const text = first.text.trimStart();
  const indentation = first.text.slice(0, first.text.length - text.length);
  const spans = createTokenSpans([{ ...first, text }, ...others]);
  return createElement("code", indentation && createElement("span.indentation", indentation), spans);
}

const compactFormat = new Intl.NumberFormat("en", { notation: "compact" });

/** Creates a source listing. An annotation without `text` only tints its line. `hits` maps line numbers to counts. */
export function createListing(source, annotations, hits) {
  const lines = highlightSource(source.replace(/\n$/, ""));
  const byLine = Map.groupBy(annotations, ({ line }) => Math.min(line, lines.length));

  function renderLine(lineNumber) {
    const lineAnnotations = byLine.get(lineNumber) ?? [];
    return [
      createElement(
        lineAnnotations.length
          ? `.line.marked.${lineAnnotations[0].tone ?? TONES[lineAnnotations[0].severity]}`
          : ".line",
        { "data-number": lineNumber },
        hits &&
          createElement(
            "span.hits",
            { title: hits[lineNumber] },
            lineNumber in hits && compactFormat.format(hits[lineNumber]),
          ),
        createCodeLine(lines[lineNumber - 1]),
      ),
      lineAnnotations.map(
        ({ severity, text, tone = TONES[severity] }) =>
          text && createElement(`.annotation.${tone}`, createElement("b", severity), " ", text),
      ),
    ];
  }

  function createFold(lineNumbers) {
    const onclick = () => expandButton(button, lineNumbers.map(renderLine));
    const button = createElement("button.fold", { onclick }, `Show lines ${lineNumbers[0]} to ${lineNumbers.at(-1)}`);
    return lineNumbers.length > 3 ? button : lineNumbers.map(renderLine);
  }

  const marked = [...byLine.keys()];
  const isShown = (lineNumber) =>
    marked.length
      ? marked.some((line) => Math.abs(line - lineNumber) <= CONTEXT_LINES)
      : lineNumber <= MAX_UNFOLDED_LINES;
  const ranges = [];
  for (let lineNumber = 1; lineNumber <= lines.length; lineNumber++) {
    if (ranges.at(-1)?.shown !== isShown(lineNumber)) ranges.push({ shown: isShown(lineNumber), lineNumbers: [] });
    ranges.at(-1).lineNumbers.push(lineNumber);
  }
  return createElement(
    ".listing",
    { tabindex: 0, role: "group", "aria-label": "Source" },
    createElement(
      ".lines",
      ranges.map(({ shown, lineNumbers }) => (shown ? lineNumbers.map(renderLine) : createFold(lineNumbers))),
    ),
  );
}

export function createSourcePanel(record, viewer, entry) {
  const allAnnotations = collectAnnotations(record);
  const files = record.sources.map(([path, id]) => ({
    path,
    id,
    annotations: allAnnotations.filter(({ file }) => file === path),
  }));
  files.sort((a, b) => b.annotations.length - a.annotations.length);
  const createPanel = async ({ path, id, annotations }, index) =>
    createElement(
      "details.panel.source",
      { open: annotations.length || (index === 0 && entry.causeIndex === null) ? "" : null },
      createElement("summary", createElement("h3", createElement("code", path))),
      createListing(await loadJsonAttachment(id), annotations),
    );
  return Promise.all(files.map(createPanel));
}

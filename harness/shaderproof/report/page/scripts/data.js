// The run's index, and the attachments that follow it in the file.

export const run = JSON.parse(document.getElementById("index").textContent);

const casesByVerdict = Map.groupBy(run.cases, ({ verdict }) => verdict);

/** The verdicts that occur, each with its appearance and its `count` of cases. */
export const verdictCounts = Object.entries(run.verdicts)
  .filter(([verdict]) => casesByVerdict.has(verdict))
  .map(([verdict, appearance]) => ({ verdict, ...appearance, count: casesByVerdict.get(verdict).length }));

/** Waits for attachment `id`, which may still be loading. An element is complete once it has a next sibling. */
export async function loadAttachment(id) {
  while (document.readyState === "loading" && !document.getElementById(id)?.nextSibling) {
    await new Promise((resolve) => setTimeout(resolve, 15));
  }
  const container = document.getElementById(id);
  if (!container?.nextSibling) throw new Error("The report file is truncated, and this attachment is missing.");
  return container.textContent;
}

export const loadJsonAttachment = async (id) => JSON.parse(await loadAttachment(id));

export const loadFileAttachment = async (id) => (await fetch(await loadAttachment(id))).blob();

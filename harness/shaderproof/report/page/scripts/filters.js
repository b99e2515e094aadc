// Matches cases against a search query and filters.

import { run, verdictCounts } from "report/data.js";

const createVerdictFilter = ({ verdict, label, plural, tone, count }) => ({
  id: verdict,
  label: count > 1 ? plural : label,
  tone,
  isMatch: (entry) => entry.verdict === verdict,
});

const createBackendFilter = (backend) => ({
  id: backend.toLowerCase(),
  label: `failing on ${backend}`,
  isMatch: (entry) => entry.failing.includes(backend.toLowerCase()),
});

const backends = Object.keys(run.drivers);

export const FILTERS_BY_CATEGORY = {
  Verdict: verdictCounts.map(createVerdictFilter),
  Backend: backends.length > 1 ? backends.map(createBackendFilter) : [],
  Diagnostics: [{ id: "warnings", label: "with warnings", isMatch: (entry) => entry.hasWarnings }],
};

/** Removes the differences in letter case and path separators. */
const normalizeText = (text) => text.toLowerCase().replaceAll("\\", "/");

const normalizedPaths = run.paths.map(normalizeText);

function createTermPredicate(term) {
  const pathMatches = normalizedPaths.map((path) => path.includes(term));
  return (entry) => {
    entry.searchText ??= normalizeText(`${entry.id} ${entry.searchTerms}`);
    return entry.searchText.includes(term) || entry.paths.some((index) => pathMatches[index]);
  };
}

/** Returns a test for the cases that match every term of `query`, and one of `filterIds` in each category. */
export function createCasePredicate(query, filterIds) {
  const terms = normalizeText(query).split(/\s+/).filter(Boolean);
  const categoryPredicates = Object.values(FILTERS_BY_CATEGORY)
    .map((filters) => filters.filter(({ id }) => filterIds.includes(id)))
    .filter((filters) => filters.length)
    .map((filters) => (entry) => filters.some(({ isMatch }) => isMatch(entry)));
  const predicates = [...categoryPredicates, ...terms.map(createTermPredicate)];
  return (entry) => predicates.every((isMatch) => isMatch(entry));
}

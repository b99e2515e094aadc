// Changes the view, the filters and the current case, and mirrors them in the URL and the browser's history.

import { run } from "report/data.js";
import { clamp } from "report/dom.js";
import { createCasePredicate } from "report/filters.js";
import { filterGroups } from "report/groups.js";
import { registerShortcut } from "report/shortcuts.js";
import { state, updateState } from "report/state.js";

export const CASES_BY_ID = new Map(run.cases.map((entry) => [entry.id, entry]));

let isKeyRepeating = false;

function applyRoute({ view = state.view, query = state.query, filterIds = state.filterIds, caseId }) {
  const requestedCase = CASES_BY_ID.get(caseId);
  const isMatch = createCasePredicate(query, filterIds);
  if (requestedCase && !isMatch(requestedCase)) return applyRoute({ view, query: "", filterIds: [], caseId });

  const hasSameFilters = state.groups && query === state.query && filterIds === state.filterIds;
  const groups = hasSameFilters ? state.groups : filterGroups(isMatch);
  const cases = hasSameFilters ? state.cases : groups.flatMap((group) => group.cases);
  const defaultCase = cases.includes(state.currentCase) ? state.currentCase : cases[0];
  const currentCase = caseId === undefined ? defaultCase : requestedCase;
  updateState({ view, query, filterIds, groups, cases, currentCase, missingCaseId: currentCase ? undefined : caseId });
}

function formatHash() {
  const { view, query, filterIds, currentCase, missingCaseId } = state;
  const parameters = { view, case: currentCase?.id ?? missingCaseId, search: query, filter: filterIds.join() };
  return `#${new URLSearchParams(Object.entries(parameters).filter(([, value]) => value))}`;
}

function saveRoute(replace) {
  const hash = formatHash();
  if (hash !== location.hash) history[replace ? "replaceState" : "pushState"](null, "", hash);
}

/**
 * Applies the keys of `route` (`view`, `query`, `filterIds` and `caseId`), and adds a history entry unless `replace` is
 * set. Filters that hide `caseId` are cleared.
 */
export function navigate(route, { replace = false } = {}) {
  applyRoute(route);
  if (!isKeyRepeating) saveRoute(replace);
}

export function goToCase(entry) {
  if (entry) navigate({ caseId: entry.id });
}

/** Goes to the case that is `offset` positions after the current one. */
export function stepCase(offset) {
  goToCase(state.cases[clamp(state.cases.indexOf(state.currentCase) + offset, 0, state.cases.length - 1)]);
}

export const getCurrentGroup = () => state.groups.find(({ cases }) => cases.includes(state.currentCase));

function stepGroup(offset) {
  goToCase(state.groups[state.groups.indexOf(getCurrentGroup()) + offset]?.cases[0]);
}

/** Returns the view that shows why the run failed, or the gallery. */
function selectDefaultView() {
  const hasFailedCase = run.cases.some(({ verdict }) => !run.verdicts[verdict].passes);
  if (run.assets && !hasFailedCase && (run.assets.failureCount || !run.cases.length)) return "assets";
  if (run.cost && !hasFailedCase && (run.diff || !run.cases.length)) return "cost";
  return run.passed && !run.cost ? "gallery" : "cases";
}

function loadRoute(viewNames) {
  const { view, case: caseId, search = "", filter } = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  const defaultView = caseId ? "cases" : selectDefaultView();
  applyRoute({
    view: viewNames.includes(view) ? view : defaultView,
    query: search,
    filterIds: filter?.split(",") ?? [],
    caseId: caseId || undefined,
  });
  saveRoute(true);
}

/** Displays the route in the URL, now and whenever it changes. */
export function startNavigation(viewNames) {
  // Browsers limit the rate of history updates, so a held key updates the URL once it is released.
  addEventListener("keydown", (event) => (isKeyRepeating = event.repeat), { capture: true });
  for (const type of ["keyup", "blur"]) {
    addEventListener(type, () => {
      if (isKeyRepeating) saveRoute(true);
      isKeyRepeating = false;
    });
  }
  addEventListener("hashchange", () => loadRoute(viewNames));
  loadRoute(viewNames);
}

registerShortcut("Cases", ["j", "k"], "Next and previous case", (index) => stepCase([1, -1][index]));
registerShortcut("Cases", ["J", "K"], "Next and previous group", (index) => stepGroup([1, -1][index]));
registerShortcut("Cases", ["g"], "Switch between cases and the gallery", () =>
  navigate({ view: state.view === "cases" ? "gallery" : "cases" }),
);

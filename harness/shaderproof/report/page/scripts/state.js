// The state that the parts of the page share. A part subscribes to the keys that it displays.

export const state = {
  view: undefined,
  query: "",
  filterIds: [],
  groups: undefined, // of the cases that match the query and the filters
  cases: [], // of all those groups, in order
  currentCase: undefined,
  missingCaseId: undefined, // the case that the URL names, if the report does not contain it
  detailLoading: undefined, // a promise that resolves once the current case is displayed
  selectedCases: new Set(), // for a bulk decision
  review: undefined, // the server's last snapshot
  decisions: new Map(), // by case id
  isSaving: false,
  reviewError: "",
};

const subscriptions = [];

/** Calls `listener` after each update that changes one of `keys`. Values are compared by identity. */
export function subscribe(keys, listener) {
  subscriptions.push({ keys, listener });
}

export function updateState(changes) {
  const changedKeys = Object.keys(changes).filter((key) => changes[key] !== state[key]);
  Object.assign(state, changes);
  for (const { keys, listener } of subscriptions) {
    if (keys.some((key) => changedKeys.includes(key))) listener();
  }
}

/** Returns the verdict of the case `entry`, as it is after the decisions of the review. */
export const getEffectiveVerdict = (entry) =>
  state.decisions.get(entry.id) === "accepted" ? entry.verdictIfAccepted : entry.verdict;

export const areCasesVisible = () => ["cases", "gallery"].includes(state.view);

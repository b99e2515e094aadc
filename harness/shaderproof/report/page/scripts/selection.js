// The cases that are selected for a bulk decision. They are always acceptable, and match the filters.

import { state, subscribe, updateState } from "report/state.js";

let anchorCase; // the start of the next range

export function setSelected(cases, isSelected) {
  const selectedCases = new Set(state.selectedCases);
  for (const entry of cases) {
    if (isSelected && entry.acceptable) selectedCases.add(entry);
    else selectedCases.delete(entry);
  }
  updateState({ selectedCases });
}

export function toggleSelected(entry) {
  anchorCase = entry;
  setSelected([entry], !state.selectedCases.has(entry));
}

/** Selects the cases from the last toggled one, or else the current one, to `entry`. This replaces the last range. */
export function selectRange(entry) {
  const { cases, currentCase } = state;
  if (!cases.includes(anchorCase)) anchorCase = currentCase ?? entry;
  const listRange = (end) => {
    const indexes = [cases.indexOf(anchorCase), cases.indexOf(end ?? anchorCase)];
    return cases.slice(Math.min(...indexes), Math.max(...indexes) + 1);
  };
  setSelected(listRange(currentCase), false);
  setSelected(listRange(entry), true);
}

/** Makes the next range start at the current case. */
export function resetAnchor() {
  anchorCase = undefined;
}

export function clearSelection() {
  resetAnchor();
  updateState({ selectedCases: new Set() });
}

subscribe(["cases"], () => {
  if (!state.selectedCases.size) return;
  updateState({ selectedCases: new Set(state.cases.filter((entry) => state.selectedCases.has(entry))) });
});

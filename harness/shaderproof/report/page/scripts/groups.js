// Divides the cases into groups: one for each cause, then the other failures, then the passing cases.

import { run } from "report/data.js";

function createGroups() {
  if (!run.causes.length) return [{ cases: run.cases }];
  const otherFailures = { title: run.diff ? "Other differences" : "Other failures" };
  const passes = { title: run.diff ? "Unchanged" : "Passed" };
  const getGroup = ({ causeIndex, verdict }) =>
    run.causes[causeIndex] ?? (run.verdicts[verdict].passes ? passes : otherFailures);
  const casesByGroup = Map.groupBy(run.cases, getGroup);
  return [...run.causes, otherFailures, passes].map((group) => ({ ...group, cases: casesByGroup.get(group) ?? [] }));
}

const GROUPS = createGroups();

/** Returns each group that has a case for which `isMatch` is true, as `{ title, path, cases }` with those cases. */
export function filterGroups(isMatch) {
  return GROUPS.map((group) => ({ ...group, cases: group.cases.filter(isMatch) })).filter(({ cases }) => cases.length);
}

import type { Outcome, TrialSet } from "@sweeplab/reporter/charts";
import { type TrialsView, trialLink, trialsLink } from "@sweeplab/server/client";
import { createContext } from "preact";
import { useCallback, useContext } from "preact/hooks";

/** The sweep whose findings are shown. */
export const SweepReference = createContext("");

const STATUSES: Record<Outcome, string[]> = { finished: ["ok"], pruned: ["pruned"], failed: ["failed", "timeout"] };

/** Instances are grouped by these columns, or by their features. */
const GROUP_COLUMNS = ["group", "instance"];

function viewOf(trials: TrialSet, label: string | undefined): TrialsView {
  const {
    stage,
    solver,
    budget,
    group = {},
    params,
    configurations,
    conditions = {},
    results,
    outcomes,
    sortBy,
  } = trials;
  const where: TrialsView["where"] = { ...results };
  const values = Object.entries(group).map(
    ([name, value]) => [GROUP_COLUMNS.includes(name) ? name : `features.${name}`, value] as const,
  );
  for (const [column, value] of [...Object.entries({ stage, solver, budget }), ...values]) {
    if (value !== undefined) where[column] = value === null ? { absent: true } : { in: [value] };
  }
  for (const [name, condition] of Object.entries(conditions)) where[`params.${name}`] = condition;
  if (outcomes) where.status = { in: outcomes.flatMap((outcome) => STATUSES[outcome]) };
  return {
    where,
    params,
    configurations,
    label: (params ?? configurations) && label,
    sort: sortBy && `params.${sortBy}`,
  };
}

/** Gives the address of the trials behind a mark or a row. `label` says in words which they are. */
export function useAddressOf(): (trials: TrialSet, label?: string) => string {
  const sweep = useContext(SweepReference);
  return useCallback(
    (trials, label) => {
      const { trial, stage, solver } = trials;
      return trial === undefined
        ? trialsLink(sweep, viewOf(trials, label))
        : trialLink(trial, { sweep, stage, solver });
    },
    [sweep],
  );
}

import { counted } from "@sweeplab/reporter/progress";
import { comparisonLink } from "@sweeplab/server/client";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { keepInTab, keptInTab } from "../../../tab-storage.ts";
import { MAX_COMPARED } from "../../trial/comparison.tsx";

export interface Selection {
  trials: number[];
  toggle(trial: number): void;
  clear(): void;
}

/** The trials that are ticked for comparing. They are kept in the tab, since Back would take them from an address. */
export function useSelection(sweepId: number): Selection {
  const key = `selected trials ${sweepId}`;
  const [trials, setTrials] = useState(() => keptInTab<number[]>(key) ?? []);
  const change = (nextOf: (now: number[]) => number[]): void =>
    setTrials((now) => {
      const next = nextOf(now);
      keepInTab(key, next);
      return next;
    });
  return {
    trials,
    toggle: (trial) => change((now) => (now.includes(trial) ? now.filter((one) => one !== trial) : [...now, trial])),
    clear: () => change(() => []),
  };
}

export function SelectionBar({ sweep, selection }: { sweep: string; selection: Selection }): JSX.Element | null {
  const { trials, clear } = selection;
  if (trials.length === 0) return null;
  const advice =
    trials.length === 1 ? "tick another to compare" : trials.length > MAX_COMPARED && `compare at most ${MAX_COMPARED}`;
  return (
    <div class="card row trial-selection">
      <span role="status">
        {counted(trials.length, "trial")} selected{advice && `: ${advice}`}
      </span>
      {!advice && (
        <a class="button primary" href={comparisonLink(sweep, trials)}>
          Compare
        </a>
      )}
      <button type="button" onClick={clear}>
        Clear
      </button>
    </div>
  );
}

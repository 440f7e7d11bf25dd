// What a user needs to know of sweeps that wanted one name, and stayed apart.
import { planKeyOf, planOf, type SweepFacts } from "./facts.ts";
import type { Transfer } from "./transfer.ts";

export interface Namesakes {
  /** For a sweep that was renamed: how it differs from the one that has its name. "results" includes finalists. */
  differsIn?: "settings" | "code" | "results";
  /** For an unfinished sweep: one with the same settings and other results, which it takes for the trials that it lacks. */
  takesFrom?: string;
}

export function namesakesOf(transfer: Transfer, sweep: SweepFacts, all: readonly SweepFacts[]): Namesakes {
  const others = all.filter((one) => one !== sweep && one.wantedName === sweep.wantedName);
  const holder = others.find(({ name }) => name === sweep.wantedName);
  const alike = others.find(({ latest }) => latest.planKey === sweep.latest.planKey);
  return {
    ...(holder && { differsIn: differenceOf(transfer, sweep, holder) }),
    ...(alike && !sweep.latest.isFinished && { takesFrom: alike.name }),
  };
}

function differenceOf(transfer: Transfer, a: SweepFacts, b: SweepFacts): Namesakes["differsIn"] {
  if (a.latest.planKey === b.latest.planKey) return "results";
  const keyWithoutCode = ({ latest }: SweepFacts): string => {
    const plan = planOf(transfer, latest);
    const entries = plan.entries.map((entry) => ({ ...entry, solver: { ...entry.solver, version: "" } }));
    return planKeyOf({ ...plan, entries });
  };
  return keyWithoutCode(a) === keyWithoutCode(b) ? "code" : "settings";
}

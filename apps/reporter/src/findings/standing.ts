import { type Instance, type Results, restrictTo, type Series, sharedInstances } from "../results/results.ts";
import { type Comparison, compareContenders } from "./comparison.ts";
import { confirmContenders, searchContenders } from "./contenders.ts";
import { type Ranked, rank } from "./ranking.ts";
import type { Scale } from "./scale.ts";

/** Which results a comparison rests on. */
export type Basis =
  /** The search, with every configuration in the tests. */
  | "all"
  /** The search, from which the contenders were also picked. */
  | "shortlist"
  /** The confirmation, on the instances that were searched on. */
  | "fresh-seeds"
  /** The confirmation, on the held-out instances alone. */
  | "held-out";

/** The ranking and the tests for one budget on one set of instances. */
export interface Standing {
  search: Ranked[];
  confirm: Ranked[];
  basis: Basis;
  /** Best first, and ranked on the results that were tested. */
  contenders: Ranked[];
  comparison: Comparison;
}

export interface StandingSetting {
  scale: Scale;
  margin?: number | undefined;
}

export const isHeldOut = ({ heldOut }: Instance): boolean => heldOut;

/** `results` must hold a single budget. */
export function standingOf(results: Results, setting: StandingSetting): Standing {
  const { metric, sampled, unfinished } = results;
  const search = rank(results.search, metric, sampled);
  const confirm = rank(results.confirm, metric);
  const heldOut = restrictTo(results.confirm, isHeldOut);
  const hasHeldOut = heldOut.length === confirm.length && sharedInstances(heldOut).length > 0;
  const isConfirmed = sharedInstances(results.confirm).length > 0;

  const tested = hasHeldOut ? rank(heldOut, metric) : isConfirmed ? confirm : search;
  // A solver that was stopped for failing every time would shrink what the others are compared on.
  const isStopped = ({ row }: Ranked): boolean => unfinished && row.failed === row.trials && row.rank > 1;
  const series: Series[] = tested.filter((ranked) => !isStopped(ranked)).map((ranked) => ranked.series);
  const contenders = isConfirmed
    ? confirmContenders(series, results.search, hasHeldOut)
    : searchContenders(series, sampled);
  const chosen = new Set(contenders.map((contender) => contender.series));
  const searchBasis = contenders.some(({ pool }) => pool) ? "shortlist" : "all";
  return {
    search,
    confirm,
    basis: hasHeldOut ? "held-out" : isConfirmed ? "fresh-seeds" : searchBasis,
    contenders: tested.filter((ranked) => chosen.has(ranked.series)),
    comparison: compareContenders(contenders, { ...setting, metric, shareSeeds: unfinished || sampled }),
  };
}

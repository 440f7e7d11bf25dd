import type { Stage } from "@sweeplab/core";
import {
  hasSuccess,
  type Instance,
  type Results,
  restrictTo,
  type Series,
  sharedInstances,
} from "../results/results.ts";
import { type Comparison, compareContenders } from "./comparison.ts";
import { type Disagreement, disagreementOf } from "./conflict.ts";
import { confirmContenders, searchContenders } from "./contenders.ts";
import { withControl } from "./control.ts";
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
  /** The results that the tests rest on, which in a confirmation may be only some of its instances. */
  tested: Ranked[];
  basis: Basis;
  /** Best first, and ranked on the results that were tested. */
  contenders: Ranked[];
  comparison: Comparison;
  disagreement: Disagreement | null;
  /** The part of the confirmation in which every trial failed. The tests then rest on what is left. */
  failedConfirmation: "all" | "held-out" | null;
}

export interface StandingSetting {
  scale: Scale;
  margin?: number | undefined;
  control?: string | undefined;
}

export const isConfirmed = ({ basis }: { basis: Basis }): boolean => basis === "fresh-seeds" || basis === "held-out";

export const testedStage = (standing: { basis: Basis }): Stage => (isConfirmed(standing) ? "confirm" : "search");

export const isHeldOut = ({ heldOut }: Instance): boolean => heldOut;

const hasOnlyFailures = (series: readonly Series[]): boolean => series.length > 0 && !series.some(hasSuccess);

/** `results` must hold a single budget. */
export function standingOf(results: Results, setting: StandingSetting): Standing {
  const { metric, sampled, unfinished } = results;
  const search = rank(results.search, metric, sampled);
  const confirm = rank(results.confirm, metric);
  const heldOut = restrictTo(results.confirm, isHeldOut);
  const failedConfirmation = hasOnlyFailures(results.confirm) ? "all" : hasOnlyFailures(heldOut) ? "held-out" : null;
  const usable = failedConfirmation
    ? restrictTo(results.confirm, (one) => failedConfirmation !== "all" && !one.heldOut)
    : results.confirm;
  const hasHeldOut = !failedConfirmation && heldOut.length === confirm.length && sharedInstances(heldOut).length > 0;
  const hasConfirmation = sharedInstances(usable).length > 0;

  const tested = hasConfirmation ? rank(hasHeldOut ? heldOut : usable, metric) : search;
  // A solver that was stopped for failing every time would shrink what the others are compared on.
  const isStopped = ({ row }: Ranked): boolean => unfinished && row.failed === row.trials && row.rank > 1;
  const series: Series[] = tested.filter((ranked) => !isStopped(ranked)).map((ranked) => ranked.series);
  const picked = hasConfirmation
    ? confirmContenders(series, results.search, hasHeldOut)
    : searchContenders(series, sampled);
  const contenders = withControl(picked, series, setting.control);
  const chosen = new Set(contenders.map((contender) => contender.series));
  const ranked = tested.filter((one) => chosen.has(one.series));
  const searchBasis = contenders.some(({ pool }) => pool) ? "shortlist" : "all";
  return {
    search,
    confirm,
    tested,
    basis: hasHeldOut ? "held-out" : hasConfirmation ? "fresh-seeds" : searchBasis,
    contenders: ranked,
    disagreement: disagreementOf(ranked, search, metric),
    failedConfirmation,
    comparison: compareContenders(contenders, { ...setting, metric, shareSeeds: unfinished || sampled }),
  };
}

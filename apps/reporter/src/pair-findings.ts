import { type Params, paramsToJson } from "@sweeplab/core";
import { analyse } from "./findings/analysis.ts";
import type { Pair } from "./findings/comparison.ts";
import { pairOf } from "./findings/groups.ts";
import { readResults, type StoredSweep } from "./results/from-store.ts";
import type { Series } from "./results/results.ts";

/** Whether one configuration beats another, and the counts behind that, from the first one's side. */
export interface PairVerdict extends Pick<Pair, "unit" | "wins" | "ties" | "losses" | "adjustedP"> {
  isBetter: boolean;
}

/**
 * What the report says of two configurations of a grid with one entry and one budget. Where it has too many to test
 * them all, these two are tested alone. Null if they have no trials to compare.
 */
export function pairVerdict(sweep: StoredSweep, first: Params, second: Params): PairVerdict | null {
  const results = sweep.store.read(() => readResults(sweep, {}));
  const two = [first, second].flatMap((params) =>
    results.search.filter(({ configuration }) => paramsToJson(configuration.params) === paramsToJson(params)),
  );
  if (two.length < 2) return null;
  const [own, other] = two.map(({ configuration }) => configuration.name) as [string, string];
  const testedAmong = (search: Series[]): Pair | undefined =>
    pairOf(analyse({ ...results, search }).budgets[0]!.standing.comparison, own, other);
  const pair = testedAmong(results.search) ?? testedAmong(two);
  if (!pair) return null;
  const { a, better, unit, wins, ties, losses, adjustedP } = pair;
  const counts = a === own ? { wins, ties, losses } : { wins: losses, ties, losses: wins };
  return { isBetter: better === own, unit, ...counts, adjustedP };
}

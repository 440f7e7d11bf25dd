// Ranks say who wins more often, and means who costs less in all. Where they differ, only the user can say which counts.
import { areTied, square } from "@sweeplab/stats";
import { type Instance, isFailure, type Metric, type Series, signOf } from "../results/results.ts";
import type { PairTest } from "./pair.ts";
import { meanRanks, type Ranked } from "./ranking.ts";
import { averageCost, scoreOf } from "./score.ts";

/** The averages of a pair whose test was significant, but points another way than they do. */
export interface Conflict {
  a: number;
  b: number;
}

export interface Claimant {
  name: string;
  solver: string;
  /** The mean gap where the ranking uses it, else the metric's mean. */
  mean: number;
  meanRank: number;
}

/** Two configurations, of which one has the better mean and the other the better mean rank. */
export interface Disagreement {
  byMean: Claimant;
  byRank: Claimant;
  /** Whether these are the search's figures, although the tests rest on a confirmation. */
  inSearch: boolean;
}

/** Two series' averages as costs, on `instances`. Undefined unless they failed equally often there, since that decides first. */
function averagesOf(pair: readonly Series[], instances: readonly Instance[], metric: Metric): number[] | undefined {
  const cells = pair.map(({ costs }) => instances.map((instance) => [instance, costs.get(instance)!] as const));
  const [first, second] = cells.map((own) => own.reduce((sum, [, cell]) => sum + cell.filter(isFailure).length, 0));
  const averages = cells.map((own) => averageCost(own, metric));
  return first === second && averages.every(Number.isFinite) ? averages : undefined;
}

const isBelow = (a: number, b: number): boolean => a < b && !areTied(a, b);

/** For a significant test: the pair's averages, if they, its typical effect or its count of wins favour the other side. */
export function conflictOf(
  pair: readonly [Series, Series],
  { test, lean, wins, losses }: PairTest,
  effect: number | undefined,
  instances: readonly Instance[],
  metric: Metric,
): Conflict | null {
  const averages = averagesOf(pair, instances, metric);
  if (!averages) return null;
  const [a, b] = averages as [number, number];
  const leans = [
    metric.aggregate !== "rank" && !areTied(a, b) && b - a,
    !metric.aggregate && test === "signed-rank" && wins - losses,
    effect && -effect,
  ];
  const isOpposed = leans.some((other) => other && other * lean < 0);
  return isOpposed ? { a: signOf(metric) * a + 0, b: signOf(metric) * b + 0 } : null;
}

/** Null unless the first of `contenders` is best by only one of mean and rank, and no `aggregate` says which counts. */
export function disagreementOf(
  contenders: readonly Ranked[],
  search: readonly Ranked[],
  metric: Metric,
): Disagreement | null {
  const [leader] = contenders;
  if (!leader || metric.aggregate) return null;
  if (scoreOf(metric) === "mean gap") return betterByRank(contenders, metric);
  const found = betterByMean(leader, contenders, metric, () => 0);
  if (found) return found;
  // Those with the best means may not have been picked for the tests at all.
  const tested = new Set(contenders.map(({ series }) => series.configuration));
  const searched = search.find(({ series }) => series.configuration === leader.series.configuration);
  const others = search.filter(({ series }) => !tested.has(series.configuration));
  // The best of n looks up to √(2 ln n) standard errors better by the luck of its seeds. One more gives a margin.
  const errors = Math.sqrt(2 * Math.log(search.length)) + 1;
  const luck = ({ row }: Ranked): number => {
    const sd = Math.max(row.sd ?? 0, leader.row.sd ?? 0);
    return errors * Math.sqrt(square(sd) / row.trials + square(sd) / searched!.row.trials);
  };
  const passedOver = searched && betterByMean(searched, others, metric, luck);
  return passedOver ? { ...passedOver, inSearch: searched !== leader } : null;
}

const claimant = ({ row }: Ranked, cost: number, meanRank: number, metric: Metric): Claimant => ({
  name: row.name,
  solver: row.solver,
  mean: signOf(metric) * cost + 0,
  meanRank,
});

/** The rivals that ran all the leader's instances and failed as often there, each with the two averages. */
function* comparable(leader: Ranked, rivals: readonly Ranked[], metric: Metric) {
  const instances = [...leader.series.costs.keys()];
  for (const rival of rivals) {
    if (rival === leader || !instances.every((instance) => rival.series.costs.has(instance))) continue;
    const averages = averagesOf([leader.series, rival.series], instances, metric);
    if (averages) yield { rival, own: averages[0]!, theirs: averages[1]! };
  }
}

function betterByMean(
  leader: Ranked,
  rivals: readonly Ranked[],
  metric: Metric,
  luckOf: (rival: Ranked) => number,
): Disagreement | null {
  const isWorseByRank = ({ row }: Ranked): boolean => row.score! >= leader.row.score!;
  const mayBeBetter = ({ row }: Ranked): boolean =>
    row.mean === null ||
    leader.row.mean === null ||
    row.instances > leader.row.instances ||
    signOf(metric) * (row.mean - leader.row.mean) < 0;
  const [best] = [...comparable(leader, rivals.filter(isWorseByRank).filter(mayBeBetter), metric)]
    .filter(({ rival, own, theirs }) => isBelow(theirs + luckOf(rival), own))
    .sort((a, b) => a.theirs - b.theirs);
  if (!best) return null;
  const byMean = claimant(best.rival, best.theirs, best.rival.row.score!, metric);
  return { byMean, byRank: claimant(leader, best.own, leader.row.score!, metric), inSearch: false };
}

function betterByRank(contenders: readonly Ranked[], metric: Metric): Disagreement | null {
  const leader = contenders[0]!;
  const ranks = meanRanks(contenders.map(({ series }) => series));
  const rankOf = (one: Ranked): number => ranks[contenders.indexOf(one)]!;
  const [best] = [...comparable(leader, contenders, metric)]
    .filter(({ rival, own, theirs }) => isBelow(own, theirs) && isBelow(rankOf(rival), ranks[0]!))
    .sort((a, b) => rankOf(a.rival) - rankOf(b.rival));
  if (!best) return null;
  const byRank = claimant(best.rival, best.theirs, rankOf(best.rival), metric);
  return { byMean: claimant(leader, best.own, ranks[0]!, metric), byRank, inSearch: false };
}

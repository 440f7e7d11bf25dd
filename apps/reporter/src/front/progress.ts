import type { Costs } from "@sweeplab/core";
import { thinned } from "../figures/thinned.ts";
import { limitOf, MATERIAL_GAIN, MIN_CONFIGURATIONS, type SearchProgress } from "../findings/trajectory.ts";
import { type Results, trialCount } from "../results/results.ts";
import { frontAmong, type Placed, volumeOf } from "./points.ts";

/** How one solver's front grew in a sampled search. Values are hypervolumes, up to the report's reference point. */
export interface FrontProgress extends SearchProgress {
  solver: string;
}

export interface FrontTrajectory {
  progress: FrontProgress;
  /** The front at some of the trials with which it grew. */
  steps: { trial: number; volume: number; front: Placed[] }[];
}

/** How many times the hypervolume is worked out. With more than three objectives, each takes far longer. */
const CHECKS = { few: 60, many: 9 };

const positionOf = ({ configuration }: Placed): number => configuration.position ?? 0;

/** `placed` are one solver's configurations: two or more. */
export function frontTrajectory(placed: readonly Placed[], reference: Costs, results: Results): FrontTrajectory {
  const { search, unfinished } = results;
  const ordered = placed.toSorted((a, b) => positionOf(a) - positionOf(b));
  const { solver } = ordered[0]!.configuration;
  const lastThird = Math.floor((2 * ordered.length) / 3);
  const counts = thinned([...ordered.keys()].slice(1), reference.length > 3 ? CHECKS.many : CHECKS.few);
  const steps: FrontTrajectory["steps"] = [];
  let [front, seen]: [Placed[], number] = [[], 0];
  for (const count of [...new Set([1, ...counts, lastThird, ordered.length])].sort((a, b) => a - b)) {
    front = frontAmong([...front, ...ordered.slice(seen, count)]);
    seen = count;
    const { volume } = volumeOf(front, reference);
    if (volume > (steps.at(-1)?.volume ?? -1)) steps.push({ trial: Math.max(...front.map(positionOf)), volume, front });
  }
  const since = positionOf(ordered[lastThird]!);
  const [before, after] = [(steps.findLast(({ trial }) => trial < since) ?? steps[0]!).volume, steps.at(-1)!.volume];
  const isUnclear = ordered.length < MIN_CONFIGURATIONS || after === 0;
  const trend = isUnclear ? "unclear" : after - before > MATERIAL_GAIN.ofGain * after ? "improving" : "levelled off";
  const trials = search
    .filter(({ configuration }) => configuration.solver === solver)
    .reduce((total, one) => total + trialCount(one), 0);
  return {
    progress: {
      solver,
      measure: "hypervolume",
      trials,
      limitedBy: limitOf(results),
      since,
      before,
      after,
      trend,
      among: null,
      ...(unfinished && { unfinished }),
    },
    steps,
  };
}

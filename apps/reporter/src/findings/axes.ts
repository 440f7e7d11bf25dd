import type { Params } from "@sweeplab/core";
import { sum } from "@sweeplab/stats";
import { factorOf } from "./factors.ts";

/** A parameter as a model sees it. Its levels run from 0 to below `levels`, which itself stands for inactive. */
export interface Axis {
  name: string;
  levels: number;
  ordered: boolean;
  /** The levels that some value has, in order. */
  used: number[];
  levelOf(params: Params): number;
}

const LEVELS = 96;

/** A number's level is its quantile in `population`. That suits any range: linear, logarithmic, or a list. */
export function axisOf(name: string, population: readonly Params[]): Axis {
  const { labels, inactive, ordered, ...factor } = factorOf(name, population, [], LEVELS);
  const counts = new Array<number>(inactive < 0 ? labels.length : inactive).fill(0);
  for (const level of factor.levels) if (level !== inactive) counts[level]!++;
  const total = sum(counts);
  const places = counts.map((count, level) =>
    ordered ? Math.floor((LEVELS * (sum(counts.slice(0, level)) + count / 2)) / total) : level,
  );
  const levels = ordered ? LEVELS : counts.length;
  return {
    name,
    levels,
    ordered,
    used: [...new Set(places)],
    levelOf: (params) => places[factor.levelOf(params)] ?? levels,
  };
}

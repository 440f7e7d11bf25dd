import type { Dimension } from "@sweeplab/core";
import type { Candidate } from "../candidates.ts";
import type { Trial } from "../history.ts";
import { Kernel } from "../model/kernel.ts";
import { type Sample, Surrogate } from "../model/surrogate.ts";

/** What the told trials say about the configurations that ran lately. */
export interface Standings {
  /** Best first. */
  order: Candidate[];
  /** The points of the best fifth. */
  leaders: Float64Array[];
  /** Those that failed on a block where another did not. They come last. */
  failed: Set<Candidate>;
  surrogate: Surrogate;
  /** How many trials it rests on. */
  trials: number;
}

/** Fitting takes time and memory in the square of this. */
export const MAX_RATED = 1000;
/** Single trials are too noisy to show fine detail. */
const DETAIL = 3;
/**
 * Well below a real solver's noise. That lets lucky configurations lead for a while, which keeps the search exploring.
 */
const EXPLORING_NOISE = 0.025;
const LEADING_SHARE = 0.2;
const MIN_LEADERS = 4;
/** Fewer leaders than this say little about the shape of the good region. */
const MIN_SHAPING_LEADERS = 20;

export function rate(
  dimensions: readonly Dimension[],
  told: readonly Trial[],
  isFinalBlock: (block: number) => boolean,
  previous: Standings | undefined,
  noise: number = EXPLORING_NOISE,
): Standings {
  const indexes = new Map<Candidate, number>();
  const blocks = new Map<number, Sample[]>();
  let trials = 0;
  for (; trials < told.length; trials++) {
    const { candidate, block } = told[told.length - 1 - trials]!;
    if (!indexes.has(candidate)) {
      if (indexes.size === MAX_RATED) break;
      indexes.set(candidate, indexes.size);
    }
    if (!blocks.has(block)) blocks.set(block, []);
    blocks
      .get(block)!
      .push({ point: indexes.get(candidate)!, cost: candidate.costs.get(block)!, inFinal: isFinalBlock(block) });
  }
  const candidates = [...indexes.keys()];
  const points = candidates.map(({ point }) => point);
  const shape = previous && previous.leaders.length >= MIN_SHAPING_LEADERS ? previous.leaders : points;
  const surrogate = new Surrogate(new Kernel(dimensions, points, shape, DETAIL), points, [...blocks.values()], noise);

  const failed = new Set(avoidableFailures(blocks.values()).map(({ point }) => candidates[point]!));
  const { ratings } = surrogate;
  const order = [...candidates.keys()]
    .sort(
      (a, b) => Number(failed.has(candidates[a]!)) - Number(failed.has(candidates[b]!)) || ratings[a]! - ratings[b]!,
    )
    .map((index) => candidates[index]!);
  const leading = order.slice(0, Math.max(MIN_LEADERS, Math.round(LEADING_SHARE * order.length)));
  return { order, leaders: leading.map(({ point }) => point), failed, surrogate, trials };
}

function avoidableFailures(blocks: Iterable<readonly Sample[]>): Sample[] {
  const solvable = [...blocks].filter((block) => block.some(({ cost }) => cost !== Infinity));
  return solvable.flat().filter(({ cost }) => cost === Infinity);
}

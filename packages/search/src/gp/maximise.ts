import { clamp, type Dimension, gapAt, levelCount, positionOf, type Random, valueAt } from "@sweeplab/core";
import type { Candidate, Candidates } from "../candidates.ts";
import { anyChoice, categoriesOf } from "../model/axes.ts";

/** What to maximise over a space. */
export interface Acquisition {
  /** The point is NaN where it is inactive. */
  score(point: Float64Array): number;
  /** The points of the best configurations so far, the best first. */
  leaders: readonly Float64Array[];
}

interface Scored {
  point: Float64Array;
  score: number;
}

const LEADERS = 5;
const DRAWS = { anywhere: 40, nearLeaders: 80 };
/** The best draws climb for some steps, and ever fewer of them go on. */
const ROUNDS = [
  { climbers: 4, steps: 30 },
  { climbers: 1, steps: 130 },
];
/** A move's standard deviation is drawn from this range, evenly in its logarithm. */
const REACH = { min: 0.01, max: 0.6 };
/** Of a move to either end of a range, where a score often peaks and short moves would take long to arrive. */
const END_CHANCE = 0.12;
/** A range with more values than this is scored as if it were continuous. */
const MAX_SNAPPED = 200;

/** The points of the few candidates with the lowest `predicted` values, the best first. */
export const leadersOf = (candidates: readonly Candidate[], predicted: readonly number[]): Float64Array[] =>
  [...predicted.keys()]
    .sort((a, b) => predicted[a]! - predicted[b]!)
    .slice(0, LEADERS)
    .map((row) => candidates[row]!.point);

/** Takes the allowed and untried configuration with the highest score that it finds. Undefined if it finds none. */
export function takeHighest(candidates: Candidates, acquisition: Acquisition, random: Random): Candidate | undefined {
  const { dimensions } = candidates.space;
  const { leaders } = acquisition;
  const varied = [...dimensions.keys()].filter((axis) => levelCount(dimensions[axis]!) > 1);
  const seen: Scored[] = [];
  const visit = (point: Float64Array): Scored => {
    seen.push({ point, score: acquisition.score(candidates.masked(point)) });
    return seen.at(-1)!;
  };
  const anyPosition = (axis: number): number => snapped(dimensions[axis]!, random.float());
  const moved = (from: Float64Array, count: number): Float64Array => {
    const point = from.slice();
    const reach = REACH.min * Math.exp(random.float() * Math.log(REACH.max / REACH.min));
    for (let change = 0; change < count; change++) {
      const axis = varied[random.below(varied.length)]!;
      point[axis] = step(dimensions[axis]!, point[axis]!, reach, random);
    }
    return point;
  };

  for (let draw = 0; draw < DRAWS.anywhere; draw++) visit(Float64Array.from(dimensions.keys(), anyPosition));
  for (let draw = 0; draw < DRAWS.nearLeaders && leaders.length > 0; draw++) {
    const leader = leaders[Math.min(random.below(leaders.length), random.below(leaders.length))]!;
    const filled = leader.map((position, axis) => (Number.isNaN(position) ? anyPosition(axis) : position));
    visit(moved(filled, 1 + random.below(varied.length)));
  }
  let climbing = [...seen];
  for (const { climbers, steps } of ROUNDS) {
    climbing = highestFirst(climbing)
      .slice(0, climbers)
      .map((best) => {
        for (let count = 0; count < steps; count++) {
          const next = visit(moved(best.point, 1 + random.below(2)));
          if (next.score > best.score) best = next;
        }
        return best;
      });
  }
  for (const { point } of highestFirst(seen)) {
    const candidate = candidates.takeAt(point);
    if (candidate) return candidate;
  }
  return undefined;
}

const highestFirst = (scored: Scored[]): Scored[] => scored.sort((a, b) => b.score - a.score || 0);

function step(dimension: Dimension, position: number, reach: number, random: Random): number {
  const categories = categoriesOf(dimension);
  if (categories > 0) return anyChoice(categories, random);
  if (random.float() < END_CHANCE) return snapped(dimension, random.below(2));
  return snapped(dimension, clamp(position + Math.max(reach, gapAt(dimension, position)) * random.normal(), 0, 1));
}

/** The position of the value that would run. */
function snapped(dimension: Dimension, position: number): number {
  if (dimension.type === "dependent" || levelCount(dimension) > MAX_SNAPPED) return position;
  return positionOf(dimension, valueAt(dimension, position));
}

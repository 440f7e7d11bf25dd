import type { Random } from "@sweeplab/core";
import { promisingFirst } from "./best-first.ts";
import type { Candidate } from "./candidates.ts";
import { choicePositions, positionsAlong } from "./model/axes.ts";
import type { SearchContext } from "./search.ts";

/** Of a range. The smallest usual opening sample leaves up to a ninth untried at either end. */
const MIN_GAP = 0.12;
const PROBES_PER_GAP = 8;

/** Positions along one axis that no configuration has tried. */
interface Gap {
  axis: number;
  from: number;
  to: number;
}

/**
 * Up to `count` configurations in what the search has not tried: a widened range, or an added choice. Three in four
 * keep the other values of the best so far, since with random ones they would lose whatever the gap holds.
 */
export function* probeUnexplored(context: SearchContext, count: number, random: Random): Generator<Candidate, void> {
  const { started, told } = context.history;
  const gaps = random.shuffle(gapsOf(context));
  const best = promisingFirst(started, told)[0]!.point;
  for (let probe = 0; probe < Math.min(count, PROBES_PER_GAP * gaps.length); probe++) {
    const { axis, from, to } = gaps[probe % gaps.length]!;
    const isRandom = Math.floor(probe / gaps.length) % 4 === 3;
    const point = best.map((position) => (isRandom || Number.isNaN(position) ? random.float() : position));
    const candidate = context.candidates.takeAt(point.with(axis, random.between(from, to)));
    if (candidate) yield candidate;
  }
}

function gapsOf({ scope, history }: SearchContext): Gap[] {
  const points = history.started.map(({ point }) => point);
  return scope.space.dimensions.flatMap((dimension, axis) => {
    const tried = positionsAlong(points, axis);
    if (dimension.type === "choice") {
      const untried = choicePositions(dimension.choices.length).filter((position) => !tried.includes(position));
      return untried.map((position) => ({ axis, from: position, to: position }));
    }
    const below = { axis, from: 0, to: tried.reduce((a, b) => Math.min(a, b), 1) };
    const above = { axis, from: tried.reduce((a, b) => Math.max(a, b), 0), to: 1 };
    return [below, above].filter(({ from, to }) => to - from > MIN_GAP);
  });
}

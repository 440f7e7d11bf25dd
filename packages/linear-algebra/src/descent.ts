import { dot } from "./dot.ts";

/** A smooth function's value at one place. Its gradient costs more, and is asked for only if the place is kept. */
export interface Evaluation {
  value: number;
  gradient(): Float64Array;
}

export interface Descent {
  evaluate(at: Float64Array): Evaluation;
  maxEvaluations: number;
  /** It ends after a step that gains less than this. */
  tolerance: number;
}

/** A step, and what it did to the gradient. */
interface Move {
  step: Float64Array;
  change: Float64Array;
}

/** No coordinate moves further in one step. */
const MAX_STEP = 1;
/** The share of the gain that the gradient promises which a step has to deliver (Armijo's rule). */
const MIN_GAIN = 0.0001;

const plus = (a: Float64Array, factor: number, b: Float64Array): Float64Array =>
  a.map((value, index) => value + factor * b[index]!);

/** Moves from `start` towards a local minimum by BFGS, in the two-loop form of Nocedal (1980). */
export function descend({ evaluate, maxEvaluations, tolerance }: Descent, start: Float64Array): Float64Array {
  const moves: Move[] = [];
  let at = start;
  let here = evaluate(at);
  let gradient = here.gradient();
  let uphill = gradient;
  let length = longestAllowed(uphill);
  for (let evaluations = 1; evaluations < maxEvaluations; evaluations++) {
    const next = plus(at, -length, uphill);
    const there = evaluate(next);
    const gain = here.value - there.value;
    if (!(gain >= MIN_GAIN * length * dot(gradient, uphill))) {
      length /= 3;
      continue;
    }
    if (gain < tolerance || evaluations === maxEvaluations - 1) return next;
    const nextGradient = there.gradient();
    const move = { step: plus(next, -1, at), change: plus(nextGradient, -1, gradient) };
    if (dot(move.step, move.change) > 0) moves.push(move);
    [at, here, gradient] = [next, there, nextGradient];
    uphill = overCurvature(gradient, moves);
    length = longestAllowed(uphill);
  }
  return at;
}

const longestAllowed = (direction: Float64Array): number =>
  MAX_STEP / direction.reduce((largest, value) => Math.max(largest, Math.abs(value)), MAX_STEP);

/** The gradient times the inverse of the curvature that the moves have shown. */
function overCurvature(gradient: Float64Array, moves: readonly Move[]): Float64Array {
  const last = moves.at(-1);
  if (!last) return gradient;
  let result = gradient;
  const shares: number[] = [];
  for (const { step, change } of moves.toReversed()) {
    shares.push(dot(step, result) / dot(step, change));
    result = plus(result, -shares.at(-1)!, change);
  }
  const scale = dot(last.step, last.change) / dot(last.change, last.change);
  result = result.map((value) => scale * value);
  for (const { step, change } of moves) {
    result = plus(result, shares.pop()! - dot(change, result) / dot(step, change), step);
  }
  return result;
}

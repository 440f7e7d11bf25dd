// The expected gain in hypervolume (Emmerich 2005). With a model of its own for each objective, it is a sum over boxes
// of products over objectives. Each factor is the length of the box's side that the new point is expected to dominate.
import { logExpectedImprovement } from "../gp/improvement.ts";
import type { Prediction } from "../gp/posterior.ts";
import type { Box } from "./boxes.ts";

/** How one objective's costs relate to the values that its model predicts. */
export interface Scale {
  /** An increasing function. It is taken to be straight between the ends of boxes, and between the `bends`. */
  warp(cost: number): number;
  bends: readonly number[];
  /** Below the lowest of those, the cost that one unit of value stands for. */
  lowSlope: number;
}

/** One objective's axis, cut wherever a box ends. */
class Axis {
  readonly cuts: number[];
  /** For the last prediction: the expected dominated length below each cut, after a 0 for minus infinity. */
  readonly lengths: Float64Array;
  private readonly values: number[];
  private readonly slopes: number[];

  constructor({ warp, bends, lowSlope }: Scale, ends: readonly number[]) {
    this.cuts = [...new Set([...ends, ...bends])].filter(Number.isFinite).sort((a, b) => a - b);
    const values = this.cuts.map(warp);
    this.slopes = this.cuts.map((cut, at) =>
      at === 0
        ? lowSlope
        : values[at] === values[at - 1]
          ? 0
          : (cut - this.cuts[at - 1]!) / (values[at]! - values[at - 1]!),
    );
    this.values = values;
    this.lengths = new Float64Array(values.length + 1);
  }

  /** On the model's scale, the expected dominated length below a value is the expected improvement on it. */
  expect(prediction: Prediction): void {
    let below = 0;
    for (let at = 0; at < this.values.length; at++) {
      const improvement = Math.exp(logExpectedImprovement(prediction, this.values[at]!));
      this.lengths[at + 1] = this.lengths[at]! + this.slopes[at]! * (improvement - below);
      below = improvement;
    }
  }
}

/**
 * Gives the expected volume, in the objectives' own units, that a point with these predictions dominates in `boxes`.
 */
export function expectedGain(boxes: readonly Box[], scales: readonly Scale[]): (predictions: Prediction[]) => number {
  const axes = scales.map((scale, objective) => {
    const ends = boxes.flatMap(({ low, high }) => [low[objective]!, high[objective]!]);
    return new Axis(scale, ends);
  });
  const placesOf = (side: keyof Box): Int32Array =>
    Int32Array.from(boxes.flatMap((box) => axes.map(({ cuts }, objective) => cuts.indexOf(box[side][objective]!) + 1)));
  const [lows, highs] = [placesOf("low"), placesOf("high")];
  return (predictions) => {
    for (const [objective, axis] of axes.entries()) axis.expect(predictions[objective]!);
    let gain = 0;
    for (let at = 0; at < lows.length; ) {
      let volume = 1;
      for (const { lengths } of axes) volume *= lengths[highs[at]!]! - lengths[lows[at++]!]!;
      gain += volume;
    }
    return gain;
  };
}

import { AnovaKernel, type ModelFactor, type Point } from "./anova-kernel.ts";
import { type BlockLine, fitBlockLines } from "./block-lines.ts";
import { mean, median, square, standardDeviation } from "./descriptive.ts";
import { type Covariance, GaussianProcess, type Observation } from "./gaussian-process.ts";

/** The variances are learnt on a few observations, where steps are cheap, and then refined on more. */
const FIRST_STAGE = { size: 120, steps: 10 };
const LATER_STAGES = [
  { size: 120, steps: 4 },
  { size: 160, steps: 3 },
  { size: 320, steps: 1 },
  { size: 320, steps: 1 },
];
const MAX_LINE_POINTS = 120;

/** A value is `lines[block].offset + lines[block].slope × process.predict(point)`, plus noise. */
export interface BlockedModel {
  process: GaussianProcess;
  lines: BlockLine[];
  /** R² on observations that were left out in turn, with the blocks' differences taken out. */
  heldOutFit: number;
  /** The variance of one observation about the trend, in the process's units. */
  scatter: number;
  /** In those units, by how much the observation nearest to `point` is missed when it is left out. */
  missNear(point: Point): number;
}

/**
 * Fits one function of the factors to blocks that differ in level and in scale. Blocks need share no point, since
 * similar points link them. Give the observations in a random order, and at least one of each block up to the last.
 * A `rough` fit rests on fewer of them.
 */
export function fitBlockedModel(
  factors: readonly ModelFactor[],
  observed: readonly Observation[],
  rough = false,
): BlockedModel {
  const stages = rough ? LATER_STAGES.slice(0, 1) : LATER_STAGES;
  const observations = spreadFirst(observed, factors, stages.at(-1)!.size);
  const blocks: number[][] = [];
  for (const [row, { block }] of observations.entries()) {
    blocks[block] ??= [];
    blocks[block].push(row);
  }
  const offsets = blocks.map((rows) => median(rows.map((row) => observations[row]!.value)));

  function refine(earlier: BlockLine[], covariance: Covariance, { size, steps }: typeof FIRST_STAGE): BlockedModel {
    const rows = [...observations.keys()].filter((row) => earlier[observations[row]!.block]!.responds).slice(0, size);
    const scaledBy = (lines: BlockLine[]): Observation[] =>
      rows.map((row) => {
        const { offset, slope } = lines[observations[row]!.block]!;
        return { ...observations[row]!, value: (observations[row]!.value - offset) / slope };
      });
    const fitted = scaledBy(earlier);
    for (let step = 0; step < steps; step++) new GaussianProcess(fitted, covariance).learn();
    const process = new GaussianProcess(fitted, covariance);
    const heldOut = new Map(rows.map((row, index) => [row, process.predictHeldOut(index)]));
    const pairOf = (row: number): { x: number; y: number } => ({
      x: heldOut.get(row) ?? process.predict(observations[row]!.point),
      y: observations[row]!.value,
    });
    const lines = fitBlockLines(
      blocks.map((own) => own.slice(0, MAX_LINE_POINTS).map(pairOf)),
      earlier,
    );
    const values = scaledBy(lines).map(({ value }) => value);
    const misses = rows.map((row, index) => values[index]! - heldOut.get(row)!);
    const variance = square(standardDeviation(values));
    return {
      process,
      lines,
      heldOutFit: variance > 0 ? 1 - mean(misses.map(square)) / variance : 0,
      scatter: covariance.nugget + covariance.noise * mean(fitted.map(({ count }) => 1 / count)),
      missNear(point) {
        const distances = fitted.map((one) => distance(factors, point, one.point));
        return misses[distances.indexOf(Math.min(...distances))]!;
      },
    };
  }

  function start(scales: readonly number[]): { model: BlockedModel; covariance: Covariance } {
    const first = observations.slice(0, FIRST_STAGE.size);
    const spread = standardDeviation(first.map(({ block, value }) => (value - offsets[block]!) / scales[block]!)) || 1;
    const lines = offsets.map((offset, block) => ({ offset, slope: spread * scales[block]!, responds: true }));
    const covariance = { kernel: new AnovaKernel(factors), nugget: 0.05, noise: 0.05 };
    return { model: refine(lines, covariance, FIRST_STAGE), covariance };
  }

  // Blocks of very unlike levels may add to the values or multiply them, and the wrong guess is slow to mend.
  const sizes = offsets.map(Math.abs);
  const mayMultiply = Math.min(...sizes) > 0 && Math.max(...sizes) > 2 * Math.min(...sizes);
  const starts = [start(sizes.map(() => 1)), ...(mayMultiply ? [start(sizes)] : [])];
  let { model, covariance } = starts.reduce((a, b) => (b.model.heldOutFit > a.model.heldOutFit ? b : a));
  for (const stage of stages) model = refine(model.lines, covariance, stage);
  return model;
}

/** Squared, with each range counting as 1, and another choice as half a range. */
function distance(factors: readonly ModelFactor[], a: Point, b: Point): number {
  let total = 0;
  for (let factor = 0; factor < factors.length; factor++) {
    const { levels, ordered } = factors[factor]!;
    const gap = Math.abs(a[factor]! - b[factor]!) / levels;
    total += ordered ? gap * gap : gap && 0.25;
  }
  return total;
}

/**
 * Reorders observations so that the first `size` cover the space, although a search crowds them near its best.
 * Two in three are the farthest from those before, and the third keeps the crowd in view. Values play no part.
 */
function spreadFirst(
  observations: readonly Observation[],
  factors: readonly ModelFactor[],
  size: number,
): Observation[] {
  const nearest = new Float64Array(observations.length).fill(Infinity);
  const chosen: Observation[] = [];
  while (chosen.length < Math.min(size, observations.length)) {
    let next = nearest.findIndex((gap) => gap >= 0);
    if (chosen.length % 3 !== 0)
      for (let row = next; row < nearest.length; row++) if (nearest[row]! > nearest[next]!) next = row;
    const { point } = observations[next]!;
    chosen.push(observations[next]!);
    nearest[next] = -1;
    for (let row = 0; row < nearest.length; row++)
      nearest[row] = Math.min(nearest[row]!, distance(factors, point, observations[row]!.point));
  }
  return [...chosen, ...observations.filter((_, row) => nearest[row]! >= 0)];
}

import { conjugateGradients } from "@sweeplab/linear-algebra";
import { midranks } from "@sweeplab/stats";
import type { Kernel } from "./kernel.ts";

/** A finished trial: an index into the surrogate's points, and its cost. */
export interface Sample {
  point: number;
  cost: number;
  /** Whether its block is one that only a race's final runs on. */
  inFinal?: boolean;
}

/** The variance of what is peculiar to a configuration, where that of the smooth trend is 1. */
const PECULIARITY = 0.0015;
/** Ranks span 2. Merely ranking last, a region that fails on some instances could still lead on average. */
const FAILURE_PENALTY = 6;
/** Contenders in a final are close, so the same step in rank means less among them than among all configurations. */
const FINAL_SCALE = 0.3;
const PRECISION = { maxSteps: 50, tolerance: 0.001 };

/**
 * Predicts how a configuration ranks against others on the same block, lower being better: the mean of a Gaussian
 * process. Each trial thus informs the rating of every similar configuration, which a paired test cannot do.
 */
export class Surrogate {
  /** Of each of the points. */
  readonly ratings: Float64Array;
  private readonly features: Float64Array[];
  private readonly weights: Float64Array;
  /** The features of the point last asked about; reused, since typed arrays are slow to allocate. */
  private readonly asked: Float64Array<ArrayBuffer>;

  /** `blocks` holds the samples of each block. `noise` is the variance of one's rank, relative to the trend's. */
  constructor(
    private readonly kernel: Kernel,
    points: readonly Float64Array[],
    blocks: readonly (readonly Sample[])[],
    noise: number,
  ) {
    this.features = points.map((point) => kernel.features(point));
    this.asked = new Float64Array(kernel.featureCount);
    const similarities = this.similarities();
    const owners = blocks.flat().map(({ point }) => point);
    const byPoint = (values: Float64Array): Float64Array => {
      const sums = new Float64Array(points.length);
      for (let index = 0; index < values.length; index++) sums[owners[index]!]! += values[index]!;
      return sums;
    };
    const times = (values: Float64Array): Float64Array => {
      const trend = multiply(similarities, byPoint(values));
      // Centring fits only differences within a block, so sharing a block with good configurations is no disadvantage.
      return centre(
        values.map((value, index) => trend[owners[index]!]! + noise * value),
        blocks,
      );
    };
    const scores = centre(Float64Array.from(blocks.flatMap(scoresOf)), blocks);
    this.weights = byPoint(conjugateGradients({ times, ...PRECISION }, scores));
    this.ratings = multiply(similarities, this.weights);
  }

  predict(point: Float64Array): number {
    const { kernel, features, weights } = this;
    const own = kernel.features(point, this.asked);
    let rating = 0;
    for (let index = 0; index < weights.length; index++)
      rating += weights[index]! * kernel.similarity(own, features[index]!);
    return rating;
  }

  /** Of every pair of points: the matrix below its diagonal, row by row. */
  private similarities(): Float64Array {
    const { kernel, features } = this;
    const triangle = new Float64Array((features.length * (features.length - 1)) / 2);
    let entry = 0;
    for (let row = 0; row < features.length; row++) {
      const own = features[row]!;
      for (let column = 0; column < row; column++) triangle[entry++] = kernel.similarity(own, features[column]!);
    }
    return triangle;
  }
}

/** Ranks, spread evenly over (-1, 1). */
function scoresOf(block: readonly Sample[]): number[] {
  const ranks = midranks(block.map(({ cost }) => cost)).map((rank) => (2 * rank - 1) / block.length - 1);
  return block.map(
    ({ cost, inFinal }, index) =>
      ranks[index]! * (inFinal ? FINAL_SCALE : 1) + (cost === Infinity ? FAILURE_PENALTY : 0),
  );
}

/** The points' covariance times `vector`. Most of a fit is spent here, so each entry is read once for both halves. */
function multiply(triangle: Float64Array, vector: Float64Array): Float64Array {
  const product = new Float64Array(vector.length);
  let entry = 0;
  for (let row = 0; row < vector.length; row++) {
    const own = vector[row]!;
    let sum = (1 + PECULIARITY) * own;
    for (let column = 0; column < row; column++) {
      const similarity = triangle[entry++]!;
      sum += similarity * vector[column]!;
      product[column]! += similarity * own;
    }
    product[row] = sum;
  }
  return product;
}

/** Subtracts each block's mean from its stretch of `values`, in place. */
function centre(values: Float64Array, blocks: readonly { length: number }[]): Float64Array {
  let start = 0;
  for (const { length } of blocks) {
    let sum = 0;
    for (let index = start; index < start + length; index++) sum += values[index]!;
    for (let index = start; index < start + length; index++) values[index]! -= sum / length;
    start += length;
  }
  return values;
}

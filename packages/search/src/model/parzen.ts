import { clamp, type Dimension, gapAt, type Random } from "@sweeplab/core";
import { anyChoice, categoriesOf } from "./axes.ts";

/** A kernel narrower than this share of the gap between two values would hardly ever cross it. */
const MIN_GAP_SHARE = 0.4;
/** The usual length of a stride, relative to the difference of two centres. */
const STRIDE = 0.6;
const NORMAL_PEAK = 1 / Math.sqrt(2 * Math.PI);
/** A kernel is cut off where it has fallen to e to this power of its peak. */
const MIN_EXPONENT = -40;

/**
 * A Parzen estimator: a density over the unit cube, made of one kernel around each of some points.
 * A kernel is normal along a scale, and uniform along a dimension that is inactive in its point.
 */
export class Parzen {
  // Copies, each of one kind: V8 changes the kind of a mapped array as it warms up, and would recompile every loop.
  private readonly centres: Float64Array[];
  private readonly widths: Float64Array;
  private readonly categories: Int32Array;
  /** Made when `logDensity` first needs them, since most estimators are only sampled. */
  private terms: Record<"inverseWidths" | "logWidths" | "logPeaks", Float64Array> | undefined;

  /** `widths` has, per dimension, the kernels' standard deviation, or the chance of redrawing an unordered choice. */
  constructor(
    private readonly dimensions: readonly Dimension[],
    centres: readonly Float64Array[],
    widths: readonly number[],
  ) {
    this.centres = [];
    for (let index = 0; index < centres.length; index++) this.centres.push(centres[index]!);
    this.widths = new Float64Array(widths);
    this.categories = new Int32Array(dimensions.map(categoriesOf));
  }

  /** A point with a position in every dimension. Earlier centres are likelier, falling linearly to the last. */
  sample(random: Random): Float64Array {
    const centre = this.centres[Math.min(random.below(this.centres.length), random.below(this.centres.length))]!;
    return centre.map((position, axis) => {
      const width = this.widths[axis]!;
      const categories = this.categories[axis]!;
      if (categories > 0)
        return Number.isNaN(position) || random.float() < width ? anyChoice(categories, random) : position;
      if (Number.isNaN(position)) return random.float();
      const reach = Math.max(width, MIN_GAP_SHARE * gapAt(this.dimensions[axis]!, position));
      return clamp(position + reach * random.normal(), 0, 1);
    });
  }

  /** Moves `point` along the difference of two centres. That follows their ridges, which round kernels cannot. */
  stride(point: Float64Array, random: Random, scale: number = STRIDE): Float64Array {
    const { centres, categories } = this;
    const [from, to] = [centres[random.below(centres.length)]!, centres[random.below(centres.length)]!];
    const length = scale * random.normal();
    return point.map((position, axis) =>
      categories[axis]! > 0 ? position : clamp(position + (length * (to[axis]! - from[axis]!) || 0), 0, 1),
    );
  }

  /**
   * The logarithm of the density at `point`, over the dimensions that are active in it, where uniform is 1.
   * With some hundreds of dimensions, the density itself would overflow.
   */
  logDensity(point: Float64Array): number {
    const { widths, categories } = this;
    this.terms ??= {
      inverseWidths: widths.map((width) => 1 / width),
      logWidths: widths.map(Math.log),
      logPeaks: widths.map((width, axis) =>
        Math.log(categories[axis]! > 0 ? width + (1 - width) * categories[axis]! : NORMAL_PEAK / width),
      ),
    };
    // One uniform kernel keeps the density above 0 far from every centre.
    const logs = [0];
    for (const centre of this.centres) {
      const exponent = this.exponentAt(point, centre);
      if (exponent > MIN_EXPONENT) logs.push(exponent + this.logFactorAt(point, centre));
    }
    const highest = Math.max(...logs);
    const total = logs.reduce((sum, log) => sum + Math.exp(log - highest), 0);
    return highest + Math.log(total / (this.centres.length + 1));
  }

  /** That of a kernel's normal part. It stops adding once it has passed `MIN_EXPONENT`. */
  private exponentAt(point: Float64Array, centre: Float64Array): number {
    const { categories } = this;
    const { inverseWidths } = this.terms!;
    let exponent = 0;
    for (let axis = 0; axis < point.length && exponent > MIN_EXPONENT; axis++) {
      const distance = (point[axis]! - centre[axis]!) * inverseWidths[axis]!;
      if (categories[axis] === 0 && !Number.isNaN(distance)) exponent -= 0.5 * distance * distance;
    }
    return exponent;
  }

  /** The rest of a kernel: its peak along each scale, and the chance of each choice. */
  private logFactorAt(point: Float64Array, centre: Float64Array): number {
    const { categories } = this;
    const { logPeaks, logWidths } = this.terms!;
    let log = 0;
    for (let axis = 0; axis < point.length; axis++) {
      const distance = point[axis]! - centre[axis]!;
      if (!Number.isNaN(distance)) log += categories[axis]! > 0 && distance !== 0 ? logWidths[axis]! : logPeaks[axis]!;
    }
    return log;
  }
}

import { clamp, type Dimension, gapAt, type Random } from "@sweeplab/core";
import { anyChoice, categoriesOf } from "./axes.ts";

/** A kernel narrower than this share of the gap between two values would hardly ever cross it. */
const MIN_GAP_SHARE = 0.4;
/** The usual length of a stride, relative to the difference of two centres. */
const STRIDE = 0.6;
const NORMAL_PEAK = 1 / Math.sqrt(2 * Math.PI);

/**
 * A Parzen estimator: a density over the unit cube, made of one kernel around each of some points.
 * A kernel is normal along a scale, and uniform along a dimension that is inactive in its point.
 */
export class Parzen {
  // Copies, each of one kind: V8 changes the kind of a mapped array as it warms up, and would recompile every loop.
  private readonly centres: Float64Array[];
  private readonly widths: Float64Array;
  private readonly categories: Int32Array;
  private readonly inverseWidths: Float64Array;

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
    this.inverseWidths = this.widths.map((width) => 1 / width);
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

  /** The density at `point`, over the dimensions that are active in it, where uniform is 1. */
  density(point: Float64Array): number {
    const { centres, widths, inverseWidths, categories } = this;
    let total = 0;
    for (const centre of centres) {
      let factor = 1;
      let exponent = 0;
      for (let axis = 0; axis < point.length; axis++) {
        const distance = point[axis]! - centre[axis]!;
        if (Number.isNaN(distance)) continue;
        if (categories[axis]! > 0) {
          const width = widths[axis]!;
          factor *= distance === 0 ? width + (1 - width) * categories[axis]! : width;
        } else {
          const inverse = inverseWidths[axis]!;
          factor *= inverse * NORMAL_PEAK;
          exponent -= 0.5 * distance * distance * inverse * inverse;
        }
      }
      if (exponent > -40) total += factor * Math.exp(exponent);
    }
    // One uniform kernel keeps the density above 0 far from every centre.
    return (total + 1) / (centres.length + 1);
  }
}

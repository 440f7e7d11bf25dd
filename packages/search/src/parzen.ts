import { clamp, type Dimension, gapAt, type Random } from "@sweeplab/core";
import { standardDeviation } from "@sweeplab/stats";

/** How many unordered choices a dimension has; 0 when its positions lie on a scale. */
export const categoriesOf = (dimension: Dimension): number =>
  dimension.type === "choice" && !dimension.ordered ? dimension.choices.length : 0;

/** The position of one of `categories` choices, exactly as a configuration with that choice has it. */
export const anyChoice = (categories: number, random: Random): number => (random.below(categories) + 0.5) / categories;

/** A kernel narrower than this share of the gap between two values would hardly ever cross it. */
const MIN_GAP_SHARE = 0.4;
const NORMAL_PEAK = 1 / Math.sqrt(2 * Math.PI);

/**
 * A Parzen estimator: a density over the unit cube, made of one kernel around each of some points.
 * A kernel is normal along a scale, and uniform along a dimension that is inactive in its point.
 */
export class Parzen {
  private readonly categories: number[];

  /** `widths` has, per dimension, the kernels' standard deviation, or the chance of redrawing an unordered choice. */
  constructor(
    private readonly dimensions: readonly Dimension[],
    private readonly centres: readonly Float64Array[],
    private readonly widths: readonly number[],
  ) {
    this.categories = dimensions.map(categoriesOf);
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

  /** The density at `point`, over the dimensions that are active in it, where uniform is 1. */
  density(point: Float64Array): number {
    const { centres, widths, categories } = this;
    let total = 0;
    for (const centre of centres) {
      let factor = 1;
      let exponent = 0;
      for (let axis = 0; axis < point.length; axis++) {
        const distance = point[axis]! - centre[axis]!;
        if (Number.isNaN(distance)) continue;
        const width = widths[axis]!;
        if (categories[axis]! > 0) {
          factor *= distance === 0 ? width + (1 - width) * categories[axis]! : width;
        } else {
          const inverse = 1 / width;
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

/** The positions of the points that are active along `axis`. */
export const positionsAlong = (points: readonly Float64Array[], axis: number): number[] =>
  points.map((point) => point[axis]!).filter((position) => !Number.isNaN(position));

/** Their standard deviation; that of a uniform draw when they are too few. */
export function spreadAlong(points: readonly Float64Array[], axis: number): number {
  const positions = positionsAlong(points, axis);
  return positions.length < 3 ? Math.sqrt(1 / 12) : standardDeviation(positions);
}

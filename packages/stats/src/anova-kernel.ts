import { mean, square } from "./descriptive.ts";

/** A factor whose levels, counted from 0, are about equally likely. The level `levels` means that it is inactive. */
export interface ModelFactor {
  levels: number;
  /** Whether neighbouring levels are alike. */
  ordered: boolean;
}

/** A level of each factor. */
export type Point = ArrayLike<number>;

/** How alike two levels are, by their distance as a share of the range: in a smooth curve, and in one with steps. */
const CURVES = [
  (distance: number) => Math.exp(-square(distance / 0.5)),
  (distance: number) => Math.exp(-distance / 0.3),
];
const CHOICES = [(distance: number) => Number(distance === 0)];

/** One way in which a factor may matter. `table` has a row and a column per level. */
interface Shape {
  table: Float64Array;
  variance: number;
}

/** Scales a variance by how much more of it the data show than were expected (MacKay 1992). */
export const revised = (variance: number, shown: number, expected: number, least: number): number =>
  Math.max(least, variance * (expected > 0 ? Math.min(2.5, Math.max(0.3, shown / expected)) : 1));

/**
 * The covariance of a function that is a sum of main effects and their interactions, each with mean zero
 * (Durrande, Ginsbourger, Roustant and Carraro 2013). The function's variance is taken to be about 1.
 */
export class AnovaKernel {
  private readonly shapes: Shape[][];
  private readonly widths: number[];
  /** Per factor, the weighted sum of its shapes. */
  private tables: Float64Array[] = [];
  /** An interaction's variance is the product of its factors', times this for each factor past the first. */
  private coupling = 1;

  constructor(factors: readonly ModelFactor[]) {
    this.widths = factors.map(({ levels }) => levels + 1);
    // Factors of one kind share their shapes' tables, which are large.
    const shared = new Map<string, Float64Array[]>();
    this.shapes = factors.map(({ levels, ordered }) => {
      const kind = `${levels} ${ordered}`;
      const tables = shared.get(kind) ?? (ordered ? CURVES : CHOICES).map((likeness) => centredTable(levels, likeness));
      shared.set(kind, tables);
      return tables.map((table, index) => ({ table, variance: (index === 0 ? 1 : 0.1) / factors.length }));
    });
    this.combine();
  }

  between(a: Point, b: Point): number {
    const { tables, widths, coupling } = this;
    let product = 1;
    for (let factor = 0; factor < tables.length; factor++)
      product *= 1 + coupling * tables[factor]![a[factor]! * widths[factor]! + b[factor]!]!;
    return (product - 1) / coupling;
  }

  /** One step towards the likeliest variances, given the points' inverse covariance and its product with their values. */
  learn(points: readonly Point[], inverse: readonly Float64Array[], weights: Float64Array): void {
    const { tables, widths, coupling, shapes } = this;
    const count = tables.length;
    // Per factor and pair of levels, so that each pair of points is visited once for all shapes.
    const shown = tables.map(({ length }) => new Float64Array(length));
    const expected = tables.map(({ length }) => new Float64Array(length));
    const before = new Float64Array(count + 1).fill(1);
    let [shownCoupling, expectedCoupling] = [0, 0];
    for (const [row, a] of points.entries()) {
      for (let column = 0; column <= row; column++) {
        const b = points[column]!;
        const twice = column === row ? 1 : 2;
        const seen = twice * weights[row]! * weights[column]!;
        const due = twice * inverse[row]![column]!;
        for (let factor = 0; factor < count; factor++)
          before[factor + 1] =
            before[factor]! * (1 + coupling * tables[factor]![a[factor]! * widths[factor]! + b[factor]!]!);
        let [after, slope] = [1, (1 - before[count]!) / coupling];
        for (let factor = count - 1; factor >= 0; factor--) {
          const cell = a[factor]! * widths[factor]! + b[factor]!;
          const others = before[factor]! * after;
          shown[factor]![cell]! += seen * others;
          expected[factor]![cell]! += due * others;
          slope += tables[factor]![cell]! * others;
          after *= 1 + coupling * tables[factor]![cell]!;
        }
        shownCoupling += seen * slope;
        expectedCoupling += due * slope;
      }
    }
    for (const [factor, own] of shapes.entries()) {
      for (const shape of own)
        shape.variance = revised(
          shape.variance,
          dot(shown[factor]!, shape.table),
          dot(expected[factor]!, shape.table),
          1e-6,
        );
    }
    // Half a step, since the factors' variances have just moved the interactions too.
    this.coupling = Math.sqrt(coupling * revised(coupling, shownCoupling, expectedCoupling, 1e-3));
    this.combine();
  }

  private combine(): void {
    this.tables = this.shapes.map((own) => {
      const sums = new Float64Array(own[0]!.table.length);
      for (const { table, variance } of own)
        for (let cell = 0; cell < sums.length; cell++) sums[cell]! += variance * table[cell]!;
      return sums;
    });
  }
}

export function dot(a: Float64Array, b: Float64Array): number {
  let total = 0;
  for (let index = 0; index < a.length; index++) total += a[index]! * b[index]!;
  return total;
}

/** The covariance of an effect whose mean over the levels is 0 and whose variance is 1. An inactive factor has none. */
function centredTable(levels: number, likeness: (distance: number) => number): Float64Array {
  const byGap = Array.from({ length: levels }, (_, gap) => likeness(gap / levels));
  const means = byGap.map((_, row) => mean(byGap.map((_, column) => byGap[Math.abs(row - column)]!)));
  const overall = mean(means);
  const table = new Float64Array(square(levels + 1));
  for (let row = 0; levels > 1 && row < levels; row++) {
    for (let column = 0; column < levels; column++) {
      const centred = byGap[Math.abs(row - column)]! - means[row]! - means[column]! + overall;
      table[row * (levels + 1) + column] = centred / (1 - overall);
    }
  }
  return table;
}

import { mean, square, sum } from "./descriptive.ts";

/** A share of the variance, due to one factor or to the interaction of two. */
export interface Effect {
  factors: number[];
  share: number;
}

/** The shares add up to 1. */
export interface Decomposition {
  effects: Effect[];
  /** Interactions of three or more factors. */
  higher: number;
  /** Points that suit some blocks better than others. With one value per cell, this includes the noise. */
  byBlock: number;
  /** Between the values of one cell. */
  noise: number;
}

export interface GridPoint {
  /** Each factor's level, counted from 0. */
  levels: readonly number[];
  /** The values observed in each block, as many as every other point has there. */
  blocks: readonly (readonly number[])[];
}

/** Exact analysis of variance for a balanced full grid. Differences between blocks are taken out first. */
export function decomposeVariance(points: readonly GridPoint[]): Decomposition {
  const cells = points.map(({ blocks }) => blocks.map(mean));
  const blockMeans = cells[0]!.map((_, block) => mean(cells.map((row) => row[block]!)));
  const centred = cells.map((row) => row.map((value, block) => value - blockMeans[block]!));
  const pointEffects = centred.map(mean);

  /** The variance of the mean effect given the levels of `factors`. */
  const explainedBy = (...factors: number[]): number => {
    const totals = new Map<string, number>();
    for (const [index, { levels }] of points.entries()) {
      const key = factors.map((factor) => levels[factor]).join();
      totals.set(key, (totals.get(key) ?? 0) + pointEffects[index]!);
    }
    return mean([...totals.values()].map((total) => square((total * totals.size) / points.length)));
  };
  const main = points[0]!.levels.map((_, factor) => explainedBy(factor));
  const parts = main.flatMap((variance, a) => [
    { factors: [a], variance },
    ...main.slice(0, a).map((other, b) => ({ factors: [b, a], variance: explainedBy(b, a) - variance - other })),
  ]);

  const betweenPoints = mean(pointEffects.map(square));
  const betweenCells = mean(centred.map((row) => mean(row.map(square))));
  const noise = mean(
    points.map(({ blocks }, point) =>
      mean(blocks.map((values, block) => mean(values.map((value) => square(value - cells[point]![block]!))))),
    ),
  );
  const shareOf = (variance: number): number => Math.max(0, variance / (betweenCells + noise)) || 0;
  return {
    effects: parts.map(({ factors, variance }) => ({ factors, share: shareOf(variance) })),
    higher: shareOf(betweenPoints - sum(parts.map(({ variance }) => variance))),
    byBlock: shareOf(betweenCells - betweenPoints),
    noise: shareOf(noise),
  };
}

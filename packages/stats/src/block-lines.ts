import { mean, median, square, sum } from "./descriptive.ts";

/** How one block's values follow a function that all blocks share. */
export interface BlockLine {
  offset: number;
  /** Above 0. */
  slope: number;
  /** False when its values hardly follow the function, and so say nothing about it. */
  responds: boolean;
}

type Pair = { x: number; y: number };

/** With fewer points than this, a slope's error cannot be estimated. */
const MIN_POINTS = 5;
/** A block does not respond when its slope is surely below this share of what its level suggests. */
const MIN_RESPONSE = 0.15;
/** No slope is taken to be known better than to this share, so that no single block decides the others'. */
const MIN_ERROR = 0.05;

/**
 * A line per block through its `y` against `x`, whose slopes keep the geometric mean of those in `earlier`.
 * A block with few or similar points borrows its slope from the others, as a linear function of its level (Tukey 1949).
 * That covers blocks that add to the values, blocks that multiply them, and mixtures.
 */
export function fitBlockLines(blocks: readonly (readonly Pair[])[], earlier: readonly BlockLine[]): BlockLine[] {
  const slopes = shrunkSlopes(blocks) ?? earlier;
  const logMean = (lines: readonly { slope: number }[]): number => mean(lines.map(({ slope }) => Math.log(slope)));
  const rescaling = Math.exp(logMean(earlier) - logMean(slopes));
  return blocks.map((pairs, block) => {
    const slope = slopes[block]!.slope * rescaling;
    return { offset: median(pairs.map(({ x, y }) => y - slope * x)), slope, responds: slopes[block]!.responds };
  });
}

/** Undefined unless `x` clearly explains something in two blocks. */
function shrunkSlopes(blocks: readonly (readonly Pair[])[]): Omit<BlockLine, "offset">[] | undefined {
  const fits = blocks.map(leastSquares);
  const isClear = ({ slope, error }: (typeof fits)[number]): boolean => slope > 2 * error;
  if (fits.filter(isClear).length < 2) return undefined;
  const known = fits.filter(({ error }) => error > 0 && error < Infinity);
  // Levels are compared where most points lie, so that they rest little on the slopes.
  const centre = median(blocks.flat().map(({ x }) => x));
  const levelOf = (fit: (typeof fits)[number]): number => fit.y + (isClear(fit) ? fit.slope * (centre - fit.x) : 0);
  const trend = weightedLine(known.map((fit) => ({ x: levelOf(fit), y: fit.slope, weight: 1 / square(fit.error) })));
  const least = Math.min(...fits.filter(isClear).map(({ slope }) => slope)) / 2;
  const expectedOf = (fit: (typeof fits)[number]): number => Math.max(least, trend(levelOf(fit)));

  // How far true slopes lie from the trend, relatively: the part of their scatter that their errors do not explain.
  const relative = fits
    .filter(isClear)
    .map((fit) => square(fit.slope / expectedOf(fit) - 1) - 2 * square(fit.error / expectedOf(fit)));
  const variance = Math.max(square(MIN_ERROR), median(relative));
  return fits.map((fit) => {
    const expected = expectedOf(fit);
    const trust = variance / (variance + square(fit.error / expected));
    const responds = isClear(fit) || !(fit.slope + 2 * fit.error < MIN_RESPONSE * expected);
    return { slope: Math.max(MIN_RESPONSE * expected, expected + trust * (fit.slope - expected)), responds };
  });
}

/** `x` and `y` are the means. The slope's error allows for unequal noise (MacKinnon and White 1985, HC3). */
function leastSquares(pairs: readonly Pair[]): Pair & { slope: number; error: number } {
  const [x, y] = [mean(pairs.map(({ x }) => x)), mean(pairs.map(({ y }) => y))];
  const spread = sum(pairs.map((pair) => square(pair.x - x)));
  if (pairs.length < MIN_POINTS || !(spread > 1e-12)) return { x, y, slope: 0, error: Infinity };
  const slope = sum(pairs.map((pair) => (pair.x - x) * (pair.y - y))) / spread;
  const influences = pairs.map((pair) => {
    const leverage = Math.min(0.99, 1 / pairs.length + square(pair.x - x) / spread);
    return square(((pair.x - x) * (pair.y - y - slope * (pair.x - x))) / (1 - leverage));
  });
  return { x, y, slope, error: Math.hypot(Math.sqrt(sum(influences)) / spread, MIN_ERROR * slope) };
}

/** A weighted least-squares line, which is flat unless its slope is over two standard errors from 0. */
function weightedLine(points: readonly (Pair & { weight: number })[]): (x: number) => number {
  const total = (of: (point: Pair) => number): number => sum(points.map((point) => point.weight * of(point)));
  const [x, y] = [total(({ x }) => x) / total(() => 1), total(({ y }) => y) / total(() => 1)];
  const spread = total((point) => square(point.x - x));
  const slope = total((point) => (point.x - x) * (point.y - y)) / spread;
  return square(slope) * spread > 4 ? (at) => y + slope * (at - x) : () => y;
}

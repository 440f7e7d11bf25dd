import { type Interval, mean, quantiles, square, sum, type Uniform } from "./descriptive.ts";
import { growTree, type Leaf, type Observation } from "./regression-tree.ts";
import type { Effect } from "./variance.ts";

const TREES = 32;

/** Interactions are worked out among this many of the strongest factors. */
const INTERACTING_FACTORS = 4;

export interface ForestAnalysis {
  effects: Effect[];
  /** Per factor and level: the prediction averaged over the other factors, and the range of 95% of the trees. */
  marginals: (Interval & { mean: number })[][];
  /** R² on the observations that each tree did not see. */
  heldOutFit: number;
}

/** Functional analysis of variance on a random forest (Hutter, Hoos and Leyton-Brown 2014). */
export function analyseForest(observations: readonly Observation[], uniform: Uniform): ForestAnalysis {
  const weights = observations[0]!.levels.map((_, factor) => levelShares(observations, factor));
  const forest = Array.from(
    { length: TREES },
    () => new WeightedTree(baggedTree(observations, weights, uniform), weights),
  );
  const shareOf = (variance: (tree: WeightedTree) => number): number =>
    Math.max(0, mean(forest.map((tree) => (tree.variance > 0 ? variance(tree) / tree.variance : 0))));

  const main = weights.map((_, factor) => ({ factors: [factor], share: shareOf((tree) => tree.explained([factor])) }));
  const strongest = main.toSorted((a, b) => b.share - a.share).slice(0, INTERACTING_FACTORS);
  const interactions = strongest.flatMap((a, index) =>
    strongest.slice(index + 1).map((b) => {
      const factors = [...a.factors, ...b.factors].sort((x, y) => x - y);
      return { factors, share: Math.max(0, shareOf((tree) => tree.explained(factors)) - a.share - b.share) };
    }),
  );
  const marginals = weights.map((shares, factor) => {
    const curves = forest.map((tree) => tree.marginal([factor]));
    return shares.map((_, level) => {
      const values = curves.map((curve) => curve[level]!);
      const [low, high] = quantiles(values, [0.025, 0.975]);
      return { mean: mean(values), low: low!, high: high! };
    });
  });
  return {
    effects: [...main, ...interactions],
    marginals,
    heldOutFit: heldOutFit(forest.flatMap(({ leaves }) => leaves)),
  };
}

/** Each level weighs as much as it was observed, so that the analysis covers what was searched. */
function levelShares(observations: readonly Observation[], factor: number): number[] {
  const shares: number[] = [];
  for (const { levels } of observations) shares[levels[factor]!] = (shares[levels[factor]!] ?? 0) + 1;
  return Array.from(shares, (count) => (count ?? 0) / observations.length);
}

function baggedTree(observations: readonly Observation[], weights: readonly number[][], uniform: Uniform): Leaf[] {
  const fitted = observations.map(() => observations[Math.floor(uniform() * observations.length)]!);
  const seen = new Set(fitted);
  const unseen = observations.filter((observation) => !seen.has(observation));
  return growTree(fitted, { low: weights.map(() => 0), high: weights.map(({ length }) => length - 1), unseen });
}

function heldOutFit(leaves: readonly Leaf[]): number {
  const predictions = new Map<Observation, number[]>();
  for (const { unseen, value } of leaves) {
    for (const observation of unseen) predictions.set(observation, [...(predictions.get(observation) ?? []), value]);
  }
  const centre = mean([...predictions.keys()].map(({ value }) => value));
  const error = sum([...predictions].map(([{ value }, predicted]) => square(value - mean(predicted))));
  const spread = sum([...predictions.keys()].map(({ value }) => square(value - centre)));
  return spread > 0 ? 1 - error / spread : 0;
}

/** A tree as a function of independent factors, whose averages are sums over its leaves. */
class WeightedTree {
  readonly variance: number;
  private readonly mean: number;
  /** Per leaf: the weight of its range along each factor, and their product. */
  private readonly spans: number[][];
  private readonly volumes: number[];

  constructor(
    readonly leaves: readonly Leaf[],
    private readonly weights: readonly number[][],
  ) {
    this.spans = leaves.map(({ low, high }) => weights.map((shares, f) => sum(shares.slice(low[f], high[f]! + 1))));
    this.volumes = this.spans.map((spans) => spans.reduce((product, span) => product * span));
    this.mean = sum(leaves.map(({ value }, leaf) => value * this.volumes[leaf]!));
    this.variance = sum(leaves.map(({ value }, leaf) => square(value - this.mean) * this.volumes[leaf]!));
  }

  /** The mean prediction at each level of one factor, or row by row at each pair of levels of two. */
  marginal([a, b]: readonly number[]): Float64Array {
    const columns = b === undefined ? 1 : this.weights[b]!.length;
    const means = new Float64Array(this.weights[a!]!.length * columns);
    for (const [leaf, { low, high, value }] of this.leaves.entries()) {
      const [first, last, span] = b === undefined ? [0, 0, 1] : [low[b]!, high[b]!, this.spans[leaf]![b]!];
      const part = (value * this.volumes[leaf]!) / (this.spans[leaf]![a!]! * span);
      for (let row = low[a!]!; row <= high[a!]!; row++) {
        for (let column = first; column <= last; column++) means[row * columns + column]! += part;
      }
    }
    return means;
  }

  /** The variance of that marginal. */
  explained(factors: readonly number[]): number {
    const [rows, columns = [1]] = factors.map((factor) => this.weights[factor]!);
    const shares = rows!.flatMap((row) => columns.map((column) => row * column));
    return sum(this.marginal(factors).map((value, cell) => shares[cell]! * square(value - this.mean)));
  }
}

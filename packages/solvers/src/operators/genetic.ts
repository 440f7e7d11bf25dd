import type { Random } from "@sweeplab/core";
import { type Genes, otherMachine, pickWeighted, skip } from "./draws.ts";

/** The fitness of the worst individual, where the best has 1: it can still be chosen, and equals have equal chances. */
const LEAST_FITNESS = 0.01;

/** Chooses an index at random, each time it is called. */
export type Selection = () => number;

/** Chances in proportion to fitness, which scales the costs into (0, 1] between the highest and the lowest. */
export function roulette(costs: readonly number[], random: Random): Selection {
  const low = costs.reduce((a, b) => Math.min(a, b));
  const high = costs.reduce((a, b) => Math.max(a, b));
  const cumulative = new Float64Array(costs.length);
  let total = 0;
  for (let index = 0; index < costs.length; index++) {
    total += LEAST_FITNESS + (high > low ? ((1 - LEAST_FITNESS) * (high - costs[index]!)) / (high - low) : 0);
    cumulative[index] = total;
  }
  return () => pickWeighted(random, cumulative);
}

/** The best of three drawn at random. */
export function tournament(costs: readonly number[], random: Random): Selection {
  const duel = (holder: number): number => {
    const challenger = random.below(costs.length);
    return costs[challenger]! < costs[holder]! ? challenger : holder;
  };
  return () => duel(duel(random.below(costs.length)));
}

/** Cuts both chromosomes at the same `points` places, and exchanges every other piece. */
export function crossAtPoints(first: Genes, second: Genes, points: number, random: Random): void {
  const cuts: number[] = [];
  while (cuts.length < points) cuts.push(1 + random.below(first.length - 1));
  cuts.sort((a, b) => a - b);
  for (let piece = 0; piece < points; piece += 2) {
    exchange(first, second, cuts[piece]!, cuts[piece + 1] ?? first.length);
  }
}

/** Room for a chromosome in transit: block copies are several times faster than a loop over the genes. */
let held: Genes = new Int32Array(0);

function exchange(first: Genes, second: Genes, from: number, to: number): void {
  if (held.length !== first.length || held.BYTES_PER_ELEMENT !== first.BYTES_PER_ELEMENT) held = first.slice();
  held.set(first);
  first.set(second.subarray(from, to), from);
  second.set(held.subarray(from, to), from);
}

/** Exchanges each gene with even chances. */
export function crossUniformly(first: Genes, second: Genes, random: Random): void {
  for (let gene = 0, bits = 0; gene < first.length; gene++, bits >>= 1) {
    if ((gene & 31) === 0) bits = random.int32();
    const difference = (first[gene]! ^ second[gene]!) & -(bits & 1);
    first[gene]! ^= difference;
    second[gene]! ^= difference;
  }
}

/** The first `cut` tasks of one order, then the rest as the other has them. Parents stay before their children. */
export function crossOrders(first: Int32Array, second: Int32Array, cut: number): Int32Array {
  const child = first.slice();
  const isTaken = new Uint8Array(first.length);
  for (let position = 0; position < cut; position++) isTaken[first[position]!] = 1;
  for (let position = 0, next = cut; position < second.length; position++) {
    if (!isTaken[second[position]!]) child[next++] = second[position]!;
  }
  return child;
}

/** The logarithm of one gene's chance to stay as it is, when `expected` of them, and at most half, mutate on average. */
export const logOfNoMutation = (expected: number, genes: number): number =>
  Math.log1p(-Math.min(0.5, expected / genes));

/** Moves each task to another machine, with a chance such that `expected` of them move on average. */
export function mutate(genes: Genes, machines: number, expected: number, random: Random): void {
  if (expected === 0 || machines === 1) return;
  const logOfStaying = logOfNoMutation(expected, genes.length);
  for (let gene = skip(random, logOfStaying); gene < genes.length; gene += 1 + skip(random, logOfStaying)) {
    genes[gene] = otherMachine(random.int32(), machines, genes[gene]!);
  }
}

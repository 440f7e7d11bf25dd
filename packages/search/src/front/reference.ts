// The reference point decides which part of the front a proposal works on. A far one rewards moving the ends, and a
// near one the part that beats the usual costs by every objective, from which users mostly choose.
import { type Costs, extentsOf, type Random } from "@sweeplab/core";
import { mean, quantiles } from "@sweeplab/stats";
import { type Archive, costsOf, type Measured } from "./archive.ts";

/** This many of the first successes show what is usual, before the search has narrowed. */
const EARLY = 10;

/** A reference lies this share of the way further out, so that points on its edges count too. */
const MARGIN = 0.1;

/**
 * The near one serves this share of the proposals, once a member has come this `depth` of the way from it to the best
 * costs, as a geometric mean. Where objectives conflict sharply, nothing beats the usual by all of them.
 */
const NEAR = { share: 0.6, depth: 0.4 };

/**
 * Where the front goes on beyond `members`, the reference ends with them, since the models know nothing of the rest.
 */
export function referenceOf({ all, front }: Archive, members: readonly Measured[], random: Random): Costs {
  const early = all.filter(({ costs }) => costs[0] !== Infinity).slice(0, EARLY);
  const own = extentsOf(members.map(costsOf));
  const axes = extentsOf(front.map(costsOf)).map(({ low, high }, objective) => {
    const costs = early.map((one) => one.costs[objective]!);
    const [usual, worst] = quantiles(costs, [0.5, 1]) as [number, number];
    const beyond = (end: number): number => end + MARGIN * (end - low || worst - low || 1);
    const isPart = own[objective]!.high < high;
    return { low, near: beyond(usual), far: isPart ? own[objective]!.high : beyond(Math.max(high, worst)) };
  });
  const isDeep = ({ costs }: Measured): boolean =>
    mean(axes.map(({ low, near }, at) => Math.log(Math.max(0, near - costs[at]!) / (near - low)))) >
    Math.log(NEAR.depth);
  const isNear = random.float() < NEAR.share && members.some(isDeep);
  return axes.map(({ near, far }) => (isNear ? Math.min(near, far) : far));
}

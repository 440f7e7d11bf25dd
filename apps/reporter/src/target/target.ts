import { InputError, quote } from "@sweeplab/core";
import { type Instance, type Results, signOf } from "../results/results.ts";

/** The quality that a run has to reach. */
export type Target =
  /** At most `share` worse than the instance's lower bound, or than the best value that any trial found on it. */
  | { kind: "bound" | "best"; share: number }
  /** This value of the objective, or a better one. */
  | { kind: "value"; value: number };

const WRITTEN = /^([+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?) *(%?)$/i;

/** A cost that misses its threshold only by rounding has reached it. */
const ROUNDING = 1e-9;

export function readTarget(written: string | number, { metric, instances }: Results): Target {
  const [, digits, percent] = WRITTEN.exec(String(written).trim()) ?? [];
  const size = Number(digits);
  if (!Number.isFinite(size) || (percent && size < 0)) {
    const expected = `give a percentage of at least 0, such as 1%, or a value of ${metric.name}, such as 0.25`;
    throw new InputError(`the target is ${quote(written)}; ${expected}`);
  }
  if (!percent) return { kind: "value", value: size };
  const hasBounds = metric.bounded && instances.every(({ lowerBound }) => lowerBound !== null);
  return { kind: hasBounds ? "bound" : "best", share: size / 100 };
}

/** For each instance, the highest cost that reaches the target. */
export function thresholdsOf(target: Target, results: Results): Map<Instance, number> {
  const bests = target.kind === "best" ? bestCosts(results) : undefined;
  const thresholdOn = (instance: Instance): number => {
    if (target.kind === "value") return signOf(results.metric) * target.value;
    const reference = bests ? (bests.get(instance) ?? Infinity) : instance.lowerBound!;
    // Where every trial failed, nothing reaches the target.
    return reference === Infinity ? -Infinity : reference + target.share * Math.abs(reference);
  };
  return new Map(results.instances.map((instance) => [instance, thresholdOn(instance)]));
}

export const reaches = (cost: number, threshold: number): boolean => cost <= threshold + ROUNDING * Math.abs(threshold);

function bestCosts({ search, confirm }: Results): Map<Instance, number> {
  const bests = new Map<Instance, number>();
  for (const { costs } of [...search, ...confirm]) {
    for (const [instance, cell] of costs) {
      bests.set(
        instance,
        cell.reduce((a, b) => Math.min(a, b), bests.get(instance) ?? Infinity),
      );
    }
  }
  return bests;
}

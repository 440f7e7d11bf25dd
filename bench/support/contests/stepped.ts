import { type CurvePoint, type Limit, StepJudge } from "@sweeplab/core";
import type { Outcome } from "./task.ts";

/** What a worker would make of a trial with these costs at steps 1, 2 and so on. They must reach `limit.lastStep`. */
export function steppedTrial(costs: readonly number[], steps: number, limit: Limit): Outcome {
  const judge = new StepJudge(limit, steps);
  const step = costs.findIndex((cost, index) => judge.stopsAt(index + 1, cost)) + 1 || steps;
  const curve = costs.slice(0, step).map((cost, index): CurvePoint => [index + 1, cost]);
  const [cost, work] = [costs[step - 1]!, step / steps];
  return { seen: { cost, curve, step, isCut: step < steps }, costs: [cost], work, seconds: work };
}

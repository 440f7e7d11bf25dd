import { inspect } from "node:util";
import { metricsNeeded, type Objective, quote, ReportedCurve, type TrialScore } from "@sweeplab/core";

/** Metrics are stored with every trial; anything larger belongs in a file of the solver's own. */
const MAX_METRICS_CHARACTERS = 1_000_000;

/** The outcome that a custom solver's answer stands for. Throws when it has no finite value. */
export function scoreAnswer(answer: unknown, objective: Objective): TrialScore {
  const { weights, direction, others, runtime } = objective;
  // The worker measures the value, so the solver's answer is optional, and only adds metrics.
  if (runtime?.clock) {
    const isObject = typeof answer === "object" && answer !== null && !Array.isArray(answer);
    return { value: 0, stopped: "finished", reported: isObject ? metricsIn(answer, []) : undefined };
  }
  const { reported, bestSoFar } = splitAnswer(answer, metricsNeeded(objective));
  let value = 0;
  for (const metric in weights) value += weights[metric]! * numberAt(reported, metric);
  if (others) for (const { name } of others) numberAt(reported, name);
  const [evaluations, iterations] = [countOf(reported.evaluations), countOf(reported.iterations)];
  const score: TrialScore = { value, stopped: "finished", reported, evaluations, iterations };
  if (!bestSoFar) return score;
  const sign = direction === "maximize" ? -1 : 1;
  const curve = new ReportedCurve(sign);
  curve.add(bestSoFar, { cost: sign * value, evaluations });
  return { ...score, ...curve.thinned(sign * value, score) };
}

/** A list named `bestSoFar` becomes the trial's trace. Anything else is a metric. */
function splitAnswer(answer: unknown, wanted: string[]): { reported: Record<string, unknown>; bestSoFar?: unknown[] } {
  if (!Array.isArray(Object(answer).bestSoFar)) return { reported: metricsIn(answer, wanted) };
  const { bestSoFar, ...metrics } = answer as { bestSoFar: unknown[] };
  return { reported: metricsIn(metrics, wanted), bestSoFar };
}

function metricsIn(answer: unknown, wanted: string[]): Record<string, unknown> {
  if (typeof answer === "number" && wanted.length === 1) return { [wanted[0]!]: answer };
  if (typeof answer !== "object" || answer === null || Array.isArray(answer)) {
    const expected = `${wanted.length === 1 ? "a number, or " : ""}an object with ${wanted.join(" and ")}`;
    throw new Error(`the solver answered ${describe(answer)}; expected ${expected}`);
  }
  const { length } = JSON.stringify(answer);
  if (length <= MAX_METRICS_CHARACTERS) return answer as Record<string, unknown>;
  throw new Error(`the solver's metrics take ${length} characters; the limit is ${MAX_METRICS_CHARACTERS}`);
}

function numberAt(metrics: Record<string, unknown>, name: string): number {
  if (!Object.hasOwn(metrics, name)) {
    const given = quote(Object.keys(metrics));
    throw new Error(
      `the solver's answer has no "${name}", only ${given}; add it, or name one of those as the objective`,
    );
  }
  const value = metrics[name];
  if (Number.isFinite(value)) return value as number;
  throw new Error(`the solver's ${name} is ${describe(value)}; expected a finite number`);
}

const describe = (value: unknown): string => (typeof value === "bigint" ? inspect(value) : quote(value));

const countOf = (value: unknown): number | undefined =>
  Number.isSafeInteger(value) && (value as number) >= 0 ? (value as number) : undefined;

import erfc from "@stdlib/math-base-special-erfc";
import type { Prediction } from "./posterior.ts";

const LOG_NORMAL_PEAK = -Math.log(2 * Math.PI) / 2;
/** Below this many deviations the exact formula cancels, and its expansion is right to five digits. */
const FAR = -20;

/**
 * The logarithm of how far a value is expected to fall below `best`. Unlike the expectation itself, it still tells
 * places apart where that is almost 0 (Ament et al. 2023).
 */
export function logExpectedImprovement({ mean, deviation }: Prediction, best: number): number {
  const z = (best - mean) / deviation;
  const logDensity = LOG_NORMAL_PEAK - (z * z) / 2;
  if (z > FAR) return Math.log(deviation * (Math.exp(logDensity) + (z * erfc(-z / Math.SQRT2)) / 2));
  const inverse = 1 / (z * z);
  return logDensity + Math.log(deviation * inverse * (1 - 3 * inverse + 15 * inverse * inverse));
}

import { sum } from "./descriptive.ts";

/**
 * Holm's adjusted p-values: together they keep the chance of any false finding at the level used.
 * Each test gets its weight's share of that level (Holm 1979). `total` may also count tests that were not made.
 */
export function holm(
  pValues: readonly number[],
  weights: readonly number[] = pValues.map(() => 1),
  total = sum(weights),
): number[] {
  const adjusted = pValues.map((p, test) => p / weights[test]!);
  let [remaining, highest] = [total, 0];
  for (const test of [...adjusted.keys()].sort((a, b) => adjusted[a]! - adjusted[b]!)) {
    highest = Math.max(highest, adjusted[test]! * remaining);
    adjusted[test] = Math.min(1, highest);
    remaining -= weights[test]!;
  }
  return adjusted;
}

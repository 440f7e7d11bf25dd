import fc from "fast-check";
import { expect, test } from "vitest";
import { ReportedCurve } from "./best-so-far.ts";
import { MAX_TRACE_POINTS } from "./trace.ts";

function traceOf(points: unknown, value: number, { sign = 1, evaluations = undefined as number | undefined } = {}) {
  const curve = new ReportedCurve(sign);
  curve.add(points, { cost: sign * value, evaluations });
  return curve.thinned(sign * value, { evaluations });
}

test("a curve keeps its improvements, and ends where the answer was reached", () => {
  const points = [9, 9, 7, 8, 3, 2].map((value, at) => [at + 1, value]);
  expect(traceOf(points, 4)).toEqual({
    trace: [1, -1, 9, 3, -1, 7, 5, -1, 4],
    traceMicroseconds: [-1, -1, -1],
    traceGaps: 0,
  });
  expect(traceOf(points.slice(2), 8, { sign: -1 }).trace).toEqual([3, -1, 7, 4, -1, 8]);
});

test("an answer that the curve never reaches was found at some time after it", () => {
  expect(traceOf([{ seconds: 0.5, value: 9 }], 4, { evaluations: 70 })).toEqual({
    trace: [-1, -1, 9, 70, -1, 4],
    traceMicroseconds: [500_000, -1],
    traceGaps: 0b10,
  });
});

test("a long curve is thinned to true points, with a mark wherever some were left out", () => {
  const strides = fc.array(fc.integer({ min: 1, max: 5000 }), { minLength: 1, maxLength: 400, size: "max" });
  fc.assert(
    fc.property(strides, (steps) => {
      let total = 0;
      const counts = steps.map((step) => (total += step));
      const points = counts.map((count, at) => [count, -at - 1]);
      const { trace, traceGaps } = traceOf(points, -counts.length);
      const kept = trace!.filter((_, at) => at % 3 === 0).map((count) => counts.indexOf(count));
      expect(kept.length).toBeLessThanOrEqual(MAX_TRACE_POINTS);
      expect(kept.at(-1)).toBe(counts.length - 1);
      expect(trace!.filter((_, at) => at % 3 === 2)).toEqual(kept.map((at) => -at - 1));
      expect(kept.map((_, point) => (traceGaps! >> point) & 1)).toEqual(
        kept.map((at, point) => Number(at !== (kept[point - 1] ?? -1) + 1)),
      );
    }),
    { seed: 1 },
  );
});

test.each([
  ["[5, 4]", "bestSoFar[0] is 5; expected [evaluations, value]"],
  ["[[1, 5, 2]]", "expected [evaluations, value]"],
  ['[[1, "Infinity"]]', "its value must be a finite number"],
  ["[[0.5, 5]]", "evaluations must be a whole number"],
  ["[[2, 5], [1, 4]]", "the point before has 2 evaluations"],
  ["[[101, 5]]", "the answer counts only 100 evaluations"],
  ['[{"evaluations": 1, "secs": 2, "value": 5}]', '"secs" is not a key'],
  ['[[1, 5], {"seconds": 2, "value": 4}]', "give evaluations in every point"],
])("the curve %s is refused", (json, message) => {
  expect(() => traceOf(JSON.parse(json), 4, { evaluations: 100 })).toThrow(message);
});

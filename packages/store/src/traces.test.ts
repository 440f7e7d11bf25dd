import { expect, test } from "vitest";
import { decodeTrace, encodeTrace } from "./traces.ts";

test("a trace keeps its times, its gaps and what is unknown", () => {
  const bytes = encodeTrace({ trace: [1, 0, 0.3, -1, -1, 0.1], traceMicroseconds: [-1, 1234], traceGaps: 0b10 })!;
  expect(bytes).toHaveLength(52);
  expect(decodeTrace(bytes)).toEqual([
    { evaluations: 1, iterations: 0, seconds: null, value: 0.3, followsGap: false },
    { evaluations: null, iterations: null, seconds: 0.001234, value: 0.1, followsGap: true },
  ]);
});

test("a trace of format 2 has no times, and may have left out points anywhere", () => {
  expect(decodeTrace(Buffer.from(Float64Array.of(40, 3, 7.5).buffer))).toEqual([
    { evaluations: 40, iterations: 3, seconds: null, value: 7.5, followsGap: true },
  ]);
});

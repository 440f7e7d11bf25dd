import type { Params, TrialScore } from "@sweeplab/core";
import { lowerBound, type SchedulingSolver } from "@sweeplab/scheduling";
import { expect, test } from "vitest";
import { mqhoa } from "./mqhoa.ts";
import { pso } from "./pso.ts";
import { mqhoaPaperInstance } from "./testing/paper-instance.ts";
import { plainMqhoa } from "./testing/plain-mqhoa.ts";
import { trial } from "./testing/trial.ts";

const runs = (solver: SchedulingSolver, tasks: number, seeds: number, params: Params = {}): Promise<TrialScore[]> => {
  const instance = mqhoaPaperInstance(tasks);
  return Promise.all(Array.from({ length: seeds }, (_, seed) => trial(solver, instance, { params, seed })));
};

const meanValue = (outcomes: TrialScore[]) => outcomes.reduce((sum, { value }) => sum + value, 0) / outcomes.length;

/** The Kolmogorov–Smirnov distance of two samples of one size. */
function distance(a: number[], b: number[]): number {
  const upTo = (sample: number[], limit: number) => sample.filter((value) => value <= limit).length;
  return Math.max(...[...a, ...b].map((limit) => Math.abs(upTo(a, limit) - upTo(b, limit)))) / a.length;
}

test.each([{ population: 10 }, { population: 6, lambda: 1.2, minScale: 0.15 }])(
  "results are distributed like those of the plain version: %o",
  async (params) => {
    const seeds = 400;
    const [fast, plain] = [await runs(mqhoa, 30, seeds, params), await runs(plainMqhoa, 30, seeds, params)];
    const critical = 1.95 * Math.sqrt(2 / seeds); // p = 0.001
    for (const measure of ["value", "iterations"] as const) {
      const sampleOf = (outcomes: TrialScore[]) => outcomes.map((outcome) => outcome[measure]!);
      expect(distance(sampleOf(fast), sampleOf(plain))).toBeLessThan(critical);
    }
  },
);

test.each([
  [100, 40.35],
  [300, 147.23],
  [500, 268.07],
])("at the paper's settings, %i tasks end near its makespan of %d and ahead of pso", async (tasks, published) => {
  const makespan = meanValue(await runs(mqhoa, tasks, 20));
  expect(Math.abs(makespan / published - 1)).toBeLessThan(0.12);
  expect(makespan).toBeLessThan(meanValue(await runs(pso, tasks, 20)));
});

test("a slower fall to a smaller scale ends within 1% of the lower bound", async () => {
  const makespan = meanValue(await runs(mqhoa, 500, 5, { lambda: 1.02, minScale: 0.15 }));
  expect(makespan).toBeLessThan(1.01 * lowerBound(mqhoaPaperInstance(500)));
});

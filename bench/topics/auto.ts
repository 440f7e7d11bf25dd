import { mean } from "@sweeplab/stats";
import { auto } from "../../packages/solvers/src/auto/auto.ts";
import { trial } from "../../packages/solvers/src/testing/trial.ts";
import { type Figure, rounded } from "../figure.ts";
import { atScale, LARGE } from "../support/at-scale.ts";
import { braunInstance, gapOf } from "../support/braun.ts";
import { cpuSeconds } from "../support/stopwatch.ts";

/** The last takes twelve minutes, so it runs only with SWEEPLAB_LONG=1. Its target is the best known schedules' mean. */
const BUDGETS = [
  { seconds: 1, atMost: 0.45 },
  { seconds: 10, atMost: 0.31 },
  ...(process.env.SWEEPLAB_LONG ? [{ seconds: 60, atMost: 0.251 }] : []),
];
const CLASSES = ["c", "i", "s"].flatMap((kind) =>
  ["hihi", "hilo", "lohi", "lolo"].map((range) => `u_${kind}_${range}`),
);

async function meanGap({ seconds, atMost }: (typeof BUDGETS)[number]): Promise<Figure> {
  const gaps: number[] = [];
  let used = 0;
  for (const name of CLASSES) {
    // Made anew for each trial, so that solving the LP comes out of the trial's budget.
    const { instance } = await braunInstance({ class: name, tasks: 512, machines: 16, file: `${name}.0` });
    let makespan = Infinity;
    used += await cpuSeconds(async () => {
      makespan = (await trial(auto, instance, { budget: { seconds } })).value;
    });
    gaps.push(gapOf(makespan, instance));
  }
  const source = process.env.SWEEPLAB_DATA ? "Braun files" : "generated Braun classes (SWEEPLAB_DATA has the files)";
  return {
    name: `auto's mean gap to the LP bound on the 12 ${source}, ${seconds} s each`,
    samples: [mean(gaps)],
    unit: "%",
    target: { atMost },
    detail: `${rounded(used / gaps.length)} CPU s each; by class ${gaps.map(rounded).join(", ")}`,
  };
}

export default async function measure(): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const budget of BUDGETS) figures.push(await meanGap(budget));
  const limit = { seconds: 10, megabytes: 1000 };
  const entries = {
    "a 100,000 × 100 matrix": { generate: "braun", class: "u_s_hihi", ...LARGE },
    "100,000 × 100 with speeds": { generate: "cloud", ...LARGE, mips: { min: 500, max: 5000 } },
    "100,000 × 100 with a backlog of arrivals": { generate: "online", traffic: 5, ...LARGE },
  };
  return [...figures, ...Object.entries(entries).flatMap(([what, entry]) => atScale("auto", what, entry, limit, [1]))];
}

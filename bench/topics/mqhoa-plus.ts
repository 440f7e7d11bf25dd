import type { Params } from "@sweeplab/core";
import { generateInstances, type Instance, lowerBound, type SchedulingSolver } from "@sweeplab/scheduling";
import { mean } from "@sweeplab/stats";
import { mqhoa } from "../../packages/solvers/src/mqhoa.ts";
import { mqhoaPlus } from "../../packages/solvers/src/mqhoa-plus.ts";
import { trial } from "../../packages/solvers/src/testing/trial.ts";
import { type Figure, rounded } from "../figure.ts";

/** The defaults of mqhoa-plus were chosen on other instances than this generator seed gives. */
const UNSEEN_SEED = 2027;
const BUDGETS = [10_000, 50_000];
const LAST_SCALES = [0.12, 0.16, 0.2];
const POPULATIONS = [1, 4, 30];

/** Each setting twice: with a λ slow enough to use the whole budget, and with the one that the paper's instances favour. */
function grid(evaluations: number, machines: number): Params[] {
  return POPULATIONS.flatMap((population) =>
    LAST_SCALES.flatMap((minScale) => {
      const paced = Math.exp((Math.log((machines - 1) / minScale) * population) / evaluations);
      return [paced, 1.02].map((lambda) => ({ population, minScale, lambda }));
    }),
  );
}

async function gap(
  solver: SchedulingSolver,
  instance: Instance,
  bound: number,
  evaluations: number,
  params?: Params,
): Promise<number> {
  const { value } = await trial(solver, instance, { params, budget: { evaluations, restart: true } });
  return value / bound - 1;
}

async function compare(evaluations: number): Promise<Figure> {
  const ours: number[] = [];
  const swept: number[] = [];
  for (const { instance } of generateInstances({ generate: "braun", tasks: 512, seed: UNSEEN_SEED })) {
    const bound = lowerBound(instance);
    let best = Infinity;
    for (const params of grid(evaluations, instance.machines)) {
      best = Math.min(best, await gap(mqhoa, instance, bound, evaluations, params));
    }
    swept.push(best);
    ours.push(await gap(mqhoaPlus, instance, bound, evaluations));
  }
  const percent = (gaps: number[]): string => `${rounded(100 * mean(gaps))}%`;
  return {
    name: `gap of mqhoa-plus over mqhoa's best swept gap, per Braun class, ${rounded(evaluations)} evaluations`,
    samples: ours.map((own, index) => own / swept[index]!),
    unit: "×",
    target: { atMost: 0.5 },
    detail: `mean gaps ${percent(ours)} and ${percent(swept)}; mqhoa gets its best setting for each instance`,
  };
}

export default async function measure(): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const evaluations of BUDGETS) figures.push(await compare(evaluations));
  return figures;
}

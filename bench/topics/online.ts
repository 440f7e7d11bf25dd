import type { Params } from "@sweeplab/core";
import { generateInstances, type SchedulingSolver } from "@sweeplab/scheduling";
import { bp } from "../../packages/solvers/src/bp.ts";
import { mct } from "../../packages/solvers/src/mct.ts";
import { priority } from "../../packages/solvers/src/priority.ts";
import { trial } from "../../packages/solvers/src/testing/trial.ts";
import type { Figure } from "../figure.ts";

/** bp was designed on other instances than this generator seed gives. */
const UNSEEN_SEED = 2027;
const INSTANCES = 30;

const RIVALS: { name: string; solver: SchedulingSolver; params?: Params }[] = [
  { name: "priority", solver: priority },
  { name: "online mct", solver: mct },
  { name: "bp without learning", solver: bp, params: { learningRate: 0 } },
];

async function compare(traffic: number): Promise<Figure[]> {
  const made = generateInstances({ generate: "online", tasks: 1000, traffic, count: INSTANCES, seed: UNSEEN_SEED });
  const responses = (solver: SchedulingSolver, params?: Params): Promise<number[]> =>
    Promise.all(
      made.map(async ({ instance }) => (await trial(solver, instance, { objective: "mean_response", params })).value),
    );
  const own = await responses(bp);
  const figures: Figure[] = [];
  for (const { name, solver, params } of RIVALS) {
    const samples = (await responses(solver, params)).map((other, index) => own[index]! / other);
    figures.push({
      name: `mean_response of bp over that of ${name}, misleading speeds, traffic ${traffic}`,
      samples,
      unit: "×",
      target: solver === bp ? undefined : { atMost: 1 },
      detail: `bp is quicker on ${samples.filter((ratio) => ratio < 1).length} of ${INSTANCES} instances`,
    });
  }
  return figures;
}

export default async function measure(): Promise<Figure[]> {
  return [...(await compare(0.4)), ...(await compare(0.7)), ...(await compare(0.9))];
}

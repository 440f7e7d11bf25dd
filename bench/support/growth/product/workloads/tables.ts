// Results made elsewhere.
import { each } from "../../growth.ts";
import type { Workload } from "../meter.ts";
import { TRIALS, write } from "./inputs.ts";

const score = (...place: number[]): number =>
  100 + place.reduce((mixed, at) => ((31 * mixed + at) * 7919) % 1009, 1) / 10;

function wideTable(instances: number, solvers: number): string[] {
  const rows = each(instances, (row) => `i${row},${each(solvers, (column) => score(row, column))}`);
  return [`instance,${each(solvers, (column) => `s${column}`)}`, ...rows];
}

function longTable(solvers: number, instances: number, seeds: number): string[] {
  const runs = (solver: number, at: number): string[] =>
    each(seeds, (seed) => `s${solver},i${at},${seed},${score(solver, at, seed)}`);
  return [
    "solver,instance,seed,value",
    ...each(solvers, (solver) => each(instances, (at) => runs(solver, at))).flat(2),
  ];
}

export const tables: Workload = async (meter, scale) => {
  // Every pair of solvers is tested, so it is the pairs that grow tenfold: from 66 to 666.
  const solvers = Math.round(Math.sqrt(132 * scale) + 0.5);
  await meter.call("compareResults", write("instances.csv", ...wideTable(TRIALS * scale, 5)));
  await meter.call("compareResults", write("pairs.csv", ...wideTable(200, solvers)));
  await meter.call("compareResults", write("pairs-of-runs.csv", ...longTable(solvers, 1, 100)));
  write("seeds.csv", ...longTable(5, 4, (TRIALS * scale) / 4));
  await meter.commands(
    "compare pairs.csv --control s0 --aggregate mean --format html",
    "compare seeds.csv --solver solver --instance instance --seed seed --metric value --minimize --where instance!=i0",
  );
};

import { median } from "@sweeplab/stats";
import { type Figure, rounded } from "../figure.ts";
import { builtCli, inTemporaryFolder } from "../support/command.ts";
import { python, withModules } from "../support/python.ts";
import { wallSeconds } from "../support/stopwatch.ts";
import { sweeplab, writeSweep } from "../support/sweeps.ts";

/** A grid of populations on the MQHOA paper's instances, for the one metaheuristic of it that pymoo has. */
async function populationGrid(): Promise<Figure> {
  builtCli();
  const cloud = { tasks: [100, 200, 300, 400, 500], mips: [1700, 2800, 3600, 500, 1200], count: 2 };
  const grid = { seeds: 5, populations: [10, 20, 30, 40, 50], iterations: 250 };
  const ours: number[] = [];
  const theirs: number[] = [];
  for (let repeat = 0; repeat < 2; repeat++) {
    await inTemporaryFolder(async (folder) => {
      const instances = [{ generate: "cloud", ...cloud, length: { min: 1000, max: 4000 } }];
      const solvers = [{ solver: "pso", params: { population: grid.populations, iterations: grid.iterations } }];
      writeSweep(folder, { seeds: grid.seeds, instances, solvers });
      const report = (): Promise<unknown> => sweeplab(folder, "report", "sweep", "--out", "report.html");
      ours.push(await wallSeconds(() => sweeplab(folder, "run", "sweep.json", "--json").then(report)));
      theirs.push(
        await wallSeconds(() => python(folder, "optuna_pymoo_grid.py", JSON.stringify({ ...cloud, ...grid }))),
      );
    });
  }
  return {
    name: "a grid of populations for pso, start to report, against Optuna with pymoo",
    samples: theirs.map((seconds, repeat) => seconds / ours[repeat]!),
    unit: "×",
    target: { atLeast: 20 },
    detail: `${rounded(median(ours))} and ${rounded(median(theirs))} s`,
  };
}

export default (): Promise<Figure[]> => withModules("optuna, pymoo", async () => [await populationGrid()]);

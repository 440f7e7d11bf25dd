import { type Figure, rounded } from "../figure.ts";
import { builtCli, inTemporaryFolder } from "../support/command.ts";
import { wallSeconds } from "../support/stopwatch.ts";
import { solverSeconds, sweeplab, writeSweep } from "../support/sweeps.ts";

/** As many as the default `parallel`. */
const SLOTS = 16;

/** Trials differ in length, so results arrive out of order, which is what can stall a search. */
function busyShare(strategy: string): Promise<Figure> {
  return inTemporaryFolder(async (folder) => {
    const solvers = [
      { name: "sleeping", module: "./sleeping.mjs", params: { ms: { min: 200, max: 300, type: "real" } } },
    ];
    const search = { strategy, trials: 1600 };
    writeSweep(folder, { problem: "custom", instances: ["a", "b"], seeds: 1, solvers, search, confirm: false });
    const wall = await wallSeconds(() => sweeplab(folder, "run", "sweep.json", "--json", "--cores", SLOTS));
    const { inside, span } = await solverSeconds(folder);
    return {
      name: `${SLOTS} slots busy under ${strategy}, over the whole command`,
      samples: [(100 * inside) / (SLOTS * wall)],
      unit: "%",
      target: { atLeast: 90 },
      detail: `${rounded(wall)} s; ${rounded((100 * inside) / (SLOTS * span))}% from the first result to the last`,
    };
  });
}

export default async function measure(): Promise<Figure[]> {
  builtCli();
  return [await busyShare("race"), await busyShare("tpe")];
}

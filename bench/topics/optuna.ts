import { median } from "@sweeplab/stats";
import { execa } from "execa";
import { type Figure, rounded } from "../figure.ts";
import { builtCli, inTemporaryFolder } from "../support/command.ts";
import { driverPath, ONE_THREAD, PYTHON } from "../support/peers.ts";
import { RedisServer } from "../support/redis-server.ts";
import { wallSeconds } from "../support/stopwatch.ts";
import { freeFunctionSweep, nearEmptySweep, sweeplab, writeSweep } from "../support/sweeps.ts";

const REPEATS = 3;
const PEER_SECONDS = 2;

async function python(folder: string, script: string, ...args: (string | number)[]): Promise<string> {
  const path = driverPath(script);
  return (await execa(PYTHON, [path, ...args.map(String)], { cwd: folder, env: ONE_THREAD })).stdout;
}

const optunaRate = (storage: string, processes: number, url: string): Promise<number> =>
  inTemporaryFolder(async (folder) =>
    Number(await python(folder, "optuna_storage.py", storage, processes, PEER_SECONDS, folder, url)),
  );

function ownRate(sweep: object, flags: string[]): Promise<number> {
  return inTemporaryFolder(async (folder) => {
    writeSweep(folder, sweep);
    const run = sweeplab(folder, "run", "sweep.json", "--json", ...flags);
    const seconds = await wallSeconds(() => run);
    return (JSON.parse((await run).stdout) as { ran: number }).ran / seconds;
  });
}

function ratio(name: string, ours: number[], theirs: number[], atLeast: number): Figure {
  const detail = `${rounded(median(ours))} and ${rounded(median(theirs))} trials per second`;
  return { name, samples: ours.map((rate, repeat) => rate / theirs[repeat]!), unit: "×", target: { atLeast }, detail };
}

async function storage(url: string): Promise<Figure[]> {
  const trials = [];
  for (const kind of ["sqlite", "journal-file", "journal-redis"]) {
    for (const processes of [1, 2]) trials.push({ kind, processes, rate: await optunaRate(kind, processes, url) });
  }
  // This Redis does not sync to disk, so Optuna's journal in it is not durable; it is held against ours all the same.
  const best = trials.reduce((fastest, other) => (other.rate > fastest.rate ? other : fastest));
  const sweeps = { "a configuration per trial": freeFunctionSweep(11), "many seeds": nearEmptySweep(300_000) };
  const contests = Object.entries(sweeps).flatMap(([shape, sweep]) =>
    [[], ["--redis", url]].map((flags) => ({
      name: `${shape}, ${flags.length > 0 ? "over Redis" : "embedded"}`,
      sweep,
      flags,
      rates: [] as number[],
    })),
  );
  const durable: number[] = [];
  const inMemory: number[] = [];
  for (let repeat = 0; repeat < REPEATS; repeat++) {
    durable.push(await optunaRate(best.kind, best.processes, url));
    inMemory.push(await optunaRate("memory", 1, url));
    for (const { sweep, flags, rates } of contests) rates.push(await ownRate(sweep, flags));
  }
  return contests.flatMap(({ name, rates }) => [
    ratio(`${name}, against Optuna's ${best.kind} on ${best.processes} process(es)`, rates, durable, 50),
    ratio(`${name}, against Optuna in memory`, rates, inMemory, 2),
  ]);
}

/** The demonstration's instances, seeds and populations, for the one metaheuristic of it that pymoo has. */
async function demonstration(): Promise<Figure> {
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
    name: "the demonstration's grid for pso, start to report, against Optuna with pymoo",
    samples: theirs.map((seconds, repeat) => seconds / ours[repeat]!),
    unit: "×",
    target: { atLeast: 20 },
    detail: `${rounded(median(ours))} and ${rounded(median(theirs))} s`,
  };
}

export default async function measure(): Promise<Figure[]> {
  if ((await execa(PYTHON, ["-c", "import optuna, pymoo, redis"], { reject: false })).failed) {
    const detail = "needs a Python with optuna, pymoo and redis-py: python3, or the one in SWEEPLAB_OPTUNA_PYTHON";
    return [{ name: "against Optuna", samples: [], unit: "×", detail }];
  }
  builtCli();
  const redis = await RedisServer.start();
  try {
    return [...(await storage(redis.url)), await demonstration()];
  } finally {
    await redis.stop();
  }
}

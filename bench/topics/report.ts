import { execFileSync } from "node:child_process";
import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { MAX_TRACE_POINTS } from "@sweeplab/core";
import {
  type Extent,
  findRevision,
  RequestWriter,
  StageReader,
  Store,
  setPlanned,
  tallyRevision,
} from "@sweeplab/store";
import type { Figure } from "../figure.ts";
import { builtCli, inTemporaryFolder } from "../support/command.ts";
import { wallSeconds } from "../support/stopwatch.ts";

const REPEATS = 3;

const sweepWith = (instances: number, seeds: number): object => ({
  name: "large",
  seeds,
  budget: { evaluations: 100 },
  instances: [
    {
      generate: "cloud",
      tasks: [10, 20],
      mips: [1000, 2000, 3000],
      length: { min: 1000, max: 4000 },
      count: instances / 2,
    },
  ],
  solvers: [
    { solver: "mqhoa", params: { lambda: 1.02, population: 11, minScale: 0.2 } },
    { solver: "pso" },
    { solver: "min-min" },
  ],
});

/** Preloaded into the command, to learn its peak memory in kilobytes. */
const PEAK_MEMORY = 'data:text/javascript,process.on("exit", () => console.log(process.resourceUsage().maxRSS))';

/** The whole command, from start to exit, over a million stored trials. */
export default async function report(): Promise<Figure[]> {
  return [...(await measure(20, 10)), ...(await measure(200, 1))];
}

function measure(instances: number, seeds: number): Promise<Figure[]> {
  return inTemporaryFolder(async (cwd) => {
    const [db, out] = [join(cwd, "sweeplab.db"), join(cwd, "report.html")];
    const node = (...args: string[]): string =>
      execFileSync(process.execPath, args, { cwd, encoding: "utf8", stdio: "pipe" });
    writeFileSync(join(cwd, "sweep.json"), JSON.stringify(sweepWith(instances, seeds)));
    node(builtCli(), "run", "sweep.json", "--db", db, "--json");
    const planned = fillGrid(db, { firstInstance: 0, lastInstance: instances - 1, firstSeed: 1, lastSeed: seeds });

    const [seconds, megabytes]: [number[], number[]] = [[], []];
    const command = ["--import", PEAK_MEMORY, builtCli(), "report", "large", "--db", db, "--out", out];
    for (let repeat = 0; repeat < REPEATS; repeat++) {
      seconds.push(await wallSeconds(() => megabytes.push(Number(node(...command)) / 1024)));
    }
    const name = `report on ${planned.toLocaleString("en")} trials (${instances} instances × ${seeds} seeds)`;
    return [
      { name: `${name}, time`, samples: seconds, unit: "s", target: { atMost: 10 } },
      { name: `${name}, peak memory`, samples: megabytes, unit: "MB", target: { atMost: 1000 } },
      { name: `${name}, HTML`, samples: [statSync(out).size / 1e6], unit: "MB", target: { atMost: 5 } },
    ];
  });
}

/**
 * Running a million trials would take minutes. So the one configuration that ran is copied across a grid,
 * each copy with its own values and effort, and with rows of the size that a full trace takes.
 */
function fillGrid(path: string, extent: Extent): number {
  const store = Store.open(path);
  const { id: revision, plan } = findRevision(store, "large");
  const lane = { revision, stage: "search", entry: 0, budget: plan.budgets[0]! } as const;
  const [original] = new StageReader(store, lane.revision, lane.stage).requestedBy(lane);
  const common = { ...plan, solver: plan.entries[0]!.solver, budget: lane.budget };
  const trace = Float64Array.from({ length: 3 * MAX_TRACE_POINTS }, (_, index) =>
    index % 3 < 2 ? index + 1 : 200 - index,
  );
  const copy = store.client.prepare(`
    INSERT INTO attempts (instance, configuration, seed, status, value, evaluations, iterations, seconds, worker, run, finished_at, trace)
    SELECT instance, :id, seed, status, value * (1 + :id % 97 / 500.0 + (id + :id) * 7919 % 1009 / 5000.0),
      100 + :id, 100, seconds, worker, run, finished_at, :trace
    FROM attempts WHERE id <= :last AND configuration = :original`);
  const last = store.client.prepare("SELECT max(id) FROM attempts").pluck().get();
  const planned = store.write(() => {
    const request = new RequestWriter(store).forLane(lane, common);
    for (let point = 1; point < 5000; point++) {
      const swept = {
        lambda: (102 + 2 * (point % 50)) / 100,
        population: 11 + (Math.floor(point / 50) % 20),
        minScale: (1 + Math.floor(point / 1000)) / 5,
      };
      const { id } = request({ ...original!.params, ...swept }, extent);
      copy.run({ id, last, original: original!.id, trace: Buffer.from(trace.buffer) });
    }
    const { planned } = tallyRevision(store, revision);
    setPlanned(store, revision, planned);
    return planned;
  });
  store.close();
  return planned;
}

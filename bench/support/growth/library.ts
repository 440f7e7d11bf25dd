import { join } from "node:path";
import { Writable } from "node:stream";
import { pathToFileURL } from "node:url";
import type * as Library from "@sweeplab/library";
import { builtCli } from "../command.ts";
import { RedisServer } from "../redis-server.ts";
import { cpuSeconds } from "../stopwatch.ts";
import { AXES, TABLE_FILES, type Uses } from "./workload.ts";

const nowhere = (): Writable => new Writable({ write: (_chunk, _encoding, done) => done() });

/** The CPU time of each function of the built library that takes an input of any size, without start-up. */
export async function libraryUses(folder: string): Promise<Uses> {
  const library: typeof Library = await import(new URL("index.js", pathToFileURL(builtCli())).href);
  const options = { db: join(folder, "sweeplab.db") };
  const uses: Uses = new Map();
  const time = async <Value>(name: string, work: () => Promise<Value>): Promise<Value> => {
    let value: Value | undefined;
    uses.set(name, { seconds: await cpuSeconds(async () => (value = await work())) });
    return value!;
  };

  for (const axis of AXES) {
    const file = join(folder, `${axis}.json`);
    await time(`runSweep, all stored (${axis})`, () => library.runSweep(file, options));
    const findings = await time(`reportSweep (${axis})`, () => library.reportSweep(axis, options));
    await time(`renderFigure (${axis})`, () => Promise.all(findings.figures.map(library.renderFigure)));
    await time(`renderReport (${axis})`, () => library.renderReport(findings, "latex"));
    await time(`exportDatabase (${axis})`, () => library.exportDatabase(axis, join(folder, `${axis}.copy`), options));
    for (const view of ["summary", "ranking"]) {
      await time(`query ${view} (${axis})`, () =>
        library.query(`SELECT * FROM ${view} WHERE sweep = '${axis}'`, options),
      );
    }
  }
  for (const file of TABLE_FILES)
    await time(`compareResults ${file}`, () => library.compareResults(join(folder, file)));

  const rows = "SELECT * FROM results WHERE sweep = 'seeds'";
  await time("query results", () => library.query(rows, options));
  await time("writeQuery", () => library.writeQuery(rows, nowhere(), { ...options, format: "csv" }));
  await time("exportCsv", () => library.exportCsv("parameters", nowhere(), options));
  await time("sweepStatus", () => library.sweepStatus(undefined, options));
  await time("estimateSweep", () => library.estimateSweep(join(folder, "instances.json"), options));
  await time("confirmSweep", () => library.confirmSweep("configurations", options));
  const [largest] = await library.query("SELECT trial FROM results WHERE sweep = 'tasks' LIMIT 1", options);
  await time("replayTrial", () => library.replayTrial(Number(largest!.trial), options));
  const instance = { file: join(folder, "tasks.txt"), mips: [1, 2, 3] };
  await time("solveInstance", () => library.solveInstance(instance, { solver: "min-min" }));
  await time("runWorker, with its coordinator", () => throughRedis(library, folder));
  return uses;
}

async function throughRedis({ runSweep, runWorker }: typeof Library, folder: string): Promise<void> {
  const server = await RedisServer.start();
  const leaving = new AbortController();
  const working = runWorker({ redis: server.url, cores: 1, signal: leaving.signal });
  try {
    await runSweep(join(folder, "seeds.json"), { redis: server.url, cores: 0, db: join(folder, "relayed.db") });
  } finally {
    leaving.abort();
    await working.finally(() => server.stop());
  }
}

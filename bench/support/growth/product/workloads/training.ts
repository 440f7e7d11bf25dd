// Trials that report steps, print, and leave files.
import { RedisServer } from "../../../redis-server.ts";
import type { Meter, Workload } from "../meter.ts";
import { instanceNames, nowhere, points, ranges, writeCustom } from "./inputs.ts";
import { publishAndRemove, runAndRead } from "./reading.ts";

/** The body of a module that runs `eachStep` before each report. */
const training = (eachStep = ""): string =>
  `for (let step = firstStep; step <= steps; step++) { ${eachStep}; await report({ value: loss + 1 / step }); }`;

/** The body of a module that writes `count` distinct files. */
const saving = (count: number, bytes: number): string =>
  `for (let at = 0; at < ${count}; at++) writeFileSync(folder + "/" + at + ".bin", Buffer.alloc(${bytes}, at + " " + loss))`;

async function readSteps(meter: Meter, sweep: string): Promise<void> {
  await meter.calls(["exportCsv"], "steps", () => meter.library.exportCsv(sweep, nowhere(), { content: "steps" }));
  const path = { trial: String(await meter.trialOf(sweep)) };
  await meter.get("/trials/{trial}/curve", { path });
  await meter.get("/trials/{trial}/log", { path });
}

/** Runs a sweep on a worker that does not have the database, so that all it makes goes through Redis. */
async function throughRedis(run: (redis: string) => Promise<unknown>): Promise<void> {
  const server = await RedisServer.start();
  await run(server.url).finally(() => server.stop());
}

export const steps: Workload = async (meter, scale) => {
  writeCustom("steps", { params: points(20), steps: 500 * scale }, {}, training());
  await runAndRead(meter, "steps");
  await readSteps(meter, "steps");
  await meter.command("export steps --steps --format json");
  await meter.call("query", `SELECT * FROM steps WHERE trial = ${await meter.trialOf("steps")}`);
  await meter.get("/sweeps/{sweep}/export", { path: { sweep: "steps" }, query: { content: "steps" } });
  await publishAndRemove(meter, "steps");
  const stopped = { params: ranges(3), steps: 200 * scale };
  await meter.call("runSweep", writeCustom("long-curves", stopped, { search: { trials: 10 } }, training()));
};

/** On one instance, where trials are promoted from their checkpoints. */
export const stopping: Workload = async (meter, scale) => {
  const entry = { params: ranges(4), steps: 20, checkpoints: true, keep: ["0.bin"] };
  writeCustom("stopping", entry, { search: { trials: 6 * scale } }, training(saving(1, 100)));
  await runAndRead(meter, "stopping");
  await readSteps(meter, "stopping");
  await meter.call("extendSweep", "stopping", { trials: 7 * scale });
  await publishAndRemove(meter, "stopping");
};

export const stoppingOnInstances: Workload = async (meter, scale) => {
  const rest = { instances: instanceNames(10), search: { trials: 100 * scale } };
  writeCustom("stopping-on-instances", { params: ranges(4), steps: 20 }, rest, training());
  await runAndRead(meter, "stopping-on-instances");
  await readSteps(meter, "stopping-on-instances");
};

export const logLines: Workload = async (meter, scale) => {
  const body = `for (let line = 0; line < ${2000 * scale}; line++) console.log("line", line, random.float()); return loss;`;
  await meter.command(`run ${writeCustom("log-lines", { params: points(5) }, {}, body)}`);
  const trial = await meter.trialOf("log-lines");
  await meter.commands(`logs ${trial}`, `logs ${trial} --follow --json --server`);
  await meter.call("trialLog", trial);
  await meter.calls(["readLog"], "all", async () => {
    for await (const _event of meter.library.readLog(trial));
  });
  await meter.get("/trials/{trial}/log", { path: { trial: String(trial) } });
};

export const loggedTrials: Workload = async (meter, scale) => {
  const body = `console.log("a line of output\\n".repeat(20), loss); ${training()}`;
  const file = writeCustom("logged", { params: points(300 * scale), steps: 10 }, {}, body);
  await runAndRead(meter, "logged");
  await meter.call("exportDatabase", "logged", "logged.db");
  await meter.call("mergeDatabases", ["logged.db"], { db: "logged-merged.db" });
  await meter.call("removeSweep", "logged");
  await throughRedis((redis) =>
    meter.command(
      `run ${file} --cores 0 --db relayed.db --redis ${redis}`,
      `worker --allow-code --cores 1 --redis ${redis}`,
    ),
  );
};

/** Many files in each trial's checkpoint, which are kept too. */
export const trialFiles: Workload = async (meter, scale) => {
  const entry = { params: points(3), steps: 2, checkpoints: true, keep: ["*.bin"] };
  const file = writeCustom("trial-files", entry, {}, training(saving(30 * scale, 1000)));
  await meter.command(`run ${file}`);
  await readFiles(meter, "trial-files");
  await meter.command("artifacts trial-files --out fetched-files --server");
  await publishAndRemove(meter, "trial-files");
  const { runSweep, runWorker } = meter.library;
  await throughRedis((redis) =>
    meter.calls(["runWorker", "runSweep"], "through Redis", async () => {
      const leaving = new AbortController();
      const working = runWorker({ redis, cores: 1, allowCode: true, signal: leaving.signal });
      await runSweep(file, { redis, cores: 0, db: "relayed-files.db" }).finally(() => leaving.abort());
      await working;
    }),
  );
};

export const keptConfigurations: Workload = async (meter, scale) => {
  const entry = { params: points(100 * scale), keep: { files: ["0.bin"], best: 10 * scale } };
  const file = writeCustom("kept", entry, {}, `${saving(1, 1000)}; return loss;`);
  await meter.command(`run ${file}`);
  await meter.call("runSweep", file);
  await readFiles(meter, "kept");
  await meter.call("removeSweep", "kept");
};

export const fileSize: Workload = async (meter, scale) => {
  const body = `${saving(1, 5e6 * scale)}; return loss;`;
  await meter.command(`run ${writeCustom("file-size", { params: points(2), keep: ["0.bin"] }, {}, body)}`);
  await readFiles(meter, "file-size");
  await meter.command("artifacts file-size --out large-files");
  await publishAndRemove(meter, "file-size");
};

async function readFiles(meter: Meter, sweep: string): Promise<void> {
  const { configurations } = await meter.call("listArtifacts", sweep);
  await meter.call("saveArtifacts", sweep, `${sweep}-best`);
  await meter.get("/sweeps/{sweep}/artifacts", { path: { sweep } });
  const { hash, trial } = configurations[0]!.files[0]!;
  await meter.get("/trials/{trial}", { path: { trial } });
  await meter.get("/files/{hash}", { path: { hash } });
}

// Many shards, uploads and sweeps.
import { each } from "../../growth.ts";
import type { Workload } from "../meter.ts";
import { scheduling, smallSweep, TRIALS, twoSolvers, uploadOf, write, writeSweep } from "./inputs.ts";

/** Each shard has 200 trials at either scale. */
export const shards: Workload = async (meter, scale) => {
  const count = 2 * scale;
  const file = writeSweep("shards", scheduling(twoSolvers(20), 10, count, 8));
  const databases = each(count, (at) => `shard-${at + 1}.db`);
  await meter.command(`run ${file} --shard 1/${count} --db shard-1.db`);
  for (const [at, db] of databases.entries())
    if (at > 0) await meter.library.runSweep(file, { db, shard: `${at + 1}/${count}`, cores: 1 });
  await meter.call("mergeDatabases", databases, { db: "joined.db" });
  await meter.call("runSweep", file, { db: "joined.db" });
  await meter.call("reportSweep", "shards", { db: "joined.db" });

  const large = writeSweep("one-shard", scheduling(twoSolvers(20), 10, 100 * scale, 9));
  await meter.call("runSweep", large, { shard: `1/${100 * scale}`, db: "one-shard.db" });
};

export const uploads: Workload = async (meter, scale) => {
  const lengths = (from: number): number[] => each(500, (task) => from + task);
  const paths = each(20 * scale, (at) => write(`uploads/${at}.txt`, ...lengths(1 + at)));
  const sweep = { instances: [{ file: "uploads/*", mips: [1, 2, 3] }], solvers: [{ solver: "fcfs" }] };
  const upload = uploadOf(writeSweep("uploads", sweep), paths);
  for (const route of ["/checks", "/estimates"] as const)
    await meter.requests([`POST ${route}`], "uploads", (client) => client.upload(route, upload));
  await meter.submit(upload);
  await meter.get("/sweeps/{sweep}/definition", { path: { sweep: "uploads" } });
  await meter.call("exportBundle", "uploads", "uploads-bundle");
};

/** A sweep that is far too large to finish. */
export const plannedTrials: Workload = async (meter, scale) => {
  const file = writeSweep("endless", { ...smallSweep(0), seeds: 100 * TRIALS * scale, solvers: [{ solver: "sa" }] });
  await meter.requests(["POST /sweeps"], file, (client) => client.upload("/sweeps", uploadOf(file)));
  for (const verb of ["pause", "resume", "cancel"] as const)
    await meter.request("post", `/sweeps/{sweep}/${verb}`, { path: { sweep: "endless" } });
};

/** These stand for a database that a group has used for long. */
export const sweeps: Workload = async (meter, scale) => {
  await meter.submit(...each(6 * scale, (at) => uploadOf(writeSweep(`small-${at}`, smallSweep(at + 1)))));
  for (const route of ["/sweeps", "/sweep-page", "/workers", "/views"] as const) await meter.getOften(route, {});
  await meter.command("status");
  await meter.call("sweepStatus", undefined);
  await meter.call("mergeDatabases", ["sweeplab.db"], { db: "everything.db" });
  await meter.call("renameSweep", "small-0", "small");
  await meter.call("removeSweep", "small");
};

// The cases that every kind of sweep gets.
import type { Meter } from "../meter.ts";
import { nowhere } from "./inputs.ts";

/** Runs NAME.json with the command, and again with all stored. Then reads it as a report, a script and the dashboard do. */
export async function runAndRead(meter: Meter, sweep: string): Promise<void> {
  await meter.command(`run ${sweep}.json --cores 1`);
  await meter.call("runSweep", `${sweep}.json`, { cores: 1 });
  await read(meter, sweep);
}

export async function read(meter: Meter, sweep: string): Promise<void> {
  const findings = await meter.call("reportSweep", sweep);
  await meter.calls(["renderReport"], "html", () => meter.library.renderReport(findings, "html"));
  await meter.calls(["exportCsv"], sweep, () => meter.library.exportCsv(sweep, nowhere()));
  await meter.call("query", `SELECT * FROM ranking WHERE sweep = '${sweep}'`);
  await meter.call("sweepStatus", sweep);
  const path = { sweep };
  await meter.get("/sweeps/{sweep}/columns", { path });
  await meter.get("/sweeps/{sweep}/results", { path, query: { sort: "value", order: "desc" } });
  await meter.get("/trials/{trial}", { path: { trial: await meter.trialOf(sweep) }, query: path });
}

/** Bundles a sweep, verifies a sample of the bundle, merges that into a new database, and removes the sweep. */
export async function publishAndRemove(meter: Meter, sweep: string): Promise<void> {
  await meter.call("exportBundle", sweep, `${sweep}-bundle`);
  const db = `${sweep}-bundle/sweeplab.db`;
  const { verdict } = await meter.call("verifySweep", sweep, { sample: 4, cores: 1, db });
  if (verdict !== "agrees") throw new Error(`verifying ${sweep} gave the verdict "${verdict}"`);
  await meter.call("mergeDatabases", [db], { db: `${sweep}-merged.db` });
  await meter.call("removeSweep", sweep);
}

// Searches, which grow in their trials, parameters, objectives' fronts and revisions.
import { each } from "../../growth.ts";
import type { Workload } from "../meter.ts";
import { instanceNames, points, ranges, writeCustom, writeSweep } from "./inputs.ts";
import { publishAndRemove, read, runAndRead } from "./reading.ts";

export const parameters: Workload = async (meter, scale) => {
  const params = ranges(50 * scale);
  writeCustom("parameters", { params }, { search: { strategy: "random", trials: 200 } });
  await runAndRead(meter, "parameters");
  await meter.get("/sweeps/{sweep}/results", { path: { sweep: "parameters" }, query: { sort: "params.p7" } });
  await publishAndRemove(meter, "parameters");
  for (const strategy of ["tpe", "auto"])
    await meter.call("runSweep", writeCustom(`wide-${strategy}`, { params }, { search: { strategy, trials: 40 } }));
  const raced = { instances: instanceNames(10), search: { strategy: "race", trials: 300 } };
  await meter.call("runSweep", writeCustom("wide-race", { params }, raced));
};

/** A race that is then continued in each way, and that another search learns from. */
export const continued: Workload = async (meter, scale) => {
  const trials = 500 * scale;
  const writeRace = (name: string, params: object, search: object): string =>
    writeCustom(name, { params }, { instances: instanceNames(10), search: { strategy: "race", trials, ...search } });
  writeRace("continued", ranges(4), {});
  await runAndRead(meter, "continued");
  await meter.get("/sweeps/{sweep}/overview", { path: { sweep: "continued" }, query: { first: "sample" } });
  await meter.call("extendSweep", "continued", { trials: trials + 100 * scale });
  await meter.call("runSweep", writeRace("continued", ranges(4, { min: -0.5, max: 1 }), {}));
  await meter.call("runSweep", writeRace("hinted", ranges(4), { strategy: "auto", trials: 200, from: ["continued"] }));
  await publishAndRemove(meter, "continued");
};

/** Only the last of the extensions is timed. */
export const revisions: Workload = async (meter, scale) => {
  const sweep = { budget: { evaluations: 5 }, seeds: 1, instances: [{ generate: "cloud", tasks: 10, seed: 7 }] };
  const search = { strategy: "random", trials: 100 };
  await meter.library.runSweep(
    writeSweep("revisions", { ...sweep, solvers: [{ solver: "sa", params: "tune" }], search }),
  );
  for (const more of each(2 * scale, (at) => at + 1))
    await meter.library.extendSweep("revisions", { trials: 100 + more, cores: 1 });
  await meter.call("extendSweep", "revisions", { trials: 200 });
  await meter.call("query", "SELECT * FROM history WHERE sweep = 'revisions'");
  await read(meter, "revisions");
  await publishAndRemove(meter, "revisions");
};

export const capping: Workload = async (meter, scale) => {
  const spend = 3000 * scale;
  const rest = { objective: { runtime: "work", cutoff: 100 }, instances: instanceNames(20), search: { spend } };
  writeCustom("capping", { params: ranges(4) }, rest, "return { work: Math.min(cutoff, loss * loss * loss) };");
  await runAndRead(meter, "capping");
  await meter.call("extendSweep", "capping", { spend: (11 * spend) / 10 });
  await publishAndRemove(meter, "capping");
};

/** Every configuration is on the front, which is the costliest case. */
const TRADE_OFF = "const { p0 } = params; return { a: p0, b: 1 - p0, c: Math.sin(99 * p0), d: Math.cos(77 * p0) };";

const minimizing = (...metrics: string[]): object[] => metrics.map((minimize) => ({ minimize }));

export const fronts: Workload = async (meter, scale) => {
  for (const metrics of ["ab", "abcd"]) {
    const sweep = `front-${metrics}`;
    const rest = { objective: minimizing(...metrics), confirm: true };
    writeCustom(sweep, { params: points(300 * scale) }, rest, TRADE_OFF);
    await runAndRead(meter, sweep);
    await meter.call("query", `SELECT * FROM front WHERE sweep = '${sweep}'`);
  }
  await meter.call("reportSweep", "front-ab", { reference: [2, 2] });
};

export const frontSearch: Workload = async (meter, scale) => {
  const rest = { objective: minimizing(..."abc"), search: { trials: 20 * scale } };
  writeCustom("front-search", { params: ranges(3) }, rest, TRADE_OFF);
  await runAndRead(meter, "front-search");
};

/** k changes take k(k + 3)/2 configurations, so it is those that grow tenfold: from 9 to 90. */
export const ablation: Workload = async (meter, scale) => {
  const params = ranges(scale === 1 ? 3 : 12, { min: -1, max: 1, default: 1 });
  await meter.library.runSweep(writeCustom("changes", { params }, { search: { strategy: "random", trials: 20 } }));
  await meter.command("ablate changes --cores 1");
  await meter.call("ablateSweep", "changes");
};

// Users' solvers, which grow in their entries, files, output and failures.
import { chmodSync } from "node:fs";
import { each } from "../../growth.ts";
import type { Workload } from "../meter.ts";
import { instanceNames, points, write, writeCustom, writeModule, writeSweep } from "./inputs.ts";
import { publishAndRemove, read, runAndRead } from "./reading.ts";

const custom = (...solvers: object[]): object => ({ problem: "custom", seeds: 1, solvers });

export const entries: Workload = async (meter, scale) => {
  const module = writeModule("entries");
  const solvers = each(10 * scale, (at) => ({ name: `e${at}`, module, params: { p0: [at, at + 0.5] } }));
  writeSweep("entries", { ...custom(...solvers), seeds: 5 });
  await runAndRead(meter, "entries");
  await publishAndRemove(meter, "entries");
};

export const solverFiles: Workload = async (meter, scale) => {
  for (const at of each(100 * scale, (index) => index)) write(`lib/${at % 10}/${at}.txt`, at);
  const file = writeCustom("solver-files", { params: points(20), files: ["lib"] });
  await meter.command(`run ${file}`);
  await meter.call("runSweep", file);
  await meter.call("runSweep", file, { fresh: true });
  await meter.get("/sweeps/{sweep}/definition", { path: { sweep: "solver-files" } });
  await publishAndRemove(meter, "solver-files");
  await meter.call("runSweep", writeCustom("data", { params: points(20), data: ["lib"] }));
};

export const python: Workload = async (meter, scale) => {
  const lines = (count: number): string[] => each(count, (at) => `def f${at}(x): return x + ${at}  # "a comment"`);
  const modules = each(20 * scale, (at) => `part${at}`);
  for (const name of modules) write(`python/${name}.py`, ...lines(100));
  const objective = 'def objective(trial): return trial.params["p0"]';
  write("python/train.py", ...modules.map((name) => `import ${name}`), ...lines(300 * scale), objective);
  await meter.command("init started.yaml --python python/train.py");
  await meter.call("writePythonStarter", "started-again.yaml", "python/train.py");
  const imports = writeSweep("python-imports", custom({ python: "python/train.py:objective", params: points(5) }));
  await meter.call("runSweep", imports);
  await meter.call("runSweep", imports);

  write("quick.py", objective);
  await meter.call(
    "runSweep",
    writeSweep("python-trials", custom({ python: "quick:objective", params: points(300 * scale) })),
  );
};

/** A command whose steps are picked out of its output. */
export const patterns: Workload = async (meter, scale) => {
  const steps = 1000 * scale;
  const command = ["seq", "-f", "epoch done, rate {p0}, loss=%g", String(steps)];
  const entry = { name: "seq", command, pattern: "loss={loss}", steps, params: points(5) };
  await meter.call("runSweep", writeSweep("patterns", { ...custom(entry), objective: "loss" }));
};

/** Half of the trials fail, each with its own message. The commands would exit with status 1. */
export const failures: Workload = async (meter, scale) => {
  const body = `if (params.p0 > 0.5 && !existsSync(${JSON.stringify(`${process.cwd()}/mended`)}))
    throw new Error("no key " + Math.floor(1e9 * loss).toString(36).replace(/\\d/g, "")); return loss;`;
  await meter.call("runSweep", writeCustom("failures", { params: points(200 * scale) }, {}, body));
  await read(meter, "failures");
  await meter.call("retrySweep", "failures");
  await meter.start("/sweeps/{sweep}/retry", { path: { sweep: "failures" } });
  write("mended");
  await meter.command("retry failures --reuse");
};

/** Half of the parameters are conditional. The instances and starting configurations grow with them. */
export const irace: Workload = async (meter, scale) => {
  const pairs = each(10 * scale, (at) => at);
  write(
    "irace/parameters.txt",
    ...pairs.flatMap((at) => [`c${at} "--c${at} " c (on, off)`, `r${at} "--r${at} " r (0, 1) | c${at} == "on"`]),
    "[forbidden]",
    ...pairs.map((at) => `c${at} == "on" & r${at} > 0.999`),
  );
  const rows = each(2 * scale, (row) => pairs.map(() => `on ${(row + 1) / 100}`).join(" "));
  write("irace/starts.txt", pairs.map((at) => `c${at} r${at}`).join(" "), ...rows);
  write("irace/instances.txt", ...instanceNames(20 * scale));
  chmodSync(write("irace/target-runner", "#!/bin/sh", "echo $(($# + $3 % 5))"), 0o755);
  const scenario = write(
    "irace/scenario.txt",
    'trainInstancesDir = ""',
    'trainInstancesFile = "instances.txt"',
    'configurationsFile = "starts.txt"',
    "maxExperiments = 400",
  );
  await meter.command(`run ${scenario}`);
  const { sweep } = await meter.call("runSweep", scenario);
  await read(meter, sweep);
  await publishAndRemove(meter, sweep);
};

// What sweeplab adds to a user's solver that does next to nothing, beside irace calling the same target runner.

import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { median } from "@sweeplab/stats";
import { type Figure, rounded } from "../figure.ts";
import { builtCli, inTemporaryFolder } from "../support/command.ts";
import { RSCRIPT } from "../support/peers.ts";
import { wallSeconds } from "../support/stopwatch.ts";

const REPEATS = 3;
const TRIALS = 4000;
const MODULE_TRIALS = 200_000;
const INSTANCES = 10;
const CORES = Math.min(4, availableParallelism());

const sweepOf = (trials: number, entry: object): string =>
  JSON.stringify({
    problem: "custom",
    seeds: trials / 100,
    solvers: [{ name: "trivial", params: { x: { min: 1, max: 100, step: 1 } }, ...entry }],
  });

const FILES = {
  // Its cost is its sixth argument, the value of x, so that a race has losers to drop.
  "target-runner": "#!/bin/sh\necho $6\n",
  "parameters.txt": 'x "--x " r (0, 100)\ny "--y " r (0, 100)\n',
  "scenario.txt": `trainInstancesFile = "instances.txt"\nmaxExperiments = ${TRIALS}\nlogFile = ""\nseed = 1\n`,
  "instances.txt": Array.from({ length: INSTANCES }, (_, index) => `i${index}\n`).join(""),
  "command.json": sweepOf(TRIALS, { command: ["./target-runner", 1, 1, "{seed}", "{instance}", "--x", "{x}"] }),
  "solver.mjs": "export default ({ params }) => params.x;\n",
  "module.json": sweepOf(MODULE_TRIALS, { module: "solver.mjs" }),
};

/** Trials per second over a whole command, start-up included. `countIn` reads the trials run from its output. */
async function rateOf(words: string[], cwd: string, countIn: (output: string) => number): Promise<number> {
  let output = "";
  const seconds = await wallSeconds(() => {
    output = execFileSync(words[0]!, words.slice(1), { cwd, encoding: "utf8", stdio: "pipe", maxBuffer: 1e9 });
  });
  return countIn(output) / seconds;
}

async function measure(folder: string): Promise<Figure[]> {
  for (const [name, text] of Object.entries(FILES)) writeFileSync(join(folder, name), text, { mode: 0o755 });
  const cli = builtCli();
  const ours = (file: string): Promise<number> => {
    rmSync(join(folder, "db"), { recursive: true, force: true });
    mkdirSync(join(folder, "db"));
    const words = [process.execPath, cli, "run", file, "--json", "--cores", String(CORES), "--db", "db/results.db"];
    return rateOf(words, folder, (output) => JSON.parse(output).ran);
  };
  const irace = (parallel: number): Promise<number> =>
    rateOf([RSCRIPT, "-e", `irace::irace_cmdline("--parallel ${parallel}")`], folder, (output) =>
      Number([...output.matchAll(/# experimentsUsed\w*: (\d+)/g)].at(-1)?.[1]),
    );
  const hasIrace = spawnSync(RSCRIPT, ["-e", "library(irace)"]).status === 0;

  const rates = { module: [] as number[], command: [] as number[], scenario: [] as number[], irace: [] as number[] };
  for (let repeat = 0; repeat < REPEATS; repeat++) {
    rates.module.push(await ours("module.json"));
    if (!hasIrace) continue;
    rates.command.push(await ours("command.json"));
    rates.scenario.push(await ours("scenario.txt"));
    // Forking R for each step of a race can cost more than the other cores give.
    rates.irace.push(Math.max(await irace(1), await irace(CORES)));
  }
  const against = (name: string, own: number[], target?: Figure["target"]): Figure => ({
    name,
    samples: own.map((rate, repeat) => rate / rates.irace[repeat]!),
    unit: "×",
    target,
    detail: hasIrace
      ? `${rounded(median(own))} against ${rounded(median(rates.irace))} trials/s, the better of irace on 1 and ${CORES} cores`
      : "irace is not installed; put its Rscript on PATH, or in SWEEPLAB_RSCRIPT",
  });
  return [
    against("a trivial command against irace", rates.command, { atLeast: 1 }),
    against("the same irace scenario, run by sweeplab", rates.scenario),
    against("a trivial module against irace", hasIrace ? rates.module : [], { atLeast: 10 }),
    { name: `a trivial module on ${CORES} cores`, samples: rates.module, unit: "trials/s" },
  ];
}

export default (): Promise<Figure[]> => inTemporaryFolder(measure);

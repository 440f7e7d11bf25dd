// Records a database of the current format in test/fixtures, and what its views show, for later releases to open.
import { constants, copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { execaSync } from "execa";

const cloud = { generate: "cloud", mips: [1000, 2000], length: { min: 1000, max: 4000 } };
const small = [{ ...cloud, tasks: [6, 9], group: "small" }];
const own = (x: unknown): object => ({
  problem: "custom",
  seeds: 1,
  objective: { maximize: "accuracy" },
  solvers: [{ name: "own", module: "./own.mjs", params: { x } }],
});
const net = (x: unknown): object => ({
  problem: "custom",
  solvers: [{ name: "net", module: "./net.mjs", steps: 4, params: { x } }],
});
const range = { min: 4, max: 9, type: "real" };

const MODULES = {
  "own.mjs": `export default ({ params: { x } }) => {
    if (x === 2) throw new Error("x cannot be 2");
    while (x === 3);
    return { accuracy: x / 10, size: x };
  };`,
  "net.mjs": `export default async ({ params: { x }, steps, report }) => {
    console.log("training", x);
    for (let step = 1; step <= steps; step++) await report({ loss: x + 1 / step, size: 1 - x });
  };`,
  "sat.mjs": "export default ({ params: { need }, cutoff }) => Math.min(need, cutoff);",
  "noise.mjs": "export default () => Math.random();",
};

/** Between them they use every kind of sweep and of result. A name that comes twice gets a second revision. */
const SWEEPS: [name: string, sweep: object | string][] = [
  [
    "grid",
    {
      seeds: 2,
      instances: small,
      solvers: [{ solver: "mqhoa", params: { lambda: [2, 3], population: 4 } }, { solver: "min-min" }],
      confirm: { finalists: 1, seeds: 1 },
      test: [{ ...cloud, tasks: 7 }],
    },
  ],
  ["timed", { seeds: 1, instances: small, budget: { seconds: 0.01 }, solvers: [{ solver: "random" }] }],
  ["own", { ...own([1, 2, 3, 4]), timeout: 2 }],
  ["sampled", { ...own(range), confirm: false, search: { strategy: "random", trials: 4 } }],
  ["continued", { ...own(range), confirm: false, search: { strategy: "race", trials: 9, parallel: "auto" } }],
  ["continued", { ...own(range), confirm: false, search: { strategy: "race", trials: 12, parallel: "auto" } }],
  [
    "spelt",
    `{problem: custom, seeds: 1, confirm: false, aggregate: mean,
      solvers: [{name: echo, command: [echo, "{x}"], params: {x: [1.0, 3.10]}}]}`,
  ],
  ["stopped", { ...net({ min: 0, max: 1 }), objective: "loss", confirm: false, search: { trials: 4, parallel: 1 } }],
  ["traded", { ...net([0.25, 0.75]), objective: ["loss", "size"], seeds: 1 }],
  [
    "cut",
    {
      problem: "custom",
      objective: { runtime: "conflicts", cutoff: 100 },
      seeds: 1,
      solvers: [{ name: "sat", module: "./sat.mjs", params: { need: [30, 500] } }],
    },
  ],
];

const VIEWS = [
  "results ORDER BY sweep, stage, solver, trial, position",
  "history ORDER BY sweep, revision, stage, solver, trial, position",
  "summary ORDER BY sweep, stage, solver, configuration, instance",
  "ranking ORDER BY sweep, stage, rank",
  "sweeps ORDER BY name",
  "steps ORDER BY trial, step",
  "front ORDER BY params",
];

const folder = mkdtempSync(join(tmpdir(), "sweeplab-format-"));

function sweeplab(...args: string[]): string {
  const { exitCode, stdout, stderr } = execaSync(process.execPath, [resolve("dist/cli.js"), ...args], {
    cwd: folder,
    reject: false,
    // A database records the names of its solvers' variables.
    env: { PATH: "/usr/bin:/bin" },
    extendEnv: false,
  });
  // The status 1 says that some trials failed, as some are meant to.
  if (exitCode !== 0 && exitCode !== 1) throw new Error(stderr);
  return stdout;
}

function run(name: string, sweep: object | string, ...flags: string[]): void {
  writeFileSync(join(folder, `${name}.yaml`), typeof sweep === "string" ? sweep : JSON.stringify(sweep));
  sweeplab("run", `${name}.yaml`, ...flags);
}

for (const [name, text] of Object.entries(MODULES)) writeFileSync(join(folder, name), text);
for (const [name, sweep] of SWEEPS) run(name, sweep);
// The merge meets two results for one trial.
const noisy = { problem: "custom", seeds: 2, solvers: [{ name: "noise", module: "./noise.mjs" }] };
run("noisy", noisy);
run("noisy", noisy, "--shard", "1/2", "--db", "other.db");
sweeplab("merge", "other.db", "--db", "sweeplab.db");

const answers = VIEWS.map((view) => {
  const sql = `SELECT * FROM ${view}`;
  const rows = JSON.parse(sweeplab("query", sql, "--format", "json")) as unknown[];
  return `${JSON.stringify(sql)}: [\n${rows.map((row) => JSON.stringify(row)).join(",\n")}\n]`;
});
const format = JSON.parse(readFileSync("packages/store/src/migrations/meta/_journal.json", "utf8")).entries.length;
// A released format's files never change, so this fails where they exist.
copyFileSync(join(folder, "sweeplab.db"), `test/fixtures/format-${format}.db`, constants.COPYFILE_EXCL);
writeFileSync(`test/fixtures/format-${format}.json`, `{\n${answers.join(",\n")}\n}\n`);
rmSync(folder, { recursive: true });

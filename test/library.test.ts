import { cpSync, mkdirSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { execa } from "execa";
import { expect, test } from "vitest";
import manifest from "../package.json" with { type: "json" };
import { project } from "./support/product.ts";

const ROOT = fileURLToPath(new URL("..", import.meta.url));

/** A project with the packed package in it. Its dependencies are linked, since installing them compiles SQLite. */
async function consumer(files) {
  const user = project({ "package.json": { type: "module" }, ...files });
  const { stdout } = await execa("npm", ["pack", "--dry-run", "--json", "--ignore-scripts"], { cwd: ROOT });
  for (const { path } of JSON.parse(stdout)[0].files)
    cpSync(join(ROOT, path), user.path(`node_modules/sweeplab/${path}`));
  for (const name of [...Object.keys(manifest.dependencies), "@types/node"]) {
    mkdirSync(dirname(user.path(`node_modules/${name}`)), { recursive: true });
    symlinkSync(join(ROOT, "node_modules", name), user.path(`node_modules/${name}`));
  }
  cpSync(join(ROOT, "examples"), user.path("examples"), { recursive: true });
  const run = (program, ...args) =>
    execa(program, args, { cwd: user.folder, preferLocal: true, localDir: ROOT, reject: false });
  return { user, run };
}

test("a script runs a sweep and reads its results", async () => {
  const { run } = await consumer({});
  const { stdout, stderr } = await run("node", "examples/library.mjs");
  expect([stdout, stderr]).toEqual([expect.stringMatching(/ran 48 of 48 trials.*'min-min'.*Rank/s), ""]);
});

test("a script's query keeps two columns of one name", async () => {
  const script = `import { query, runSweep } from "sweeplab";
    await runSweep({ instances: [{ generate: "cloud", tasks: 5 }], solvers: [{ solver: "fcfs" }] }, { cores: 1 });
    console.log(JSON.stringify(await query("SELECT 1 AS a, 2 AS a")));`;
  const { run } = await consumer({ "script.mjs": script });
  expect(JSON.parse((await run("node", "script.mjs")).stdout)).toEqual([{ a: 1, "a:2": 2 }]);
});

test("a script's unusable options are refused before anything is written", async () => {
  const script = `import { existsSync } from "node:fs";
    import { runSweep, runWorker } from "sweeplab";
    const sweep = { instances: [{ generate: "cloud", tasks: 5, mips: [1, 2] }], solvers: [{ solver: "fcfs" }] };
    const calls = [runSweep(sweep, { cores: NaN }), runSweep(sweep, { memory: "2" }), runWorker({ cores: 0 })];
    for (const { reason } of await Promise.allSettled(calls)) console.log(reason.name, reason.message);
    console.log(existsSync("sweeplab.db"));`;
  const { run } = await consumer({ "script.mjs": script });
  expect((await run("node", "script.mjs")).stdout.split("\n")).toEqual([
    "InputError cores: received NaN; give a whole number, at least 0",
    'InputError memory: received "2"; give a number of megabytes',
    "InputError cores: received 0; give a whole number, at least 1",
    "false",
  ]);
});

test("the published declarations check a consumer's code, and the contract its solver", async () => {
  const { user, run } = await consumer({
    "tsconfig.json": {
      compilerOptions: { strict: true, target: "es2023", module: "nodenext", types: ["node"], outDir: "out" },
      include: ["main.ts", "examples/**/*.ts"],
    },
    "main.ts": `import { defineCustomSolver, runSweep, solverContract } from "sweeplab";
      import climb from "./examples/own-solvers/scheduling/climb.js";
      for (const { name, run } of solverContract(climb)) await run().then(() => console.log(name));
      defineCustomSolver({
        parameters: { rate: { type: "real", description: "", default: 1 } },
        // @ts-expect-error: there is no such parameter
        solve: ({ params }) => params.rat,
      });
      // @ts-expect-error: seeds is a number
      export const wrong = () => runSweep({ seeds: "many", solvers: [] });`,
  });
  const { types } = manifest.exports["."];
  await execa("tsx", ["scripts/bundle-declarations.ts", user.path(`node_modules/sweeplab/${types}`)], {
    cwd: ROOT,
    preferLocal: true,
  });
  expect(await run("tsc")).toMatchObject({ stdout: "", exitCode: 0 });
  expect(await run("node", "out/main.js")).toMatchObject({
    stdout: expect.stringMatching(/respects a budget/),
    exitCode: 0,
  });
});

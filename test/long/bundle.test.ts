import { chmodSync, cpSync, existsSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { describe, expect, it } from "vitest";
import { project } from "../support/product.ts";

/** Gives the folder of a reviewer who has its bundle. The author's folders are gone by then. */
async function published(author, name, others = []) {
  const before = await numbers(author);
  expect(before.map(({ value }) => value)).not.toContain(null);
  const { exitCode, stderr } = await author.sweeplab("export", name, "--format", "bundle", "--out", "out");
  expect(exitCode, stderr).toBe(0);
  const reviewer = project();
  cpSync(author.path("out"), reviewer.folder, { recursive: true });
  for (const { folder } of [author, ...others]) rmSync(folder, { recursive: true });
  return { reviewer, before, readme: readFileSync(reviewer.path("README.md"), "utf8") };
}

const numbers = (user, db?) => user.query("SELECT stage, solver, seed, value FROM results ORDER BY 1, 2, 3, 4", db);

async function verify(user, name, ...flags) {
  const { exitCode, stdout, stderr } = await user.sweeplab("verify", name, "--json", ...flags);
  expect(stdout, stderr).not.toBe("");
  return { exitCode, ...JSON.parse(stdout) };
}

/** Does what the README says, and expects the author's numbers both ways. */
async function expectReproduced({ reviewer, before, readme }, name) {
  const verification = await verify(reviewer, name);
  expect(verification, JSON.stringify(verification)).toMatchObject({ exitCode: 0, agree: before.length, differ: 0 });
  const [, file] = /^sweeplab run (\S+)/m.exec(readme);
  expect(await reviewer.run(file, "--db", "rerun.db")).toMatchObject({ sweep: name, failed: 0 });
  expect(await numbers(reviewer, "rerun.db")).toEqual(before);
}

function tamper(user, statement) {
  const database = new Database(user.path("sweeplab.db"));
  database.exec(statement);
  database.close();
}

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) => statSync(join(folder, name)).isFile());

const custom = (solver, rest = {}) => ({
  problem: "custom",
  seeds: 2,
  solvers: [{ name: "mine", ...solver }],
  ...rest,
});

const SQUARE = {
  "square.mjs":
    "export default ({ params: { x }, random }) => ({ value: (x - 0.3) * (x - 0.3) + random.float() / 100, size: x });",
};

describe("a bundle, once the author's folder is gone", () => {
  it("reruns built-in solvers on instance files and generators, under the sweep's present name", async () => {
    const author = project({
      "data/small.json": { tasks: [{ length: 5 }, { length: 9 }, { length: 2 }], machines: [{ mips: 1 }, { mips: 2 }] },
      "study.yaml": `seeds: 2\nbudget: {evaluations: 200}\ninstances:\n  - file: data/*.json\n  - {generate: cloud, tasks: 12}\nsolvers:\n  - solver: min-min\n    params:\n  - solver: mqhoa\n    params: {lambda: [1.10, 1.5]}\n`,
    });
    await author.run("study.yaml");
    const bundle = await published(author, "study");
    expect(filesIn(bundle.reviewer.folder).sort()).toEqual([
      "README.md",
      "data/small.json",
      "sweep.yaml",
      "sweeplab.db",
    ]);
    await expectReproduced(bundle, "study");
    expect(await bundle.reviewer.run("sweep.yaml")).toMatchObject({ ran: 0 });
  });

  it("holds the modules, commands and instances that ran, also from above the sweep file and after an edit", async () => {
    const author = project({
      "lib/offset.ts": "export const offset: number = 7;",
      "node_modules/twice/package.json": { main: "index.js" },
      "node_modules/twice/index.js": "module.exports = (x) => 2 * x;",
      "exp/solver.ts": `import twice from "twice"; import { offset } from "../lib/offset.ts";\nexport default ({ params, random }) => twice(params.x) + offset + random.float();`,
      "exp/count.sh": '#!/bin/sh\necho $(( $(cat "$1") + $(cat conf/base.txt) + $2 ))',
      "exp/conf/base.txt": "100",
      "exp/a.txt": "1",
      "exp/s.yaml": custom(
        {},
        {
          instances: [{ file: "a.txt" }],
          solvers: [
            { name: "module", module: "solver.ts", params: { x: [1, 2] } },
            { name: "command", command: ["./count.sh", "{instance}", "{seed}"], files: ["conf"] },
          ],
        },
      ),
    });
    await author.run("exp/s.yaml");
    for (const name of ["lib/offset.ts", "exp/a.txt"]) author.write(name, "edited");
    await expectReproduced(await published(author, "s"), "s");
  });

  it("holds what runs in place, and no secret, stray database or output", async () => {
    const author = project({
      "solve.cjs": `const fs = require("fs"); fs.appendFileSync("logs/calls.log", "x");\nconsole.log(require("./helper.cjs")(fs.readFileSync("data/n.txt", "utf8")) + Number(process.argv[2]));`,
      "helper.cjs": "module.exports = Number;",
      "data/n.txt": "40",
      "logs/calls.log": "",
      "placed.mjs": `import { readFileSync } from "node:fs"; import half from "half";\nexport default () => half(readFileSync(new URL("data/n.txt", import.meta.url), "utf8"));`,
      "node_modules/half/package.json": { main: "index.js" },
      "node_modules/half/index.js": "module.exports = (x) => x / 2;",
      "README.md": "the author's",
      ".env": "KEY=hunter2",
      "credentials.json": { password: "hunter2" },
      ".git/config": "hunter2",
      "s.yaml": custom(
        {},
        {
          solvers: [
            { name: "command", command: ["node", "solve.cjs", "{seed}"], inPlace: true, files: ["credentials.json"] },
            { name: "module", module: "placed.mjs", inPlace: true },
          ],
        },
      ),
    });
    await author.run("s.yaml", "--db", "old.db");
    await author.run("s.yaml");
    const bundle = await published(author, "s");
    const { reviewer, readme } = bundle;
    const files = filesIn(reviewer.folder);
    expect(files.filter((name) => /\.db|\.env|credentials|\.git|s\.yaml/.test(name))).toEqual(["sweeplab.db"]);
    for (const name of files) expect(readFileSync(reviewer.path(name), "latin1"), name).not.toContain("hunter2");
    expect(readme).toMatch(/credentials\.json.*may hold a secret/);
    expect(readme).toContain("the program node");
    expect(await verify(reviewer, "s")).toMatchObject({ exitCode: 0 });
    reviewer.write("credentials.json", {});
    await expectReproduced(bundle, "s");

    reviewer.write("data/n.txt", "41");
    expect(await verify(reviewer, "s")).toMatchObject({ exitCode: 1, differ: 4 });
  });

  it("holds files that are named by absolute paths, in words, parameters and instances", async () => {
    const disk = project({ "sets/a.txt": "1", "sets/b.txt": "2", "w1.txt": "10", "w2.txt": "20", "base.txt": "300" });
    const author = project();
    const command = ["sh", "-c", `echo $(( $(cat {instance}) + $(cat {weight}) + $(cat ${disk.path("base.txt")}) ))`];
    const params = { weight: [disk.path("w1.txt"), disk.path("w2.txt")] };
    author.write(
      "s.yaml",
      custom({ command, params }, { instances: [disk.path("sets/a.txt"), disk.path("sets/b.txt")] }),
    );
    await author.run("s.yaml");
    disk.write("base.txt", "301");
    const refused = await author.sweeplab("export", "s", "--format", "bundle", "--out", "out");
    expect(refused).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("base.txt changed since") });
    expect(existsSync(author.path("out"))).toBe(false);
    disk.write("base.txt", "300");
    await expectReproduced(await published(author, "s", [disk]), "s");
  });

  it("reruns an irace project whose instances lie elsewhere", async () => {
    const disk = project({ "set/a": "5", "set/b": "8" });
    const author = project({
      "scenario.txt": `trainInstancesDir = "${disk.path("set")}"\nexecDir = "work"\nmaxExperiments = 20\n`,
      "parameters.txt": 'x "" i (1, 9)\n',
      "work/.keep": "",
      "bin/cost": '#!/bin/sh\necho $(( ($2 - 4) * ($2 - 4) + $(cat "$1") ))',
      "target-runner": '#!/bin/sh\nexec "$(dirname "$0")/bin/cost" "$4" "$5"',
    });
    for (const name of ["target-runner", "bin/cost"]) chmodSync(author.path(name), 0o755);
    await author.run("scenario.txt");
    const bundle = await published(author, "scenario", [disk]);
    await expectReproduced(bundle, "scenario");
    expect(await bundle.reviewer.run("scenario.txt", "--db", "again.db")).toMatchObject({ failed: 0 });
  });
});

it("asks a reviewer for the programs that a module names, and none that only its bundling does", async () => {
  const author = project({
    "m.mjs": 'export default () => "mytool".length;',
    "s.yaml": custom({ module: "m.mjs" }),
    "tools/mytool": "#!/bin/sh",
    "tools/resolve": "#!/bin/sh",
  });
  for (const name of ["mytool", "resolve"]) chmodSync(author.path(`tools/${name}`), 0o755);
  await author.start(["run", "s.yaml"], { env: { PATH: author.path("tools") } });
  const { readme } = await published(author, "s");
  expect(readme).toContain("the program mytool");
  expect(readme).not.toContain("the program resolve");
});

it("refuses to write a bundle over anything, or to verify on a service", async () => {
  const user = project({
    ...SQUARE,
    "s.yaml": custom({ module: "square.mjs", params: { x: 1 } }),
    "out/mine.txt": "kept",
  });
  await user.run("s.yaml");
  for (const [args, message] of [
    [["export", "s", "--format", "bundle", "--out", "out"], "exists already"],
    [["export", "s", "--format", "bundle"], "--out FOLDER"],
    [["verify", "s", "--server", "URL"], "export --format bundle"],
    [["verify", "s", "--seed", 2], "add --sample"],
  ]) {
    expect(await user.sweeplab(...args)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(message) });
  }
  expect(filesIn(user.path("out"))).toEqual(["mine.txt"]);
});

describe("verify", () => {
  it("finds a value, a metric, parameters or code that was tampered with, and changes nothing", async () => {
    const user = project({ ...SQUARE, "s.yaml": custom({ module: "square.mjs", params: { x: [0.1, 0.5, 0.9] } }) });
    await user.run("s.yaml");
    const stored = readFileSync(user.path("sweeplab.db"));
    expect(await user.sweeplab("verify", "s")).toMatchObject({
      exitCode: 0,
      stdout: expect.stringContaining("the numbers agree"),
      stderr: expect.stringContaining("running the sweep's own code"),
    });
    expect(readFileSync(user.path("sweeplab.db")).equals(stored)).toBe(true);
    expect(await verify(user, "s", "--sample", 2)).toMatchObject({ exitCode: 0, agree: 2, stored: 6 });

    tamper(user, "UPDATE attempts SET value = value * (1 - 1e-12) WHERE id = 2");
    tamper(user, "UPDATE attempts SET metrics = json_set(metrics, '$.size', 0) WHERE id = 5");
    const { solvers, ...rest } = await verify(user, "s");
    expect(rest).toMatchObject({ exitCode: 1, verdict: "differs", agree: 4, differ: 2 });
    expect(solvers[0].differences).toMatchObject([
      { trial: 2, field: "value" },
      { trial: 5, field: "size", stored: 0 },
    ]);

    tamper(user, "DELETE FROM attempts WHERE id IN (2, 5)");
    expect(await verify(user, "s")).toMatchObject({ exitCode: 1, differ: 0, deleted: 2 });

    tamper(
      user,
      `UPDATE configurations SET params = json_set(params, '$.unused', 1) WHERE id = (SELECT max(configuration) FROM attempts)`,
    );
    tamper(user, "UPDATE blobs SET content = CAST(content || x'0a' AS BLOB) WHERE instr(content, 'sourceMappingURL')");
    const { stdout } = await user.sweeplab("verify", "s");
    expect(stdout.replace(/\s+/g, " ")).toMatch(/hash of other parameters.*solver file \w+ has been altered/);
  });

  it("names a bundle's files that are missing or changed, but not once it is merged into another database", async () => {
    const author = project({
      "a.txt": "1",
      "b.txt": "2",
      "c.txt": "3",
      "show.sh": 'cat "$1"',
      "s.yaml": custom({ command: ["sh", "show.sh", "{instance}"] }, { instances: [{ file: "*.txt" }], seeds: 1 }),
    });
    await author.run("s.yaml");
    const { reviewer } = await published(author, "s");
    for (const name of ["sweep.yaml", "a.txt", "show.sh"]) reviewer.write(name, "edited");
    rmSync(reviewer.path("b.txt"));
    const { exitCode, stdout } = await reviewer.sweeplab("verify", "s", "--sample", 1);
    expect(stdout).toContain("exported: sweep.yaml, a.txt and show.sh.\n- Missing from the bundle: b.txt.");
    expect(exitCode).toBe(1);
    await reviewer.sweeplab("merge", "sweeplab.db", "--db", "all.db");
    expect(await verify(reviewer, "s", "--db", "all.db")).toMatchObject({ exitCode: 0, agree: 3 });
  });

  it("tells what cannot be compared from what differs", async () => {
    const user = project({
      "timed.mjs": "export default ({ seed }) => ({ value: seed, fitTime: Date.now(), noise: Math.random() });",
      "slow.mjs": "export default ({ seed }) => (seed === 1 ? 1 : new Promise((end) => setTimeout(end, 1e6)));",
      "chance.mjs": "export default () => Math.random();",
      "timed.yaml": custom(
        {},
        { timeout: 2, solvers: ["timed", "slow"].map((name) => ({ name, module: `${name}.mjs` })) },
      ),
      "chance.yaml": custom({ module: "chance.mjs" }),
      "seconds.yaml": {
        seeds: 1,
        budget: { seconds: 0.05 },
        instances: [{ generate: "cloud", tasks: 200, machines: 5 }],
        solvers: [{ solver: "random" }, { solver: "min-min" }],
      },
    });
    for (const name of ["timed", "chance", "seconds"]) await user.run(`${name}.yaml`);
    expect(await verify(user, "timed")).toMatchObject({
      exitCode: 0,
      solvers: [
        { agree: 2, ignoredMetrics: ["fitTime", "noise"] },
        { agree: 1, uncompared: [{ reason: "timeout", trials: 1 }] },
      ],
    });
    expect(await verify(user, "chance")).toMatchObject({
      exitCode: 3,
      solvers: [{ differ: 0, uncompared: [{ reason: "does not repeat itself", trials: 2 }] }],
    });
    expect(await verify(user, "seconds")).toMatchObject({ exitCode: 0, differ: 0, solvers: [{}, { agree: 1 }] });
    tamper(
      user,
      "UPDATE revisions SET plan = json_set(plan, '$.entries[1].solver.version', '999') WHERE plan LIKE '%min-min%'",
    );
    expect(await verify(user, "seconds")).toMatchObject({
      exitCode: 3,
      solvers: [{}, { uncompared: [{ reason: "another version" }] }],
    });
  });

  it.each(["tpe", "race"])("checks the history of a continued %s search with parallel: auto", async (strategy) => {
    const sweep = (trials, max) =>
      custom(
        { module: "square.mjs", params: { x: { min: 0, max } } },
        { seeds: undefined, search: { strategy, trials, parallel: "auto" } },
      );
    const user = project({ ...SQUARE, "s.yaml": sweep(40, 1) });
    await user.run("s.yaml", "--cores", 3);
    user.write("s.yaml", sweep(90, 0.8));
    await user.run("s.yaml", "--cores", 2);
    expect(await verify(user, "s")).toMatchObject({
      exitCode: 0,
      searches: [{ trials: 90, repeated: 90, difference: null }],
    });

    // Each result is true, but the search is not the one that ran.
    tamper(user, "UPDATE requests SET position = 179 - position WHERE revision = 2 AND position >= 89");
    expect(await verify(user, "s")).toMatchObject({
      exitCode: 1,
      differ: 0,
      searches: [{ difference: expect.stringContaining("position 89") }],
    });
  });
});

it("runs none of a bundle's code to export, report or query it", async () => {
  const marks = project();
  const code = `import { writeFileSync } from "node:fs"; writeFileSync(${JSON.stringify(marks.path("ran"))}, ""); export default () => 1;`;
  const user = project({ "m.mjs": code, "s.yaml": custom({ module: "m.mjs" }) });
  await user.run("s.yaml");
  rmSync(marks.path("ran"));
  const db = ["--db", "out/sweeplab.db"];
  for (const args of [
    ["export", "s", "--format", "bundle", "--out", "out"],
    ["report", "s", ...db],
    ["query", "SELECT * FROM results", ...db],
  ]) {
    expect((await user.sweeplab(...args)).exitCode).toBe(0);
  }
  expect(existsSync(marks.path("ran"))).toBe(false);
  await user.sweeplab("verify", "s", ...db);
  expect(existsSync(marks.path("ran"))).toBe(true);
});

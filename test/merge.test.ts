import {
  chmodSync,
  copyFileSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import Database from "better-sqlite3";
import { execa } from "execa";
import { describe, expect, it } from "vitest";
import { exportBundle, exportDatabase, listArtifacts, removeSweep, trialLog, verifySweep } from "../dist/index.js";
import { workbench } from "./support/merging.ts";
import { CLI } from "./support/product.ts";
import { customSweep, gridSweep, TRAINER, trainingSweep } from "./support/sweeps.ts";

const fixture = (name) => readFileSync(new URL(`./fixtures/${name}`, import.meta.url));

function edit(lab, db, sql) {
  const database = new Database(lab.path(db));
  database.exec(sql);
  database.close();
}

/** Every row of every table, but for what each commit rewrites. */
const dump = (lab, db) =>
  lab
    .read(db, "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT IN ('_stamp', 'sqlite_sequence')")
    .map(({ name }) => [name, lab.rows(db, name, [])]);

const valuesOf = (lab, db, sweep) =>
  lab.rows(
    db,
    `(SELECT stage, configuration, instance, seed, status, value, seconds, worker FROM results WHERE sweep = '${sweep}')`,
    [],
  );

it("gives the same views in any order and grouping, and changes nothing the second time", async () => {
  const lab = workbench({ "s.yaml": gridSweep("s"), "typo.yaml": gridSweep("s", 1), "other.yaml": gridSweep("s", 4) });
  // One shard has an earlier revision, two overlap, and a colleague has another sweep of that name.
  await lab.run("typo.yaml", "a.db", { shard: "1/3" });
  for (const [db, shard] of Object.entries({ "a.db": "1/3", "b.db": "2/3", "c.db": "1/2" }))
    await lab.run("s.yaml", db, { shard });
  await lab.run("other.yaml", "d.db");
  edit(lab, "c.db", "UPDATE attempts SET value = value + 1");
  const inputs = ["a.db", "b.db", "c.db", "d.db"];
  const before = inputs.map(lab.hashes);

  const { sweeps } = await lab.merge(inputs, "at-once.db");
  expect(sweeps.map(({ name, files }) => [name, files.length])).toEqual([
    ["s", 3],
    [expect.stringMatching(/^s-\w{6}$/), 1],
  ]);
  await lab.merge(inputs.toReversed(), "reversed.db");
  expect(lab.views("reversed.db", [])).toEqual(lab.views("at-once.db", []));
  for (const db of inputs.toReversed()) await lab.merge([db], "in-turn.db");
  await lab.merge(["a.db", "d.db"], "ad.db");
  await lab.merge(["c.db", "b.db"], "bc.db");
  await lab.merge(["bc.db", "ad.db"], "grouped.db");
  for (const db of ["in-turn.db", "grouped.db"])
    expect(lab.views(db, ["trial"])).toEqual(lab.views("at-once.db", ["trial"]));

  const merged = dump(lab, "at-once.db");
  expect(await lab.merge([...inputs, "grouped.db"], "at-once.db")).toMatchObject({ added: 0, differing: 0 });
  expect(dump(lab, "at-once.db")).toEqual(merged);
  expect(inputs.map(lab.hashes)).toEqual(before);
});

describe("shards and a colleague's run with other results", () => {
  it("stay two sweeps with their own rows, in any order", async () => {
    const lab = workbench({ "s.yaml": { ...gridSweep("s"), confirm: { finalists: 2, seeds: 1 } } });
    for (const db of ["hers.db", "same.db"]) await lab.run("s.yaml", db);
    for (const index of [1, 2, 3]) await lab.run("s.yaml", `${index}.db`, { shard: `${index}/3` });
    await lab.run("s.yaml", "again.db", { shard: "2/3" });
    edit(lab, "again.db", "UPDATE attempts SET value = value + 2");
    edit(lab, "hers.db", "UPDATE attempts SET value = value + 1");
    const mine = ["1.db", "2.db", "3.db"].flatMap((db) => valuesOf(lab, db, "s")).sort();
    const hers = valuesOf(lab, "hers.db", "s");
    const namesIn = (db) => lab.read(db, "SELECT name FROM sweeps ORDER BY name").map(({ name }) => name);

    // Each word is one merge. A target that starts with "own" is a copy of shard 1.
    const orders = {
      "after.db": "1,2,3 hers",
      "before.db": "hers 3 2 1",
      "between.db": "1,3 hers 2",
      "at-once.db": "hers,1,2,3,again",
      "twice.db": "1,again hers 3 2",
      "grouped.db": "hers,2 between",
      "own-at-once.db": "hers,2,3",
      "own-in-turn.db": "hers 2 again 3",
    };
    for (const [db, order] of Object.entries(orders)) {
      if (db.startsWith("own")) copyFileSync(lab.path("1.db"), lab.path(db));
      for (const names of order.split(" "))
        await lab.merge(
          names.split(",").map((name) => `${name}.db`),
          db,
        );
      expect(
        namesIn(db).map((name) => valuesOf(lab, db, name)),
        db,
      ).toEqual([mine, hers]);
    }

    // A run with equal results joins them, and a shard that lost to its repetition is still known afterwards.
    await lab.merge(["1.db", "2.db", "3.db", "same.db"], "equal.db");
    await lab.merge(["1.db", "2.db", "3.db", "again.db"], "finished.db");
    await lab.run("s.yaml", "finished.db");
    await lab.merge(["again.db"], "finished.db");
    expect(["equal.db", "finished.db"].map(namesIn)).toEqual([["s"], ["s"]]);

    // The merge says that an unfinished sweep takes the other's results, and its way out works.
    const { stdout } = await lab.sweeplab("merge", "1.db", "3.db", "hers.db", "--db", "partial.db");
    expect(stdout).toMatch(/since its results or finalists differ.*\nwarning: where "s" has no result.* that of "s-/);
    await lab.merge(["finished.db"], "partial.db");
    expect(namesIn("partial.db").map((name) => valuesOf(lab, "partial.db", name))).toEqual([
      valuesOf(lab, "finished.db", "s"),
      hers,
    ]);

    // The target's own shard keeps its results, although the other's are earlier.
    const own = valuesOf(lab, "again.db", "s");
    await lab.merge(["2.db"], "again.db");
    expect(valuesOf(lab, "again.db", "s")).toEqual(own);
  });
});

describe("colleagues' databases", () => {
  it("leave each sweep its own rows where results differ, through later merges, runs and exports", async () => {
    const sweep = { ...gridSweep("s"), confirm: { finalists: 2, seeds: 1 } };
    const lab = workbench({ "s.yaml": sweep, "t.yaml": gridSweep("t", 2) });
    for (const db of ["mine.db", "same.db", "hers.db"]) await lab.run("s.yaml", db);
    await lab.run("t.yaml", "his.db");
    edit(lab, "hers.db", "UPDATE attempts SET value = value + 1 WHERE seed = 1");
    edit(lab, "his.db", "UPDATE attempts SET status = 'failed', value = NULL WHERE seed = 2");
    const [mine, hers, his] = [
      valuesOf(lab, "mine.db", "s"),
      valuesOf(lab, "hers.db", "s"),
      valuesOf(lab, "his.db", "t"),
    ];

    expect(await lab.merge(["same.db"], "mine.db")).toMatchObject({
      differing: 0,
      sweeps: [{ name: "s", state: "finished" }],
    });
    const { stdout } = await lab.sweeplab("merge", "hers.db", "his.db", "--db", "mine.db");
    const [, name] = /"s" from hers.db is kept as "(s-\w+)"/.exec(stdout);
    expect(stdout).toContain("16 trials came with differing results");
    const differing = lab.read("mine.db", /sweeplab query --db mine.db "(.*)"/.exec(stdout)[1]);
    expect(differing.filter(({ sweep }) => sweep === "s")).toHaveLength(16);

    await lab.merge(["mine.db", "hers.db"], "all.db");
    for (const db of ["mine.db", "all.db"]) {
      expect(["s", name, "t"].map((sweep) => valuesOf(lab, db, sweep))).toEqual([mine, hers, his]);
    }
    await exportDatabase(name, lab.path("exported.db"), { db: lab.path("mine.db") });
    expect(valuesOf(lab, "exported.db", name)).toEqual(hers);
    await removeSweep(name, { db: lab.path("mine.db") });
    lab.write("s.yaml", { ...sweep, seeds: 4 });
    await lab.run("s.yaml", "mine.db");
    const searched = (rows) => rows.filter((row) => row.includes('"search"'));
    expect(valuesOf(lab, "mine.db", "s")).toEqual(expect.arrayContaining(searched(mine)));
    expect(await lab.run("t.yaml", "mine.db", { retryFailed: true })).toMatchObject({ failed: 0, ran: 0 });
  });

  it("may differ in a second objective alone, which the printed command lists", async () => {
    const lab = workbench({ "s.yaml": { ...gridSweep("s", 1), objective: ["makespan", "imbalance"] } });
    for (const db of ["my $own.db", "hers.db"]) await lab.run("s.yaml", db);
    edit(lab, "hers.db", "UPDATE attempts SET other_values = '[7]' WHERE id = 1");
    const { stdout } = await lab.sweeplab("merge", "hers.db", "--db", "my $own.db");
    expect(stdout).toContain("1 trial came with differing results");
    const [, query] = /sweeplab (query .*)/.exec(stdout);
    const listed = await execa("sh", ["-c", `"$0" "$1" ${query} --format json`, process.execPath, CLI], {
      cwd: lab.folder,
    });
    expect(JSON.parse(listed.stdout)).toMatchObject(Array(2).fill({ results: expect.stringContaining(" [7]") }));
  });

  it("continue a sweep that a copy took further, and keep two copies apart that went separate ways", async () => {
    const lab = workbench({ "1.yaml": gridSweep("s", 1), "2.yaml": gridSweep("s", 2), "3.yaml": gridSweep("s", 3) });
    await lab.run("1.yaml", "mine.db");
    for (const seeds of [2, 3]) {
      copyFileSync(lab.path("mine.db"), lab.path(`${seeds}.db`));
      await lab.run(`${seeds}.yaml`, `${seeds}.db`);
    }
    expect((await lab.merge(["2.db"], "mine.db")).sweeps).toMatchObject([{ name: "s", revision: 2, done: 16 }]);
    expect((await lab.merge(["3.db"], "mine.db")).sweeps).toMatchObject([{ originalName: "s", revision: 2, done: 24 }]);
    const merged = dump(lab, "mine.db");
    await lab.merge(["3.db", "2.db"], "mine.db");
    expect(dump(lab, "mine.db")).toEqual(merged);
    expect(lab.read("mine.db", "SELECT done FROM sweeps ORDER BY name")).toEqual([{ done: 16 }, { done: 24 }]);
  });

  it("bring a search with its pruned trials, which then goes on as it would have", async () => {
    const search = (trials) => ({ search: { strategy: "auto", trials, parallel: 1 } });
    const sweep = (trials) => trainingSweep({ x: { min: 0, max: 1 } }, { steps: 9, checkpoints: true }, search(trials));
    const lab = workbench({ "trainer.mjs": TRAINER, "s.yaml": sweep(6), "other.yaml": gridSweep("other") });
    await lab.run("other.yaml", "all.db");
    expect((await lab.run("s.yaml", "hers.db")).pruned).toBeGreaterThan(0);
    await lab.merge(["hers.db"], "all.db");
    await removeSweep("other", { db: lab.path("all.db") });
    expect(lab.views("all.db", ["trial"])).toEqual(lab.views("hers.db", ["trial"]));
    const checkpoints = "(SELECT seed, step, cost, hashes FROM checkpoints)";
    expect(lab.rows("all.db", checkpoints)).toEqual(lab.rows("hers.db", checkpoints));
    expect(await verifySweep("training", { db: lab.path("all.db"), sample: 1, cores: 1 })).toMatchObject({
      differ: 0,
      searches: [{ difference: null, unchecked: 0 }],
    });
    lab.write("s.yaml", sweep(8));
    for (const db of ["all.db", "hers.db"]) await lab.run("s.yaml", db);
    expect(lab.rows("all.db", "results")).toEqual(lab.rows("hers.db", "results"));
  });

  it("may be of format 2 and read-only, and stay so", async () => {
    const files = { "old.db": fixture("format-2.db"), "searches.db": fixture("format-2-searches.db") };
    const lab = workbench({ ...files, "upgraded.db": files["old.db"] });
    chmodSync(lab.path("old.db"), 0o444);
    await lab.merge(["old.db"], "all.db");
    await lab.query("SELECT 1", "upgraded.db");
    expect(lab.views("all.db", [])).toEqual(lab.views("upgraded.db", []));
    await lab.merge(["searches.db", "upgraded.db"], "all.db");
    expect(lab.rows("all.db", "results")).toEqual(expect.arrayContaining(lab.rows("upgraded.db", "results")));
    for (const [name, content] of Object.entries(files))
      expect(readFileSync(lab.path(name)).equals(content)).toBe(true);
    expect(readdirSync(lab.folder).filter((name) => name.includes("old.db"))).toEqual(["old.db"]);
  });
});

it("carries steps, logs, files and sources from shards in other folders, so that the run repeats none of their work", async () => {
  const entry = { keep: ["model.bin"], data: ["data.txt"], files: ["large.bin"] };
  const sweep = trainingSweep({ x: [0.1, 0.3, 0.9] }, entry, { seeds: 2 });
  const trainer = TRAINER.replace("  let state", '  console.log("training " + x);\n  let state');
  const lab = workbench();
  for (const folder of ["home", "node1", "node2"]) {
    const files = {
      "s.yaml": sweep,
      "trainer.mjs": trainer,
      "data.txt": "1",
      "large.bin": Buffer.alloc(2.5e6, "large"),
    };
    for (const [name, content] of Object.entries(files)) lab.write(`${folder}/${name}`, content);
  }
  for (const index of [1, 2]) await lab.run(`node${index}/s.yaml`, `node${index}/s.db`, { shard: `${index}/2` });
  expect(await lab.merge(["node1/s.db", "node2/s.db"], "all.db")).toMatchObject({
    added: 6,
    missingFiles: 0,
    sweeps: [{ name: "training", state: "finished" }],
  });
  for (const folder of ["node1", "node2"]) rmSync(lab.path(folder), { recursive: true });

  expect(await lab.run("home/s.yaml", "all.db")).toMatchObject({ reused: 6, ran: 0 });
  const db = lab.path("all.db");
  expect(lab.read("all.db", "SELECT count(rerun_value) AS reruns FROM sought_files")).toEqual([{ reruns: 0 }]);
  expect((await listArtifacts("training", { db })).configurations).toMatchObject([{ params: '{"x":0.3}' }]);
  expect(lab.rows("all.db", "steps")).toHaveLength(24);
  for (const { trial, x } of lab.read("all.db", "SELECT trial, params ->> 'x' AS x FROM results")) {
    expect(JSON.stringify(await trialLog(trial, { db }))).toContain(`training ${x}`);
  }
  await exportBundle("training@1", lab.path("bundle"), { db });
  expect(readFileSync(lab.path("bundle/large.bin")).equals(readFileSync(lab.path("home/large.bin")))).toBe(true);
});

it("says that a shard stays apart for its code, and leaves the name to the others", async () => {
  const solver = { name: "echo", command: ["sh", "echo.sh", "{x}"], params: { x: [1, 2, 3] } };
  const lab = workbench({ "s.yaml": customSweep([solver]) });
  for (const index of [2, 1, 3]) {
    lab.write("echo.sh", `echo "$1"${index === 2 ? " # a comment" : ""}`);
    await lab.run("s.yaml", `${index}.db`, { shard: `${index}/3` });
  }
  const { stdout } = await lab.sweeplab("merge", "1.db", "2.db", "3.db");
  expect(stdout).toMatch(/"s" from 2.db is kept as "s-\w+", since its solver's code .* run it again into a new file/);
});

it("refuses shards that differed in a variable which the solver reads, or on request leaves the doubt to the run", async () => {
  const solver = { name: "scaled", command: ["sh", "-c", 'echo "{x}$SCALE"'], params: { x: [1, 2] } };
  const lab = workbench({ "s.yaml": customSweep([solver]) });
  const run = (env, ...flags) => lab.start(["run", "s.yaml", ...flags], { env });
  await Promise.all([
    run({ SCALE: "0", PART: "1" }, "--shard", "1/2", "--db", "1.db"),
    run({ SCALE: "0", PART: "2" }, "--shard", "2/2", "--db", "2.db"),
    run({ SCALE: "00" }, "--shard", "2/2", "--db", "odd.db"),
  ]);
  await lab.merge(["1.db", "2.db"], "even.db");
  expect(await lab.sweeplab("merge", "odd.db", "1.db", "2.db", "--db", "mixed.db")).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(/variable SCALE.*: odd.db \(shard 2\/2\) did not run like 1.db .* 2.db .*new files/),
  });
  expect(existsSync(lab.path("mixed.db"))).toBe(false);
  const before = dump(lab, "even.db");
  await expect(lab.merge(["odd.db"], "even.db")).rejects.toThrow(/odd.db .* did not run like .*even.db \(2 shards/);
  expect(dump(lab, "even.db")).toEqual(before);
  await lab.sweeplab("merge", "1.db", "odd.db", "--db", "mixed.db", "--allow-mixed");
  const [even, mixed] = await Promise.all(["even.db", "mixed.db"].map((db) => run({ SCALE: "0" }, "--db", db)));
  expect(even.exitCode).toBe(0);
  expect(mixed).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("SCALE differed between the shards") });
});

it("refuses a bad file before it changes anything, and can be repeated after an interruption", async () => {
  const lab = workbench({ "s.yaml": gridSweep("s", 40), "notes.txt": "text", "empty.db": "" });
  for (const index of [1, 2, 3]) await lab.run("s.yaml", `${index}.db`, { shard: `${index}/3` });
  const content = readFileSync(lab.path("2.db"));
  const [{ page }] = lab.read("2.db", "SELECT rootpage AS page FROM sqlite_schema WHERE name = 'attempts'");
  writeFileSync(lab.path("cut.db"), content.subarray(0, content.length / 2));
  writeFileSync(lab.path("damaged.db"), Buffer.from(content).fill(7, (page - 1) * 4096, page * 4096));
  for (const name of ["newer.db", "arm.db"]) lab.write(name, content);
  edit(lab, "newer.db", "PRAGMA user_version = 99");
  edit(lab, "arm.db", "UPDATE identity SET fingerprint = 'other'");
  edit(lab, "foreign.db", "CREATE TABLE results (value)");
  symlinkSync("3.db", lab.path("link.db"));
  const before = dump(lab, "3.db");
  const refusals = {
    "missing.db": "there is no database at",
    "notes.txt": "is not a sweeplab database",
    "empty.db": "is not a sweeplab database",
    "foreign.db": "is not a sweeplab database",
    "cut.db": "damaged",
    "damaged.db": "damaged",
    "newer.db": "newer sweeplab",
    "arm.db": "floating-point functions differ",
    "link.db": "is the database to merge into",
  };
  for (const [file, text] of Object.entries(refusals)) {
    await expect(lab.merge(["1.db", file], "3.db"), file).rejects.toThrow(
      new RegExp(`${file}.*${text}|${text}.*${file}`),
    );
  }
  await expect(lab.merge(["arm.db"], "3.db")).rejects.toThrow("floating-point functions differ");
  await expect(lab.merge(["1.db", "damaged.db"], "new.db")).rejects.toThrow("damaged");
  expect([dump(lab, "3.db"), existsSync(lab.path("new.db"))]).toEqual([before, false]);

  const stop = new AbortController();
  const onProgress = ({ phase, done }) => phase === "adding" && done === 1 && stop.abort(new Error("stopped"));
  await expect(lab.merge(["1.db", "2.db"], "3.db", { signal: stop.signal, onProgress })).rejects.toThrow("stopped");
  expect((await lab.merge(["1.db", "2.db"], "3.db")).sweeps).toMatchObject([
    { done: 320, shards: ["1/3", "2/3", "3/3"] },
  ]);
});

it("is killed in the middle of an input, and then ends as if it had not been", async () => {
  const lab = workbench({ "s.yaml": gridSweep("s") });
  for (const index of [1, 2]) await lab.run("s.yaml", `${index}.db`, { shard: `${index}/2` });
  await lab.merge(["1.db", "2.db"], "whole.db");
  await lab.merge(["1.db"], "cut.db");
  const before = dump(lab, "cut.db");
  // This comes after the input's attempts and revisions have been copied, and before they are committed.
  lab.write(
    "kill.cjs",
    `const { prototype } = require("node:module").createRequire(${JSON.stringify(CLI)})("better-sqlite3");
    const { prepare } = prototype;
    prototype.prepare = function (sql) {
      if (sql.startsWith("DROP TABLE temp.")) process.kill(process.pid, "SIGKILL");
      return prepare.call(this, sql);
    };`,
  );
  const killed = await lab.start(["merge", "2.db", "--db", "cut.db"], { env: { NODE_OPTIONS: "-r ./kill.cjs" } });
  expect(killed.signal).toBe("SIGKILL");
  expect(dump(lab, "cut.db")).toEqual(before);
  expect(await lab.merge(["1.db", "2.db"], "cut.db")).toMatchObject({ added: 12, present: 12 });
  expect(lab.views("cut.db", ["trial"])).toEqual(lab.views("whole.db", ["trial"]));
});

import * as fs from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { Store } from "@sweeplab/store";
import Database from "better-sqlite3";
import { describe, expect, it } from "vitest";
import { readLog } from "../../packages/store/src/file/log.ts";
import { canMount, fuseMount, inContainer } from "../support/mounts.ts";
import { project, until } from "../support/product.ts";
import { endlessSweep, gridSweep, SLEEPER, sleepingSweep } from "../support/sweeps.ts";

const RELEASED = fs.readFileSync(new URL("../fixtures/format-2.db", import.meta.url));

/** A folder with a sweep that never ends, whose trials each log their start, and a quick one. */
function lab() {
  const user = project({ "sleeper.mjs": SLEEPER, "quick.yaml": gridSweep("quick"), "data/.keep": "" });
  const log = user.path("starts.log");
  user.write("slow.yaml", sleepingSweep({ ms: 100, log }, { seeds: 100_000 }));
  const starts = () => (fs.existsSync(log) ? fs.readFileSync(log, "utf8").split("\n").length - 1 : 0);
  const count = async (db, sweep = "sleeping") =>
    (await user.query(`SELECT count(*) AS n FROM results WHERE sweep = '${sweep}'`, db))[0].n;
  const progresses = (by = 8) => {
    const wanted = starts() + by;
    return until(() => starts() >= wanted);
  };
  /** Wrapped, since awaiting a process itself would wait for its end. */
  async function running(db) {
    const run = user.start(["run", "slow.yaml", "--cores", 1, "--db", db]);
    await progresses();
    return { run };
  }
  /** A kill just as SQLite starts its log over leaves no commit there, and is repeated. */
  async function crashed(db, tries = 3) {
    const { run } = await running(db);
    run.kill("SIGKILL");
    await run;
    if (tries > 1 && !readLog(`${db}-wal`)) await crashed(db, tries - 1);
  }
  const quick = (db, options) => user.start(["run", "quick.yaml", "--cores", 1, "--db", db], options);
  return { ...user, db: user.path("data/a.db"), starts, count, progresses, running, crashed, quick };
}

const refusal = (pattern) => ({ exitCode: 2, stderr: expect.stringMatching(pattern) });
const succeeded = { exitCode: 0 };

function expectSound(path) {
  const client = new Database(path, { fileMustExist: true });
  expect(client.pragma("integrity_check", { simple: true })).toBe("ok");
  client.close();
}

describe("on one mount", () => {
  it("lets runs and readers work together, also through a symbolic link, and leaves no lease", async () => {
    const user = lab();
    fs.symlinkSync(user.db, user.path("link.db"));
    const { run } = await user.running("link.db");
    expect(await user.quick(user.db)).toMatchObject(succeeded);
    expect(await user.count("link.db", "quick")).toBe(24);
    run.kill("SIGINT");
    await run;
    expect(fs.readdirSync(user.path("data/.a.db.locks")).filter((name) => /lease|alive/.test(name))).toEqual([]);
    expect(fs.existsSync(`${user.db}-wal`)).toBe(false);
  });

  it("carries on after a kill without waiting, also in a copy of the folder", async () => {
    const user = lab();
    await user.crashed(user.db);
    fs.cpSync(user.path("data"), user.path("copy"), { recursive: true });
    for (const db of [user.db, "copy/a.db"]) {
      expect(await user.sweeplab("status", "--db", db)).toMatchObject({ exitCode: 0, stderr: "" });
      expect(await user.count(db)).toBeGreaterThan(2);
    }
  });

  it("writes under only one of two hard links", async () => {
    const user = lab();
    const { run } = await user.running(user.db);
    fs.linkSync(user.db, user.path("b.db"));
    expect(await user.quick("b.db")).toMatchObject(refusal(`under another name, by process ${run.pid} `));
    expect(await user.quick(user.db)).toMatchObject(succeeded);
    run.kill("SIGKILL");
    await run;
    const stored = await user.count(user.db);
    expect(await user.quick("b.db")).toMatchObject(refusal(/hard link.*use .*a\.db/));
    expect(await user.count("b.db")).toBe(stored);
    expect(await user.quick(user.db)).toMatchObject(succeeded);
    expectSound(user.db);
  });
});

describe.skipIf(!canMount)("across mounts", () => {
  async function mounted() {
    const user = lab();
    const [here, there] = [await fuseMount(user.path("data")), await fuseMount(user.path("data"))];
    return { user, here: join(here, "a.db"), there: join(there, "a.db") };
  }

  it("refuses another mount by naming the holder, until that one has ended", async () => {
    const { user, here, there } = await mounted();
    const { run } = await user.running(here);
    const named = refusal(`in use by process ${run.pid} on ${hostname()}`);
    expect(await user.quick(there)).toMatchObject(named);
    expect(await user.sweeplab("status", "--db", user.db)).toMatchObject(named);
    expect(await user.quick(here)).toMatchObject(succeeded);
    run.kill("SIGINT");
    await run;
    expect(await user.sweeplab("status", "--db", there)).toMatchObject({ exitCode: 0, stderr: "" });
    expectSound(user.db);
  });

  it("lets only one mount of several that start together run", async () => {
    const { user, here, there } = await mounted();
    user.write("endless.yaml", endlessSweep("endless"));
    const runs = [here, there, user.db].map((db) => user.start(["run", "endless.yaml", "--cores", 1, "--db", db]));
    await until(() => runs.filter((run) => run.exitCode === 2).length === 2);
    for (const run of runs) run.kill("SIGINT");
    const ends = await Promise.all(runs);
    expect(ends.filter(({ stderr }) => stderr.includes("is in use by process"))).toHaveLength(2);
    expectSound(user.db);
  });

  it("does not go by what a mount cached just before the other let go", async () => {
    const { here, there } = await mounted();
    const first = Store.open(here, { create: true });
    for (const ending of ["", "-wal", "-shm"]) expect(fs.existsSync(`${there}${ending}`)).toBe(true);
    const { id } = first.identity;
    first.close();
    const second = Store.open(there);
    expect(second.identity.id).toBe(id);
    second.close();
  });

  it("keeps the lease through a query that blocks its process", async () => {
    const { user, here, there } = await mounted();
    await user.quick(here);
    const endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n";
    const query = user.sweeplab("query", endless, "--db", here);
    await until(() => fs.existsSync(`${user.db}-shm`));
    expect(await user.quick(there)).toMatchObject(refusal(`in use by process ${query.pid} `));
  });

  it("takes over from a killed run, with its results", async () => {
    const { user, here, there } = await mounted();
    await user.crashed(here);
    expect(await user.quick(there)).toMatchObject({ exitCode: 0, stderr: expect.stringContaining("up to 10 s") });
    expect(await user.count(here)).toBeGreaterThan(2);
    expectSound(user.db);
  });

  it("takes over from a suspended run, which never writes again", async () => {
    const { user, here, there } = await mounted();
    const { run: first } = await user.running(here);
    first.kill("SIGSTOP");
    expect(await user.quick(there)).toMatchObject(succeeded);
    expect(await user.quick(here)).toMatchObject(refusal(`taken over from process ${first.pid} `));
    const { run: second } = await user.running(there);
    first.kill("SIGCONT");
    expect(await first).toMatchObject(refusal("was taken over"));
    await user.progresses();
    second.kill("SIGINT");
    expect(await second).toMatchObject({ exitCode: 130 });
    expect(await user.count(here, "quick")).toBe(24);
    expectSound(user.db);
  });

  it("shares a volume with a container, but not a file that is mounted by itself", async () => {
    const user = lab();
    user.write("volume/a.db", "");
    await user.running(user.db);
    const volume = { prefix: inContainer(user.path("data"), user.path("volume")) };
    expect(await user.quick("volume/a.db", volume)).toMatchObject(succeeded);
    const file = { prefix: inContainer(user.db, user.path("volume/a.db")) };
    expect(await user.quick("volume/a.db", file)).toMatchObject(refusal("under another name"));
  });
});

describe("a file that goes during a run", () => {
  it.each([
    ["is moved", (user) => fs.renameSync(user.db, user.path("b.db")), /is in (\S+\/b\.db);/],
    [
      "is moved with its folder",
      (user) => fs.renameSync(user.path("data"), user.path("old")),
      /is in (\S+old\/a\.db);/,
    ],
    ["is deleted", (user) => fs.rmSync(user.db), /is in (\S+rescued\S+);/],
    [
      "is deleted with its folder",
      (user) => fs.rmSync(user.path("data"), { recursive: true }),
      /is in (\S+rescued\S+);/,
    ],
    ["is replaced", (user) => fs.renameSync(user.path("backup.db"), user.db), /is in (\S+rescued\S+);/],
    ["is overwritten", (user) => fs.copyFileSync(user.path("backup.db"), user.db), /is in (\S+rescued\S+);/],
    ["loses its log", (user) => fs.rmSync(`${user.db}-wal`), /is in (\S+a\.db);/],
  ])("keeps every result when it %s, and says where", async (_, disturb, where) => {
    const user = lab();
    await user.quick(user.db);
    fs.copyFileSync(user.db, user.path("backup.db"));
    const { run } = await user.running(user.db);
    const stored = await user.count(user.db);
    disturb(user);
    const { exitCode, stderr } = await run;
    expect({ exitCode, stderr }).toMatchObject(refusal(where));
    const saved = where.exec(stderr)[1];
    expectSound(saved);
    // Only the trial that was running may be missing.
    expect(await user.count(saved)).toBeGreaterThanOrEqual(Math.max(stored, user.starts() - 1));
    expect(await user.count(saved, "quick")).toBe(24);
    for (const path of [saved, saved.replace(/([^/]+)$/, ".$1.locks")]) fs.rmSync(path, { recursive: true });
  });
});

describe("after a crash", () => {
  it("refuses a backup copied over the database, and changes neither it nor the log", async () => {
    const user = lab();
    await user.quick(user.db);
    const backup = fs.readFileSync(user.db);
    await user.crashed(user.db);
    const [main, log] = [user.db, `${user.db}-wal`].map((path) => fs.readFileSync(path));
    fs.writeFileSync(user.db, backup);
    expect(await user.quick(user.db)).toMatchObject(refusal("a.db-wal does not belong to"));
    expect(await user.sweeplab("status", "--db", user.db)).toMatchObject(refusal("a.db-wal does not belong to"));
    expect([fs.readFileSync(user.db).equals(backup), fs.readFileSync(`${user.db}-wal`).equals(log)]).toEqual([
      true,
      true,
    ]);
    fs.writeFileSync(user.db, main);
    expect(await user.count(user.db)).toBeGreaterThan(2);
  });

  it("keeps a log whose main file was moved, and reads it under the new name", async () => {
    const user = lab();
    await user.crashed(user.db);
    fs.cpSync(user.path("data"), user.path("whole"), { recursive: true });
    fs.renameSync(user.db, user.path("b.db"));
    expect(await user.quick(user.db)).toMatchObject(refusal("a.db-wal holds its latest results"));
    expect(await user.count("b.db")).toBe(await user.count("whole/a.db"));
  });
});

describe.skipIf(!canMount)("on a read-only mount", () => {
  const readOnly = (user) => {
    user.write("tmp/.keep", "");
    const prefix = inContainer(user.path("data"), user.path("data"), "ro");
    return (...args) => user.start([...args, "--db", user.db], { prefix, env: { TMPDIR: user.path("tmp") } });
  };

  it.each([
    ["a closed database", (user) => user.quick(user.db), "quick"],
    ["a crashed database", (user) => user.quick(user.db).then(() => user.crashed(user.db)), "quick"],
    ["a database in use", (user) => user.quick(user.db).then(() => user.running(user.db)), "quick"],
    ["an earlier format", (user) => fs.writeFileSync(user.db, RELEASED), "timed"],
  ])("reads %s, refuses to write, and leaves no copy", async (_, make, sweep) => {
    const user = lab();
    await make(user);
    const sweeplab = readOnly(user);
    const sql = `SELECT min(trial) FROM results WHERE sweep = '${sweep}' AND status = 'ok'`;
    const trial = (await sweeplab("query", sql, "--format", "csv")).stdout.split(/\s+/)[1];
    const exported = ["export", sweep, "--format", "sqlite", "--out", "out.db"];
    for (const command of [["status"], ["report", sweep], ["export", sweep], exported, ["replay", trial]]) {
      expect(await sweeplab(...command), command.join(" ")).toMatchObject(succeeded);
    }
    expect(await user.count("out.db", sweep)).toBe(await user.count(user.db, sweep));
    expect(await sweeplab("run", "quick.yaml")).toMatchObject(refusal("read-only"));
    expect(await sweeplab("confirm", sweep)).toMatchObject(refusal("read-only"));
    expect(fs.readdirSync(user.path("tmp")).filter((name) => name.startsWith("sweeplab-copy"))).toEqual([]);
  });

  it("reads the results that are only in a log, without its index", async () => {
    const user = lab();
    await user.crashed(user.db);
    fs.rmSync(`${user.db}-shm`);
    const { stdout } = await readOnly(user)("query", "SELECT count(*) AS n FROM results", "--format", "json");
    expect(JSON.parse(stdout)).toEqual([{ n: await user.count(user.db) }]);
  });
});

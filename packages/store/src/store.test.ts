import { copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { configurationHasher, hashBytes, mathFingerprint, resolveObjective } from "@sweeplab/core";
import Database from "better-sqlite3";
import { describe, expect, it, onTestFinished } from "vitest";
import * as api from "./index.ts";

const { Store } = api;
const worker = { name: "w", host: "h", cpu: "c", version: "1", fingerprint: mathFingerprint() };
const INSTANCES = { easy: 100, hard: 10 };

function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "sweeplab-store-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return join(folder, "test.db");
}

function open(path = scratch(), options = {}) {
  const store = Store.open(path, { create: true, ...options });
  onTestFinished(() => store.close());
  return store;
}

/** A revision that asks for each of `xs` on both instances with three seeds, and a way to store its results. */
function sweep(store, options = {}) {
  const {
    name = "s",
    xs = ["a", "b", "c"],
    objective: written = "makespan",
    timeout = null,
    retries = false,
  } = options;
  const objective = resolveObjective(written);
  const base = { problem: { name: "p", version: 1 }, solver: { name: "s", version: "1" }, budget: {}, objective };
  const instances = Object.keys(INSTANCES).map((name) => ({
    name,
    hash: hashBytes(name),
    group: null,
    heldOut: false,
  }));
  const added = instances.map(({ name, hash }) => ({ hash, content: Buffer.from(name), lowerBound: INSTANCES[name] }));
  const plan = {
    problem: base.problem,
    objective,
    timeout,
    instances,
    entries: [{ name: "mine", solver: base.solver }],
  };
  const revision = store.write(() => {
    api.saveInstances(store, added);
    return api.addRevision(store, { sweep: name, definition: "text", plan, boundedMetric: "makespan", retries });
  });
  const lane = { revision: revision.id, stage: "search", entry: 0, budget: {} };
  const extent = { firstInstance: 0, lastInstance: 1, firstSeed: 1, lastSeed: 3 };
  store.write(() => xs.map((x) => new api.RequestWriter(store).forLane(lane, base)({ x }, extent)));
  const run = api.addRun(store, revision.id).token;
  /** Each outcome is a value, or "failed" or "timeout"; they take seeds from 1. */
  const receipt = (x, instance, outcomes) => ({
    batch: "b",
    run,
    worker,
    attempts: outcomes.map((outcome, index) => ({
      configuration: configurationHasher(base)(JSON.stringify({ x })),
      instance: hashBytes(instance),
      seed: index + 1,
      seconds: 1,
      ...(typeof outcome === "number"
        ? { status: "ok", value: outcome, metrics: { makespan: outcome } }
        : { status: outcome, error: `${outcome}\nmore` }),
    })),
  });
  const add = (message) => store.write(() => new api.ResultWriter(store).add(message));
  return { revision, run, receipt, add, put: (...args) => add(receipt(...args)) };
}

const rows = (store, sql) => store.client.prepare(sql).raw().all();

it("calls a grid's configurations new only if the database had none of them, and none repeats", () => {
  const store = open();
  const { revision } = sweep(store);
  const { problem, entries, objective } = revision.plan;
  const base = { problem, solver: entries[0].solver, budget: {}, objective };
  const lane = { revision: revision.id, stage: "confirm", entry: 0, budget: {} };
  const extent = { firstInstance: 0, lastInstance: 1, firstSeed: 1, lastSeed: 3 };
  const writer = new api.RequestWriter(store);
  const areNew = (xs) => {
    const points = [...xs].map((x) => ({ x }));
    return store.write(() => writer.addGrid(lane, base, points, [extent])).areNew;
  };
  expect(["de", "af", "gg", "h"].map(areNew)).toEqual([true, false, false, true]);
  expect(api.requestedTrials(store, revision.id, "confirm")).toBe(6 * 6);
});

describe("storing results", () => {
  it("keeps one attempt however often it is delivered, and ok for good", () => {
    const store = open();
    const { put } = sweep(store);
    put("a", "easy", [101, "failed"]);
    put("a", "easy", [999, "failed"]);
    sweep(store).put("a", "easy", ["failed"]);
    expect(rows(store, "SELECT seed, status, value FROM attempts")).toEqual([
      [1, "ok", 101],
      [2, "failed", null],
    ]);
  });

  it("lets a later attempt stand for a failed one, and keeps both in history", () => {
    const store = open();
    sweep(store).put("a", "easy", ["failed"]);
    sweep(store, { retries: true }).put("a", "easy", [105]);
    expect(rows(store, "SELECT status, value FROM results")).toEqual([["ok", 105]]);
    expect(rows(store, "SELECT status FROM history WHERE revision = 1 ORDER BY trial").flat()).toEqual([
      "failed",
      "ok",
    ]);
  });

  it.each([
    [5, 1],
    [2, 1],
    [6, 0],
    [null, 0],
  ])("counts a timeout at 5 s, under a limit of %s, %s times", (timeout, done) => {
    const store = open();
    sweep(store, { timeout: 5 }).put("a", "easy", ["timeout"]);
    const { revision } = sweep(store, { timeout });
    expect(api.tallyRevision(store, revision.id)).toMatchObject({ planned: 18, done, failed: done });
    const counts = ["results", "summary", "ranking"].map((view) => `(SELECT count(*) FROM ${view})`);
    expect(rows(store, `SELECT done, ${counts} FROM sweeps`)).toEqual([[done, done, done, done]]);
    expect(api.failuresOf(store, revision, 5)).toHaveLength(done);
  });

  it("still counts a timeout at 5 s after another at 2 s", () => {
    const store = open();
    const patient = sweep(store, { timeout: 5 });
    patient.put("a", "easy", ["timeout"]);
    sweep(store, { timeout: 2, retries: true }).put("a", "easy", ["timeout"]);
    expect([api.newestAttempt(store), api.tallyRevision(store, patient.revision.id).failed]).toEqual([2, 1]);
  });

  it("leaves a revision its results, whatever other sweeps store later", () => {
    const store = open();
    const first = sweep(store, { name: "first", timeout: 5 });
    first.put("a", "easy", ["timeout", "failed", 103]);
    const own = () => rows(store, "SELECT * FROM results WHERE sweep = 'first'");
    const before = own();
    sweep(store, { name: "patient", timeout: 30, retries: true }).put("a", "easy", [101, 102]);
    expect([before.length, own()]).toEqual([3, before]);
    expect(api.tallyRevision(store, first.revision.id)).toMatchObject({ planned: 18, done: 3, failed: 2 });

    // A newcomer takes the successes.
    sweep(store, { name: "later", timeout: 5 });
    expect(rows(store, "SELECT value FROM results WHERE sweep = 'later' ORDER BY seed").flat()).toEqual([
      101, 102, 103,
    ]);
    expect(rows(store, "SELECT mean, sd FROM summary WHERE sweep = 'later'")).toEqual([[102, 1]]);
  });

  it.each([
    [0.5, 0.25],
    [3, 2],
  ])("counts a success of %s s as a timeout under a limit of %s s", (seconds, timeout) => {
    const store = open();
    const { receipt, add } = sweep(store, { name: "unlimited" });
    const { attempts, ...rest } = receipt("a", "easy", [101, 102]);
    add({
      ...rest,
      attempts: [
        { ...attempts[0], seconds },
        { ...attempts[1], seconds: 0.1 },
      ],
    });
    const { revision } = sweep(store, { timeout });
    const error = `timed out after ${timeout} s`;
    expect(
      rows(store, "SELECT status, value, makespan, gap, seconds, error FROM results WHERE sweep = 's' AND seed = 1"),
    ).toEqual([["timeout", null, null, null, timeout, error]]);
    expect(api.tallyRevision(store, revision.id)).toMatchObject({ planned: 18, done: 2, failed: 1 });
    expect(api.failuresOf(store, revision, 5)).toMatchObject([{ cause: error, trials: 1 }]);
    expect(rows(store, "SELECT sweep, failed FROM ranking ORDER BY 1")).toEqual([
      ["s", 1],
      ["unlimited", 0],
    ]);
  });

  it("stores nothing of a receipt that belongs elsewhere", () => {
    const store = open();
    const { receipt, add } = sweep(store);
    const good = receipt("a", "easy", [101]);
    const foreign = [
      { ...good, run: hashBytes("other") },
      { ...good, worker: { ...worker, fingerprint: hashBytes("other") } },
      { ...good, attempts: [...good.attempts, ...receipt("z", "easy", [1]).attempts] },
      { ...good, attempts: [...good.attempts, ...receipt("a", "other", [1]).attempts] },
    ];
    for (const message of foreign) expect(() => add(message)).toThrow(api.ForeignResults);
    expect(api.newestAttempt(store)).toBe(0);
  });

  it("keeps only the best solution per instance", () => {
    const store = open();
    const { receipt, add } = sweep(store);
    const { attempts, ...rest } = receipt("a", "easy", [120, 110, 130]);
    add({ ...rest, attempts: attempts.map((result) => ({ ...result, record: `[${result.value}]` })) });
    expect([1, 2, 3].map((trial) => api.findTrial(store, trial).solution)).toEqual([null, "[110]", null]);
  });
});

describe("the views", () => {
  it("summarise a cell, with all the digits of a small spread around a large mean", () => {
    const store = open();
    const { put } = sweep(store);
    put("a", "easy", [1e12 + 1, 1e12 + 2, 1e12 + 3]);
    put("b", "easy", [110, "failed", 130]);
    put("c", "easy", [0.1, 0.1, 0.1]);
    expect(rows(store, "SELECT trials, failed, mean, sd, best, worst FROM summary ORDER BY params")).toEqual([
      [3, 0, 1e12 + 2, 1, 1e12 + 1, 1e12 + 3],
      [3, 1, null, null, 110, 130],
      [3, 0, 0.1, 0, 0.1, 0.1],
    ]);
  });

  it("rank by mean gap, with no gain from failing or skipping the hard instance", () => {
    const store = open();
    const { put } = sweep(store, { xs: ["steady", "skips", "fails", "best"] });
    put("steady", "easy", [150]);
    put("steady", "hard", [20]);
    put("best", "easy", [125]);
    put("best", "hard", [12.5]);
    put("skips", "easy", [100]);
    put("fails", "easy", [100]);
    put("fails", "hard", [10, "failed"]);
    expect(rows(store, "SELECT rank, params->>'x', score, instances, failed FROM ranking ORDER BY rank")).toEqual([
      [1, "best", 0.25, 2, 0],
      [2, "steady", 0.75, 2, 0],
      [3, "skips", 0, 1, 0],
      [4, "fails", null, 2, 1],
    ]);
  });

  it("rank any other objective by mean rank in its own direction, sharing ties", () => {
    const store = open();
    const { put } = sweep(store, { objective: { maximize: "accuracy" } });
    for (const [x, easy, hard] of [
      ["a", 0.1, 0.5],
      ["b", 0.9, 0.5],
      ["c", 0.5, "failed"],
    ]) {
      put(x, "easy", [easy]);
      put(x, "hard", [hard]);
    }
    expect(rows(store, "SELECT params->>'x', score FROM ranking ORDER BY rank")).toEqual([
      ["b", 1.25],
      ["a", 2.25],
      ["c", 2.5],
    ]);
  });

  it("show only what the latest revision requested", () => {
    const store = open();
    const { put } = sweep(store);
    put("a", "easy", [110]);
    put("b", "easy", [120]);
    sweep(store, { xs: ["b"] });
    expect(rows(store, "SELECT value FROM results")).toEqual([[120]]);
    expect(rows(store, "SELECT revision, value FROM history ORDER BY 1, 2").join(" ")).toBe("1,110 1,120 2,120");
  });
});

describe("opening a file", () => {
  it.each([
    ["text", (path) => writeFileSync(path, "not a database, though long enough to have a header"), "not a sweeplab"],
    ["someone else's database", (path) => new Database(path).exec("CREATE TABLE t (x)").close(), "not a sweeplab"],
    [
      "a newer format",
      (path) => {
        Store.open(path, { create: true }).close();
        new Database(path).exec("PRAGMA user_version = 999").close();
      },
      "newer sweeplab",
    ],
  ])("refuses %s and leaves it as it is", (_, make, message) => {
    const path = scratch();
    make(path);
    const before = readFileSync(path);
    expect(() => Store.open(path, { create: true })).toThrow(message);
    expect(readFileSync(path).equals(before)).toBe(true);
  });

  it("syncs every commit of results, also after a lazy write", () => {
    const store = open();
    store.writeLazily(() => {});
    expect(rows(store, "SELECT * FROM pragma_synchronous, pragma_journal_mode")).toEqual([[2, "wal"]]);
  });

  it("explains a full disk and a locked file", () => {
    const store = open(scratch(), { busySeconds: 0 });
    const other = new Database(store.path).exec("BEGIN IMMEDIATE");
    expect(() => store.write(() => {})).toThrow("another program keeps it locked");
    other.close();
    store.client.pragma("max_page_count = 1");
    expect(() => store.write(() => api.saveBlob(store, "h", Buffer.alloc(1e6)))).toThrow("the disk is full");
  });

  it("does not take a copy for the run's own database", () => {
    const store = open();
    const { run } = sweep(store);
    const lock = api.lockSweep(store, "s");
    store.client.pragma("wal_checkpoint(TRUNCATE)");
    copyFileSync(store.path, `${store.path}.copy`);
    expect([api.hostsRun(open(store.path), run), api.hostsRun(open(`${store.path}.copy`), run)]).toEqual([true, false]);
    expect(() => api.lockSweep(store, "s")).toThrow("already running");
    lock.release();
    expect(api.isRunning(store, "s")).toBe(false);
  });
});

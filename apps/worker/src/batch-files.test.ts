import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { hashData, resolveObjective } from "@sweeplab/core";
import { describe, expect, it, onTestFinished } from "vitest";
import { BatchFiles } from "./batch-files.ts";
import { TrialUnderWay } from "./solver-process/running-trial.ts";
import { TrialFolder } from "./solver-process/trial-folder.ts";

const trial = { configuration: hashData("c"), instance: hashData("i"), seed: 1 };

function temporaryFolder() {
  const folder = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "sweeplab-test-")));
  onTestFinished(() => fs.rmSync(folder, { recursive: true }));
  return folder;
}

/** The database's side, for one trial. */
function memoryService() {
  const contents = new Map();
  let latest = null;
  return {
    contents,
    write: async ({ hash }, _, chunk) => contents.set(hash, Buffer.from(chunk)).get(hash).length,
    read: async (hash, offset) => (contents.get(hash) ?? Buffer.of()).subarray(offset),
    findCheckpoints: async () => [latest],
    async saveCheckpoint(_, description) {
      latest = description;
    },
  };
}

/** Both sides of a hand-over folder, as a worker and its solver process use them. */
async function runTrial(service, solve, { limit, workingFolder, ...wishes } = {}) {
  const cells = [{ ...trial, seeds: [trial.seed], limit }];
  const objective = resolveObjective("value");
  const batch = { solver: { steps: 8 }, objective, timeout: null, savesCheckpoints: true, cells, ...wishes };
  const files = new BatchFiles(batch, service, () => {});
  await files.prepare(new AbortController().signal);
  const folder = new TrialFolder(batch, trial, { scratch: temporaryFolder(), handOver: files.handOver, workingFolder });
  const running = new TrialUnderWay(batch, limit, folder, performance.now());
  const attempt = folder.finish(running.completed({ ...trial, status: "ok", value: solve(running), seconds: 1 }));
  folder.remove();
  await files.complete([attempt]);
  return { ...attempt, firstStep: running.firstStep, curve: attempt.steps?.map(([, value]) => value) };
}

/** Counts its steps in a file of constant size, which it saves every so often, before or after reporting. */
const counter =
  ({ every = 1, savesLate = false } = {}) =>
  (running) => {
    const state = join(running.folder, "count");
    let count = running.firstStep > 1 ? Number(fs.readFileSync(state, "utf8")) : 0;
    const save = (step) => step % every === 0 && fs.writeFileSync(state, String(count));
    for (let step = running.firstStep; step <= 8; step++) {
      count++;
      if (!savesLate) save(step);
      if (!running.report(count)) break;
      if (savesLate) save(step);
    }
    return count;
  };

const WHOLE = [1, 2, 3, 4, 5, 6, 7, 8];

describe("a trial that was stopped at step 5", () => {
  async function stopped(solve) {
    const service = memoryService();
    expect(await runTrial(service, solve, { limit: { lastStep: 5 } })).toMatchObject({ status: "pruned" });
    return service;
  }

  it.each([
    ["at each step", {}, 6],
    ["every second step", { every: 2 }, 5],
    ["too rarely", { every: 7 }, 1],
    ["after reporting", { savesLate: true }, 1],
  ])("and saves %s ends as if undisturbed", async (_, habits, firstStep) => {
    const service = await stopped(counter(habits));
    expect(await runTrial(service, counter(habits))).toMatchObject({ firstStep, value: 8, curve: WHOLE });
  });

  it.each([
    [{ lastStep: 5 }, 1, 5],
    [{ toBeat: [[2, 0]] }, 1, 2],
    [{ toBeat: [[2, 3]], lastStep: 7 }, 6, 7],
  ])("carries on under the limit %j only if that lets it pass", async (limit, firstStep, stoppedAt) => {
    expect(await runTrial(await stopped(counter()), counter(), { limit })).toMatchObject({ firstStep, stoppedAt });
  });

  it.each([undefined, Buffer.from("4")])("starts over if its file is lost or damaged", async (content) => {
    const service = await stopped(counter());
    for (const [hash, held] of service.contents) if (held.length === 1) service.contents.set(hash, content);
    expect(await runTrial(service, counter())).toMatchObject({ firstStep: 1, curve: WHOLE });
  });

  it("has no checkpoint of a change that may be of a report which was read late", async () => {
    const service = await stopped((running) => {
      fs.writeFileSync(join(running.folder, "count"), "4");
      for (const step of [4, 5]) running.report(step, step, { hasMovedOn: step === 4 });
    });
    expect(await runTrial(service, counter())).toMatchObject({ firstStep: 1 });
  });

  it("finds its folders, links and dates again", async () => {
    const service = memoryService();
    const save = (running) => {
      fs.mkdirSync(join(running.folder, "a/empty"), { recursive: true });
      fs.writeFileSync(join(running.folder, "a/state"), "saved");
      fs.utimesSync(join(running.folder, "a/state"), 1000, 1000);
      fs.symlinkSync(join(running.folder, "a/state"), join(running.folder, "latest"));
      running.report(1, 5);
    };
    await runTrial(service, save, { limit: { lastStep: 5 } });
    await runTrial(service, ({ folder }) => {
      expect(fs.readdirSync(join(folder, "a"))).toEqual(["empty", "state"]);
      expect(fs.readFileSync(join(folder, "latest"), "utf8")).toBe("saved");
      expect(fs.statSync(join(folder, "latest")).mtimeMs).toBe(1_000_000);
    });
  });
});

describe("keep", () => {
  const writing =
    (folderOf, ...paths) =>
    (running) => {
      for (const path of paths) {
        fs.mkdirSync(join(folderOf(running), path, ".."), { recursive: true });
        fs.writeFileSync(join(folderOf(running), path), path);
      }
      return 5;
    };
  const keeping = (patterns, solve, { toBeat, workingFolder, service = memoryService() } = {}) =>
    runTrial(service, solve, { keep: { patterns, toBeat }, savesCheckpoints: false, workingFolder });

  it("takes paths, folders and globs", async () => {
    const solve = writing(({ folder }) => folder, "m (1).pkl", "out/.a", "out/deep/b", "c.png", "other");
    const { files } = await keeping(["m (1).pkl", "out", "*.png", "out/.a"], solve);
    expect(files.map(({ path }) => path).sort()).toEqual(["c.png", "m (1).pkl", "out/.a", "out/deep/b"]);
  });

  it("sends nothing of a hopeless trial, and never takes its file for the next trial's", async () => {
    const workingFolder = temporaryFolder();
    const solve = writing(() => workingFolder, "model");
    expect((await keeping(["model"], solve, { workingFolder, toBeat: 4 })).files).toBeUndefined();
    const { sought } = await keeping(["model"], () => 1, { workingFolder });
    expect(sought).toEqual([{ pattern: "model", problem: "the trial wrote no files" }]);
    expect((await keeping(["model"], solve, { workingFolder, toBeat: 5 })).files).toHaveLength(1);
  });

  it("leaves alone what the working folder only links to", async () => {
    const [workingFolder, data] = [temporaryFolder(), temporaryFolder()];
    fs.writeFileSync(join(data, "set.pkl"), "");
    fs.symlinkSync(data, join(workingFolder, "data"));
    const { mtimeMs } = fs.statSync(join(data, "set.pkl"));
    expect((await keeping(["**", "data", "data/set.pkl"], () => 1, { workingFolder })).files).toBeUndefined();
    expect(fs.statSync(join(data, "set.pkl")).mtimeMs).toBe(mtimeMs);
  });

  it("loses no result to a file that cannot be stored", async () => {
    const service = { write: () => Promise.reject(new Error("the disk is full")) };
    const attempt = await keeping(
      ["model"],
      writing(({ folder }) => folder, "model"),
      { service },
    );
    expect(attempt).toMatchObject({ value: 5, sought: [{ problem: expect.stringContaining("full"), mayPass: true }] });
  });
});

import { readdirSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { Random } from "@sweeplab/core";
import { describe, expect, it } from "vitest";
import { runUnderFaults } from "../support/faults.ts";
import { GPU_MODULE, gpuEntry, gpuTrialsIn } from "../support/gpu-solvers.ts";
import { startNetwork } from "../support/network.ts";
import { project, until } from "../support/product.ts";
import { startRedis } from "../support/redis.ts";
import { modelOf, SLEEPER, sleeperValue, sleepingSweep, TRAINER, trainingSweep } from "../support/sweeps.ts";

// SWEEPLAB_FAULTS=100 strikes that often in each of the sweeps; SWEEPLAB_FAULT_SEED gives another sequence.
const FAULTS = Number(process.env.SWEEPLAB_FAULTS ?? 10);
const SEED = Number(process.env.SWEEPLAB_FAULT_SEED ?? 1);
const WORKERS = 3;

const instances = ["a", "bb", "ccc", "dddd", "eeeee", "ffffff"];
/** Several chunks. */
const MODEL_BYTES = 1_200_000;

const search = (settings) =>
  sleepingSweep({ x: { min: 0, max: 1, type: "real" }, ms: 25 }, { instances, seeds: undefined, search: settings });
const SWEEPS = {
  grid: sleepingSweep({ x: { min: 0, max: 1, points: 20 }, ms: 25 }, { instances, seeds: 15, confirm: true }),
  race: search({ strategy: "race", trials: 800 }),
  "a continued race": search({ strategy: "race", trials: 900 }),
  "tpe and parallel: auto": search({ strategy: "tpe", trials: 900, parallel: "auto" }),
  "checkpoints and artifacts": trainingSweep(
    { x: { min: 0, max: 1, points: 21 }, ms: 200, bytes: MODEL_BYTES },
    { steps: 10, checkpoints: true, keep: "model.bin" },
    { confirm: { finalists: 2, seeds: 2 } },
  ),
  "early stopping and promotions": trainingSweep(
    { x: { min: 0, max: 1, type: "real" }, ms: 150 },
    { steps: 8, checkpoints: true },
    { search: { trials: 40, parallel: 6 }, confirm: false },
  ),
  GPUs: { problem: "custom", seeds: 100, solvers: [gpuEntry("one", 1), gpuEntry("two", 2), gpuEntry("none")] },
};

/** What a database holds before the faults begin. */
const EARLIER = { "a continued race": search({ strategy: "race", trials: 200 }) };

/** Its choices depend on when results arrive, so only what each row says can be held against the truth. */
function expectSoundRows(rows, { search }, story) {
  const positions = rows.flatMap(({ position }) => position ?? []).sort((a, b) => a - b);
  expect(positions, story).toEqual(Array.from({ length: search.trials }, (_, index) => index + 1));
  for (const { params, instance, seed, value } of rows) {
    expect(value, story).toBe(sleeperValue(JSON.parse(params).x, instance, seed));
  }
}

/** Curves are whole, the winner's model is its own, and nothing else is left of the files. */
async function expectSoundFiles(user, db, story) {
  const curves =
    "SELECT configuration, seed, step, s.value FROM steps AS s JOIN results USING (trial) ORDER BY 1, 2, 3";
  expect(await user.query(curves, db), story).toEqual(await user.query(curves, "calm.db"));
  await user.sweeplab("artifacts", "training", "--db", db, "--out", `${db}-best`);
  const model = readFileSync(user.path(`${db}-best/1/model.bin`));
  expect(model.equals(modelOf(0.3, /seed=(\d+)/.exec(model.toString())[1], MODEL_BYTES)), story).toBe(true);
  const stored = readdirSync(user.path(`${db}-files`), { recursive: true, withFileTypes: true });
  expect(stored.filter((entry) => entry.isFile()).length, story).toBeLessThanOrEqual(3);
}

/** Repeats the sweep into new databases until all faults have struck, and holds each against an undisturbed run. */
async function expectNothingLost(strategy, network) {
  const user = project({ "sleeper.mjs": SLEEPER, "trainer.mjs": TRAINER, "s.yaml": SWEEPS[strategy] });
  const gpuLog = user.path("gpu.log");
  if (strategy === "GPUs") {
    const solvers = SWEEPS.GPUs.solvers.map((entry) => ({ ...entry, env: { GPU_LOG: gpuLog }, outputs: [gpuLog] }));
    user.write("s.yaml", { ...SWEEPS.GPUs, solvers });
    user.write("gpu.mjs", GPU_MODULE);
  }
  // Pretended devices that no other test has. The workers of one host compete for the same three.
  const gpus = ["--gpus", [0, 1, 2].map((index) => `GPU-${basename(user.folder)}-${index}`).join()];
  const prepare = async (db) => {
    if (!EARLIER[strategy]) return;
    user.write("earlier.yaml", EARLIER[strategy]);
    await user.run("earlier.yaml", "--db", db, "--cores", 6);
  };
  await prepare("calm.db");
  await user.run("s.yaml", "--db", "calm.db", "--cores", 6, ...gpus);
  const calm = await user.results("calm.db");
  const attemptsIn = (db) => user.query("SELECT count(*) AS n FROM attempts", db);

  const listening = network ? ["--bind", network.address(0), "--protected-mode", "no"] : [];
  const redis = await startRedis(listening, network?.inside(0));
  const url = network ? `redis://${network.address(0)}:${redis.port}` : redis.url;
  // On a host of its own, a worker finds an empty disk where the sweep's folder would be.
  const blindfold = ["sh", "-c", 'mount -t tmpfs none "$PWD" && cd "$PWD" && TMPDIR="$PWD" exec "$@"', "-"];
  const random = Random.of(strategy, SEED);
  const struck = [];
  for (let round = 1; struck.length < FAULTS; round++) {
    const db = `round-${round}.db`;
    await prepare(db);
    const startWorker = (index) => () => {
      const flags = ["--redis", url, "--allow-code", "--cores", 2, ...gpus, ...(index === 0 ? ["--db", db] : [])];
      return user.start(["worker", ...flags], { prefix: network && [...network.inside(2 + index), ...blindfold] });
    };
    const outcome = await runUnderFaults({
      random,
      limit: FAULTS - struck.length,
      redis,
      network,
      startCoordinator: () =>
        user.start(["run", "s.yaml", "--json", "--redis", url, "--cores", 0, "--db", db], {
          prefix: network?.inside(1),
        }),
      startWorkers: Array.from({ length: WORKERS }, (_, index) => startWorker(index)),
      hasBegun: () => until(async () => (await user.status(db)).state === "running" && (await user.status(db)).ran > 0),
    });
    struck.push(...outcome.struck);
    const story = `seed ${SEED}, round ${round}, after: ${outcome.struck.join(", ")}\n${outcome.ending.stderr}`;
    expect(outcome.ending.exitCode, story).toBe(0);
    const rows = await user.results(db);
    if (SWEEPS[strategy].search?.parallel === "auto") expectSoundRows(rows, SWEEPS[strategy], story);
    else expect(rows, story).toEqual(calm);
    if (SWEEPS[strategy].solvers[0].keep) await expectSoundFiles(user, db, story);
    expect(await attemptsIn(db), story).toEqual(await attemptsIn("calm.db"));
    expect(
      gpuTrialsIn(gpuLog).flatMap(({ sharers }) => sharers),
      story,
    ).toEqual([]);
    console.info(`${strategy}, round ${round}: ${calm.length} trials equal after ${outcome.struck.length} faults`);
  }
}

const timeout = 300_000 + 20_000 * FAULTS;

describe("a sweep under random faults ends as the undisturbed one does", () => {
  it.each(Object.keys(SWEEPS))("with %s", { timeout }, (strategy) => expectNothingLost(strategy));
});

describe.skipIf(!process.env.SWEEPLAB_NAMESPACES)(
  "so does one on five hosts, 50 ms apart (set SWEEPLAB_NAMESPACES)",
  () => {
    it.each(Object.keys(SWEEPS))("with %s", { timeout }, async (strategy) => {
      await expectNothingLost(strategy, await startNetwork(2 + WORKERS, 50));
    });
  },
);

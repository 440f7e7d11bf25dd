import { readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join, relative } from "node:path";
import { expect, it } from "vitest";
import { project, said, until } from "./support/product.ts";
import { startRedis } from "./support/redis.ts";
import { startService, TOKEN } from "./support/service.ts";
import { customSweep, modelOf, TRAINER, trainingSweep } from "./support/sweeps.ts";

const X = [0.1, 0.3, 0.4, 0.9];

function filesIn(user, folder) {
  const entries = readdirSync(user.path(folder), { recursive: true, withFileTypes: true });
  const paths = entries
    .filter((entry) => entry.isFile() && !entry.name.startsWith("."))
    .map(({ parentPath, name }) => join(parentPath, name));
  return paths.map((path) => relative(user.path(folder), path)).sort();
}

const read = (user, path) => readFileSync(user.path(path), "utf8");
const startsIn = (user) =>
  read(user, "starts.log")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

it("keeps the confirmed best's files alone, which follow their database", async () => {
  const keep = { files: ["*.bin", "plot.png"], best: 2 };
  const sweep = trainingSweep({ x: X }, { keep, checkpoints: true }, { confirm: { finalists: 3, seeds: 1 } });
  const user = project({ "trainer.mjs": TRAINER, "s.yaml": sweep });
  const { stderr } = await user.sweeplab("run", "s.yaml");
  expect(stderr).toContain(
    "plot.png is not kept for a best configuration: the trial wrote no such file, only model.bin",
  );
  expect(stderr).toContain("sweeplab artifacts training --out best");
  expect(filesIn(user, "sweeplab.db-files")).toHaveLength(4);

  await user.sweeplab("export", "training", "--format", "bundle", "--out", "bundle");
  await user.sweeplab("export", "training", "--format", "sqlite", "--out", "exported.db");
  expect((await user.sweeplab("remove", "training", "--yes")).exitCode).toBe(0);
  expect(filesIn(user, "sweeplab.db-files")).toEqual([]);
  renameSync(user.path("exported.db"), user.path("moved.db"));
  for (const [db, out] of Object.entries({ "moved.db": "a", "bundle/sweeplab.db": "b" })) {
    await user.sweeplab("artifacts", "training", "--db", db, "--out", out);
    const own = ["model.bin", "other-seeds/1/model.bin", "params.json"];
    expect(filesIn(user, out)).toEqual(["1", "2"].flatMap((place) => own.map((path) => `${place}/${path}`)));
    expect(read(user, `${out}/1/other-seeds/1/model.bin`)).toBe(modelOf(0.3, 1, 20).toString());
    expect(read(user, `${out}/2/params.json`)).toBe('{"x":0.4}\n');
  }
});

it("runs only the best trial again when keep is added or its file is lost, and takes it from the working folder", async () => {
  const user = project({ "fit.sh": 'echo "$1" >>"$STARTS"; echo "model of $1" >model.pkl; echo "$1"' });
  const elsewhere = project();
  const entry = { name: "fit", command: ["sh", "fit.sh", "{x}"], params: { x: [3, 1, 2] }, files: ["."] };
  user.write("s.yaml", customSweep([entry]));
  const run = () => user.start(["run", "s.yaml", "--json"], { env: { STARTS: elsewhere.path("starts.log") } });
  await run();
  expect((await user.sweeplab("artifacts", "s", "--out", "best")).stderr).toContain("add keep: [model.pkl]");

  user.write("s.yaml", customSweep([{ ...entry, keep: ["model.pkl"] }]));
  for (const out of ["added", "lost"]) {
    expect(JSON.parse((await run()).stdout)).toMatchObject({ reused: 3, ran: 0 });
    expect(startsIn(elsewhere).at(-1)).toBe(1);
    await user.sweeplab("artifacts", "s", "--out", out);
    expect(read(user, `${out}/1/model.pkl`)).toBe("model of 1\n");
    rmSync(user.path("sweeplab.db-files"), { recursive: true });
  }
  expect(await user.query("SELECT count(*) AS n FROM attempts")).toEqual([{ n: 3 }]);
});

it("makes the files of a reused best trial although other seeds have theirs, and counts the trials left without", async () => {
  const user = project({ "fit.sh": 'echo "model of $1" >model.pkl; echo "$1"' });
  const entry = { name: "fit", command: ["sh", "fit.sh", "{seed}"] };
  user.write("s.yaml", { ...customSweep([entry]), seeds: 2 });
  await user.sweeplab("run", "s.yaml");
  user.write("s.yaml", { ...customSweep([{ ...entry, keep: ["model.pkl"] }]), seeds: 3 });
  const { stdout, stderr } = await user.sweeplab("run", "s.yaml");
  expect(stdout + stderr).toContain("has no files for 1 of its 3 trials");
  await user.sweeplab("artifacts", "s", "--out", "best");
  expect(read(user, "best/1/model.pkl")).toBe("model of 1\n");
  expect(read(user, "best/1/other-seeds/3/model.pkl")).toBe("model of 3\n");
});

it("carries a trial on at another worker, whose files reach a coordinator that was killed meanwhile", async () => {
  const redis = await startRedis();
  const user = project({ "trainer.mjs": TRAINER });
  const bytes = 1_200_000;
  const params = { x: 0.3, ms: 100, bytes, log: user.path("starts.log"), gate: user.path("gate") };
  user.write("s.yaml", trainingSweep(params, { checkpoints: true, keep: "model.bin" }));
  const coordinator = () => user.start(["run", "s.yaml", "--json", "--redis", redis.url, "--cores", 0]);
  const worker = () => user.start(["worker", "--redis", redis.url, "--allow-code", "--cores", 1]);
  const [killed, preempted] = [coordinator(), worker()];
  await until(async () => (await user.query("SELECT step FROM checkpoints")).length > 0);
  preempted.kill("SIGTERM");
  await said(worker(), "is ready");
  await until(() => startsIn(user).length === 2);
  killed.kill("SIGKILL");
  await killed;
  user.write("gate", "");

  expect((await coordinator()).exitCode).toBe(0);
  expect(startsIn(user)[1].firstStep).toBeGreaterThan(1);
  const curve = await user.query("SELECT step, value, seconds FROM steps ORDER BY step");
  expect(curve).toMatchObject(
    [0.501, 0.2515, 0.12675, 0.064375].map((value, at) => ({ step: at + 1, value: expect.closeTo(value, 9) })),
  );
  expect(curve.map(({ seconds }) => seconds)).toEqual(curve.map(({ seconds }) => seconds).sort((a, b) => a - b));
  await user.sweeplab("artifacts", "training", "--out", "best");
  expect(readFileSync(user.path("best/1/model.bin")).equals(modelOf(0.3, 1, bytes))).toBe(true);
  expect(filesIn(user, "sweeplab.db-files")).toHaveLength(1);
});

it("gives a service's files to the commands", async () => {
  const user = project({ "trainer.mjs": TRAINER, "s.yaml": trainingSweep({ x: X }, { keep: "model.bin" }) });
  const service = await startService(user, ["--allow-code"]);
  const remotely = (...args) => user.start([...args, "--server", service.url], { env: { SWEEPLAB_TOKEN: TOKEN } });
  expect((await remotely("run", "s.yaml")).stderr).toContain("kept 1 file");
  await remotely("artifacts", "training", "--out", "best");
  expect(read(user, "best/1/model.bin")).toBe(modelOf(0.3, 1, 20).toString());
  await remotely("export", "training", "--format", "sqlite", "--out", "copy.db");
  expect(filesIn(user, "copy.db-files")).toHaveLength(1);
  expect((await service.call("GET", `files/${"0".repeat(32)}`)).status).toBe(404);
  rmSync(user.path("sweeplab.db-files"), { recursive: true });
  expect((await service.get("sweeps/training/artifacts")).notes.join()).toContain("missing from sweeplab.db-files");
});

it("takes no kept file for an input, although the command names it and a run by hand has left one", async () => {
  const solvers = [
    { name: "fit", command: ["sh", "fit.sh", "{x}", "out/model"], params: { x: [1, 2] }, keep: ["out/model"] },
  ];
  const user = project({
    "fit.sh": 'echo "$1" > "$2" && echo "$1"',
    "s.yaml": { problem: "custom", seeds: 1, solvers },
  });
  expect(await user.run("s.yaml")).toMatchObject({ ran: 2, failed: 0 });
  user.write("out/model", "by hand");
  expect(await user.run("s.yaml")).toMatchObject({ ran: 0 });
});

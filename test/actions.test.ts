import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { project, until } from "./support/product.ts";
import { isFinished, startService, TOKEN } from "./support/service.ts";
import {
  customSweep,
  endlessSweep,
  FRAGILE,
  fragileSolver,
  gridSweep,
  SLEEPER,
  sleepingSweep,
} from "./support/sweeps.ts";

const INSTANCE = { tasks: [{ length: 1 }, { length: 2 }], machines: [{ mips: 1 }, { mips: 2 }] };

function fragileProject() {
  const user = project({ "fragile.mjs": FRAGILE, "in/scale": "1", "in/broken": "" });
  user.write("own.yaml", stringify(customSweep([fragileSolver(user)])));
  return user;
}

/** The form that submits a stored sweep again, without uploading its files. */
function formOf({ text, files }, name) {
  const form = new FormData();
  form.append("sweep", new Blob([text]), `${name}.yaml`);
  form.append("stored", JSON.stringify(files.map(({ path, hash }) => [path, hash])));
  return form;
}

test("a search grows without its files, and its sweep file with that total is the same revision", async () => {
  const sweep = { instances: [{ file: "a.json" }], budget: { evaluations: 50 }, confirm: false };
  const text = (trials) =>
    `${stringify(sweep)}solvers: [{ solver: mqhoa, params: { lambda: { min: 1.1, max: 2.0 } } }]\nsearch: { strategy: random, trials: ${trials} } # mine\n`;
  const { run, sweeplab, write, path, query } = project({ "s.yaml": text(4), "a.json": INSTANCE });
  await run("s.yaml");
  for (const name of ["s.yaml", "a.json"]) rmSync(path(name));

  const extended = await sweeplab("extend", "s", "--trials", 7, "--json");
  expect(JSON.parse(extended.stdout)).toMatchObject({ planned: 7, reused: 4, ran: 3 });
  expect((await sweeplab("extend", "s", "--trials", 5)).stderr).toContain('"s" has 7 already');
  expect((await sweeplab("extend", "s", "--seeds", 9)).stderr).toContain("raise trials, not seeds");
  write("s.yaml", text(7));
  write("a.json", INSTANCE);
  expect(await run("s.yaml")).toMatchObject({ ran: 0 });
  expect(await query("SELECT revision, definition FROM sweeps")).toEqual([{ revision: 2, definition: text(7) }]);
});

test("a service acts on a sweep that a command stored, once however often it is asked", async () => {
  const user = fragileProject();
  user.write("data/a.json", INSTANCE);
  user.write("grid.yaml", stringify({ ...gridSweep("grid", 2), instances: [{ file: "data/*.json" }] }));
  for (const file of ["grid.yaml", "own.yaml"]) await user.run(file);
  rmSync(user.path("data"), { recursive: true });
  const { get, post, when, url } = await startService(user);
  const remotely = (...args) => user.start([...args, "--server", url], { env: { SWEEPLAB_TOKEN: TOKEN } });

  expect(await get("sweeps/grid")).toMatchObject({
    size: { key: "seeds", total: 2 },
    actions: ["extend", "confirm", "rename", "remove"],
  });
  const answers = await Promise.all([1, 2, 3].map(() => post("sweeps/grid/extend", { seeds: 3 })));
  expect(answers.map(({ status, body }) => [status, body.revision])).toEqual(Array(3).fill([200, 2]));
  expect(await when("grid", isFinished)).toMatchObject({ revision: 2, done: 12 });
  expect(await get("sweeps/grid@1")).toMatchObject({ latestRevision: 2, actions: [] });
  expect((await post("sweeps/grid@1/confirm")).status).toBe(409);
  for (const total of [{}, { seeds: 2 }, { seeds: 4, trials: 4 }, { seeds: 4.5 }])
    expect((await post("sweeps/grid/extend", total)).status).toBe(400);

  expect(JSON.parse((await remotely("confirm", "grid", "--json")).stdout)).toMatchObject({ planned: 42, ran: 30 });
  expect((await get("sweeps/grid")).actions).not.toContain("confirm");
  const [here, there] = await Promise.all([user.sweeplab("replay", 1), remotely("replay", 1)]);
  expect([there.exitCode, there.stdout]).toEqual([0, here.stdout]);

  // Its text and files are enough to submit it again, under the name that it has now.
  await post("sweeps/grid/rename", { name: "renamed" });
  const definition = await get("sweeps/renamed/definition");
  expect(definition.text).toContain('name: "renamed"\nseeds: 3\n');
  expect((await post("sweeps", formOf(definition, "any"))).body).toMatchObject({ name: "renamed", revision: 2 });

  // Without --allow-code nothing of the other sweep runs.
  expect(await get("sweeps/own")).toMatchObject({
    actions: ["rename", "remove"],
    cannotRun: expect.stringMatching(/--allow-code/),
  });
  for (const verb of ["retry", "confirm", "restart", "extend"])
    expect((await post(`sweeps/own/${verb}`, { seeds: 5 })).status).toBe(403);
});

test("failures are retried, and results in doubt are accepted or started over only when asked", async () => {
  const user = fragileProject();
  expect(await user.run("own.yaml")).toMatchObject({ failed: 1 });
  const { get, post, when } = await startService(user, ["--allow-code"]);
  const values = async () => (await get("sweeps/own/results?sort=value")).rows.map(({ value }) => value);
  rmSync(user.path("in/broken"));
  expect((await get("sweeps/own")).actions).toContain("retry");
  await post("sweeps/own/retry?reuse=true");
  expect(await when("own", isFinished)).toMatchObject({ revision: 1, failed: 0, ran: 1 });

  user.write("in/scale", "100");
  const refused = await post("sweeps/own/extend", { seeds: 2 });
  expect(refused).toMatchObject({
    status: 400,
    body: { error: expect.stringMatching(/scale changed/), remedies: ["fresh", "reuse"] },
  });
  expect(await get("sweeps/own")).toMatchObject({ revision: 1, state: "finished", obstacles: [] });
  expect((await post("sweeps/own/restart", { seeds: 2 })).status).toBe(200);
  await when("own", isFinished);
  expect(await values()).toEqual([101, 102, 201, 202]);

  user.write("in/scale", "1");
  expect((await post("sweeps/own/extend?reuse=true", { seeds: 3 })).status).toBe(200);
  await when("own", isFinished);
  expect(await values()).toEqual([4, 5, 101, 102, 201, 202]);
});

test("a file too large to store is taken from where it lay, and named once it has changed there", async () => {
  const large = (length) => JSON.stringify({ ...INSTANCE, tasks: [{ length }] }) + " ".repeat(20_000_000);
  const user = project({ "a.json": large(1), "s.yaml": { ...gridSweep("s", 1), instances: [{ file: "*.json" }] } });
  await user.run("s.yaml");
  const { get, post } = await startService(user);
  const definition = await get("sweeps/s/definition");
  expect((await post("checks", formOf(definition, "s"))).status).toBe(200);
  user.write("a.json", large(2));
  expect((await post("checks", formOf(definition, "s"))).body.error).toMatch(/a\.json is not in the database/);

  // An upload lies nowhere else, so it is kept whatever its size.
  const form = formOf(definition, "s");
  form.append("file", new Blob([large(3)]), "a.json");
  await post("sweeps?replace=true", form);
  expect((await post("checks", formOf(await get("sweeps/s/definition"), "s"))).status).toBe(200);
});

test("workers list their GPUs and trials, and a running sweep takes no other action", async () => {
  const user = project({ "sleeper.mjs": SLEEPER });
  const sweep = sleepingSweep({ x: 0.5, gate: user.path("gate") });
  sweep.solvers[0].gpus = 1;
  const { get, post, url } = await startService(user, ["--allow-code", "--gpus", "3,5"]);
  const gpus = ["3", "5"].map((id) => ({ id, usedElsewhere: false }));
  expect(await until(async () => (await get("workers")).workers[0])).toMatchObject({ gpus, trials: [] });

  user.write("s.yaml", sweep);
  user.start(["run", "s.yaml", "--server", url], { env: { SWEEPLAB_TOKEN: TOKEN } });
  const trial = await until(async () => (await get("workers")).workers[0].trials.find(({ isLive }) => isLive));
  expect(trial).toMatchObject({
    sweep: "sleeping",
    description: expect.stringMatching(/x=0\.5/),
    gpus: [expect.stringMatching(/3|5/)],
  });
  expect((await get(`trials/${trial.trial}/log`)).state).toBe("running");

  await post("sweeps", endlessSweep("long"));
  expect((await get("sweeps/long")).actions).toEqual(["pause", "cancel"]);
  for (const verb of ["retry", "confirm", "restart", "extend"])
    expect((await post(`sweeps/long/${verb}`, { seeds: 200_000 })).status).toBe(409);
});

test("one slow trial is not taken for all, and loading a solver is no part of its trials", async () => {
  const slowToLoad = "await new Promise((resolve) => setTimeout(resolve, 1500)); export default () => 1;";
  const { run } = project({
    "sleeper.mjs": SLEEPER,
    "loading.mjs": slowToLoad,
    "slow.yaml": sleepingSweep({ ms: 60_000 }, { seeds: 1000 }),
    // Each of these has a sixth of the time for sampling, which is less than loading takes.
    "loading.yaml": customSweep(
      [1, 2, 3, 4, 5, 6].map((n) => ({ name: `s${n}`, module: "./loading.mjs", params: { n } })),
    ),
  });
  const [slow, loading] = await Promise.all(["slow.yaml", "loading.yaml"].map((file) => run(file, "--dry-run")));
  expect(slow).toMatchObject({
    atLeast: true,
    sampled: 0,
    caveat: expect.stringMatching(/no trial of sleeper finished/),
  });
  expect(slow.seconds).toBeLessThan(60);
  expect(loading).toMatchObject({ atLeast: false, sampled: 6 });
});

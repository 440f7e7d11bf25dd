import { statSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { project, until } from "./support/product.ts";
import { isFinished, startService, TOKEN } from "./support/service.ts";
import { endlessSweep, gridSweep } from "./support/sweeps.ts";

const refusal = (text) => ({ exitCode: 2, stderr: expect.stringContaining(text) });

describe("remove", () => {
  it("spares shared trials, gives the space back, and never gives a trial's number out again", async () => {
    const lab = project({ "small.yaml": gridSweep("small", 2), "large.yaml": gridSweep("large", 1000) });
    await lab.run("small.yaml");
    const [before, bytes] = [await lab.query("SELECT * FROM results"), statSync(lab.path("sweeplab.db")).size];
    await lab.run("large.yaml");
    expect(statSync(lab.path("sweeplab.db")).size).toBeGreaterThan(4 * bytes);

    expect(await lab.sweeplab("remove", "large")).toMatchObject(refusal("add --yes"));
    expect(await lab.sweeplab("remove", "large@1", "--yes")).toMatchObject(refusal("name the whole sweep"));
    expect((await lab.sweeplab("remove", "large", "--yes")).stderr).toContain("7,984 stored trials deleted");
    expect(await lab.query("SELECT * FROM results")).toEqual(before);
    expect(statSync(lab.path("sweeplab.db")).size).toBeLessThan(1.2 * bytes);
    expect(await lab.sweeplab("remove", "large", "--yes")).toMatchObject(refusal('no sweep "large"'));

    lab.write("large.yaml", gridSweep("large", 3));
    expect(await lab.run("large.yaml")).toMatchObject({ reused: 16, ran: 8 });
    expect(await lab.query("SELECT min(trial) AS first FROM results WHERE seed = 3")).toEqual([{ first: 8001 }]);
  });

  it("leaves nothing of the last sweep", async () => {
    const lab = project({ "s.yaml": gridSweep("s") });
    await lab.run("s.yaml");
    await lab.sweeplab("remove", "s", "--yes");
    const tables = ["sweep_names", "revisions", "requests", "runs", "instances", "blobs", "best_solutions"];
    expect(
      await lab.query(`SELECT ${tables.map((table) => `(SELECT count(*) FROM ${table})`).join(" + ")} AS n`),
    ).toEqual([{ n: 0 }]);
    expect(await lab.query("SELECT count(value) AS n FROM attempts")).toEqual([{ n: 0 }]);
    expect(await lab.run("s.yaml")).toMatchObject({ ran: 24 });
  });

  it("is safe beside a sweep that is running on the same trials, and refuses that one", async () => {
    const lab = project({ "old.yaml": { ...endlessSweep("old"), seeds: 2 }, "new.yaml": endlessSweep("new") });
    await lab.run("old.yaml");
    const running = lab.sweeplab("run", "new.yaml", "--cores", 1);
    const done = async () => (await lab.query("SELECT done FROM sweeps WHERE name = 'new'"))[0].done;
    await until(async () => (await done()) > 16);
    expect(await lab.sweeplab("remove", "new", "--yes")).toMatchObject(refusal("is running"));
    expect(await lab.sweeplab("rename", "new", "other")).toMatchObject(refusal("is running"));
    expect((await lab.sweeplab("remove", "old", "--yes")).stderr).toContain(" 0 stored trials deleted");
    const afterwards = await done();
    await until(async () => (await done()) > afterwards);
    running.kill("SIGINT");
    expect((await running).exitCode).toBe(130);
    expect(await lab.query("SELECT count(*) AS n FROM results WHERE seed <= 2")).toEqual([{ n: 16 }]);
  });
});

it("rename keeps every revision, and refuses a name that is taken or unfit", async () => {
  const lab = project({ "a.yaml": gridSweep("a", 1), "b.yaml": gridSweep("b", 1) });
  await lab.run("a.yaml");
  lab.write("a.yaml", gridSweep("a", 2));
  await Promise.all([lab.run("a.yaml"), lab.run("b.yaml")]);
  expect(await lab.sweeplab("rename", "a", "b")).toMatchObject(refusal('called "b" already'));
  expect(await lab.sweeplab("rename", "a", "c/d")).toMatchObject(refusal("cannot name a sweep"));
  expect((await lab.sweeplab("rename", "a", "it's ä")).exitCode).toBe(0);
  lab.write("a.yaml", gridSweep("it's ä", 2));
  expect(await lab.run("a.yaml")).toMatchObject({ ran: 0 });
  expect(await lab.query("SELECT name, revision FROM sweeps ORDER BY 1")).toEqual([
    { name: "b", revision: 1 },
    { name: "it's ä", revision: 2 },
  ]);
});

it("the service renames and removes, but not what is running", async () => {
  const lab = project();
  const service = await startService(lab);
  await service.post("sweeps", gridSweep("done"));
  await service.when("done", isFinished);
  await service.post("sweeps", endlessSweep("endless"));
  expect((await service.call("DELETE", "sweeps/endless")).status).toBe(409);
  expect((await service.post("sweeps/done/rename", { name: "endless" })).status).toBe(409);
  expect((await service.post("sweeps/done/rename", { name: "a@b" })).status).toBe(400);
  expect((await service.post("sweeps/done/rename", { name: "kept" })).body).toMatchObject({ name: "kept", done: 24 });
  expect((await service.call("DELETE", "sweeps/done")).status).toBe(404);

  const remote = (...args) => lab.start([...args, "--server", service.url], { env: { SWEEPLAB_TOKEN: TOKEN } });
  expect((await remote("rename", "kept", "doomed")).exitCode).toBe(0);
  expect((await remote("remove", "doomed", "--yes")).stderr).toContain("24 stored trials deleted");
  expect((await service.get("sweeps")).map(({ name, state }) => [name, state])).toEqual([["endless", "running"]]);
});

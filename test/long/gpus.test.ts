import { existsSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { countsOf } from "../support/fleet.ts";
import { GPU_MODULE, gpuEntry, gpuTrialsIn } from "../support/gpu-solvers.ts";
import { project, said, until } from "../support/product.ts";
import { startRedis } from "../support/redis.ts";
import { isFinished, startService, TOKEN } from "../support/service.ts";

const sweepOf = (solvers, seeds = 4) => ({ problem: "custom", seeds, solvers });

function gpuProject(files) {
  const user = project({ "gpu.mjs": GPU_MODULE, ...files });
  // A device's lock is named after the temporary folder, so one of its own keeps each test's pretended ids apart.
  const env = { GPU_LOG: `${user.folder}/gpu.log`, TMPDIR: user.folder, CUDA_VISIBLE_DEVICES: "" };
  const trials = (tag) => gpuTrialsIn(env.GPU_LOG).filter((one) => tag === undefined || one.tag === tag);
  return {
    ...user,
    env,
    trials,
    launch: (args, more) => user.start(args, { env: { ...env, ...more } }),
    seenBy: (tag) => [...new Set(trials(tag).map(({ gpus }) => gpus))].sort(),
    shared: () => trials().filter(({ sharers }) => sharers.length > 0),
  };
}

describe.skipIf(!existsSync("/proc/self"))("GPUs", () => {
  it("belong to one process at a time, in a run, its probes and verify", async () => {
    const user = gpuProject({ "s.yaml": sweepOf([gpuEntry("one", 1), gpuEntry("two", 2), gpuEntry("none")], 3) });
    const allotted = { CUDA_VISIBLE_DEVICES: "3,GPU-8932f937" };
    const run = ["run", "s.yaml", "--json", "--cores", 3];
    expect(await countsOf(user.launch(run, allotted))).toMatchObject({ ran: 9, failed: 0 });
    expect(await countsOf(user.launch(run, allotted))).toMatchObject({ reused: 9 });
    expect((await user.launch(["verify", "s", "--cores", 2], allotted)).exitCode).toBe(0);
    expect(user.trials().length).toBeGreaterThan(18);
    expect(user.shared()).toEqual([]);
    expect(["3", "GPU-8932f937"]).toEqual(expect.arrayContaining(user.seenBy("one")));
    expect(["two", "none"].map(user.seenBy)).toEqual([["3,GPU-8932f937"], [""]]);
  });

  it("are shared by fractions, whose processes stay loaded", async () => {
    const user = gpuProject({ "s.yaml": sweepOf([gpuEntry("half", 0.5, { waitsFor: 2 })], 8) });
    await countsOf(user.launch(["run", "s.yaml", "--json", "--cores", 4, "--gpus", "MIG-1"]));
    expect(user.seenBy("half")).toEqual(["MIG-1"]);
    expect(new Set(user.trials().map(({ pid }) => pid)).size).toBe(2);
  });

  it("stay visible to a sweep that says nothing of them, unless --gpus shares them out", async () => {
    const user = gpuProject({ "s.yaml": sweepOf([gpuEntry("old")], 1) });
    await user.launch(["run", "s.yaml"], { CUDA_VISIBLE_DEVICES: "4,5" });
    const { stderr } = await user.launch(["run", "s.yaml", "--db", "2.db", "--gpus", "4"]);
    expect(user.seenBy("old")).toEqual(["", "4,5"]);
    expect(stderr).toContain("add gpus: 1");
  });

  it("are refused at once where none can come", async () => {
    const user = gpuProject({ "s.yaml": sweepOf([gpuEntry("net", 2)]) });
    const refused = await user.launch(["run", "s.yaml", "--gpus", "0"]);
    expect([refused.exitCode, refused.stderr]).toEqual([2, expect.stringContaining("net needs 2 GPUs")]);
    expect((await user.launch(["run", "s.yaml", "--gpus", "0,0"])).stderr).toContain('--gpus: received "0,0"');
  });

  it("are waited for without holding up other entries, and two workers of a host take turns", async () => {
    const redis = await startRedis();
    const user = gpuProject({ "s.yaml": sweepOf([gpuEntry("net", 1, { ms: 100 }), gpuEntry("tree")], 12) });
    const run = user.launch(["run", "s.yaml", "--json", "--redis", redis.url, "--cores", 1]);
    await said(run, "net is waiting for a worker with a GPU");
    await until(async () => {
      const { stdout } = await user.sweeplab("status");
      return /12\/24 trials.*waiting for GPUs\n.*net is waiting/.test(stdout);
    });
    for (const _ of [1, 2]) user.launch(["worker", "--redis", redis.url, "--allow-code", "--cores", 2, "--gpus", "7"]);
    expect(await countsOf(run)).toMatchObject({ ran: 24, failed: 0 });
    expect([user.seenBy("net"), user.shared()]).toEqual([["7"], []]);
    expect(await redis.call("keys", "sweeplab:queue:*")).toEqual([]);
  });

  it("are shared out among a service's sweeps", async () => {
    const user = gpuProject({ "a.yaml": sweepOf([gpuEntry("a", 1)]), "b.yaml": sweepOf([gpuEntry("b", 1)]) });
    const env = { ...user.env, SWEEPLAB_TOKEN: TOKEN };
    const service = await startService(user, ["--allow-code", "--cores", 2, "--gpus", "1"], { env });
    await Promise.all(["a", "b"].map((name) => user.launch(["run", `${name}.yaml`, "--server", service.url], env)));
    expect(await service.when("b", isFinished)).toMatchObject({ done: 4, failed: 0 });
    expect([user.seenBy("a"), user.seenBy("b"), user.shared()]).toEqual([["1"], ["1"], []]);
  });
});

describe("env", () => {
  it("reaches every kind of solver as typed, before imports, and makes new trials", async () => {
    const sweep = (rate) => `
problem: custom
seeds: 1
solvers:
  - { name: module, module: m.mjs, env: &env { RATE: ${rate}, FAST: True } }
  - { name: other, module: m.mjs, env: { RATE: 1, FAST: x } }
  - { name: command, command: [sh, -c, 'printf %s "$RATE$FAST" | wc -c'], env: *env }
`;
    const user = project({
      "early.mjs": "export const { length } = process.env.RATE.concat(process.env.FAST);",
      "m.mjs": 'import { length } from "./early.mjs"; export default () => length;',
      "s.yaml": sweep("0.10"),
    });
    await user.run("s.yaml", "--cores", 1);
    expect((await user.results()).map(({ value }) => value)).toEqual([8, 8, 2]);
    user.write("s.yaml", sweep("0.1"));
    expect(await user.run("s.yaml", "--cores", 1)).toMatchObject({ ran: 2, reused: 1 });
  });
});

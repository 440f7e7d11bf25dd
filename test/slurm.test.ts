import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { afterAll, afterEach, beforeAll, describe, expect, it } from "vitest";
import { CLI, project, said, until } from "./support/product.ts";
import { startRedis } from "./support/redis.ts";
import { BRIEF_SECONDS, canRunSlurm, startSlurm } from "./support/slurm.ts";
import { customSweep, SLEEPER, sleepingSweep, smallSweep } from "./support/sweeps.ts";

const HOME = `it's a "home" of 100%a $USER`;

/** Waits for the file that GATE names, which is no part of a trial's identity. */
const GATED = `
import { existsSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
export default async ({ params: { x } }) => {
  while (!existsSync(process.env.GATE_TMP_PATH)) await setTimeout(20);
  return x * x;
};
`;

describe.skipIf(!canRunSlurm)("run --slurm (needs root and Slurm)", () => {
  let slurm: Awaited<ReturnType<typeof startSlurm>>;
  beforeAll(async () => {
    slurm = await startSlurm();
  });
  afterEach(() => slurm.run("scancel", "--me"));
  afterAll(() => slurm?.stop());

  function clusterUser(files) {
    const user = project({ "sleeper.mjs": SLEEPER, "gated.mjs": GATED, ...files });
    const state = user.path(`${HOME}/.local/state/sweeplab/slurm`);
    const env = { ...slurm.env, HOME: user.path(HOME), XDG_STATE_HOME: "", GATE_TMP_PATH: user.path("gate") };
    const start = (args, more = {}) => user.start(args, { prefix: slurm.prefix, env: { ...env, ...more } });
    return {
      ...user,
      state,
      start,
      onSlurm: (jobs, sbatch = "", ...flags) =>
        start(["run", "s.yaml", "--json", "--slurm", jobs, "--sbatch", sbatch, ...flags]),
      leftBehind: () => (existsSync(state) ? readdirSync(state) : []),
      workers: async () => (await user.status()).workers.filter(({ connected }) => connected),
      async undisturbed() {
        await start(["run", "s.yaml", "--db", "plain.db"]);
        return user.results("plain.db");
      },
    };
  }

  const gatedSweep = customSweep([
    { name: "gated", module: "./gated.mjs", params: { x: { min: 1, max: 30, step: 1 } } },
  ]);

  it("replaces cancelled and requeued jobs, shows pending ones, hides the password and leaves nothing", async () => {
    const user = clusterUser({ "s.yaml": gatedSweep });
    const run = user.onSlurm(3, "-c 3 --comment 'two words; $(true)' --time=30");
    const progress = said(run, /1 worker pending \(Resources\)/);
    await until(
      async () => (await user.workers()).length === 2 && (await user.status()).pendingWorkers[0].reason === "Resources",
    );
    const [first, second] = await user.workers();
    expect(first).toMatchObject({ host: "node", cores: 3, label: expect.stringMatching(/^job \d+_[01]$/) });
    expect((await user.sweeplab("status")).stdout).toMatch(/pending: job \d+_2: Resources/);
    expect(await slurm.jobs("%k")).toEqual(Array(3).fill("two words; $(true)"));

    const folder = join(user.state, user.leftBehind()[0]);
    const invitation = join(folder, "invitation.json");
    expect(statSync(invitation).mode & 0o777).toBe(0o600);
    const { password } = new URL(JSON.parse(readFileSync(invitation, "utf8")).urls[0]);
    const [one, other] = [first, second].map(({ label }) => label.slice("job ".length));
    const output = readFileSync(join(folder, `${one}.log`), "utf8");
    expect(output).toMatch(/this job has (29m|30m)/);
    const shown = [
      output,
      await slurm.run("scontrol", "show", "job"),
      await slurm.run("scontrol", "write", "batch_script", one, "-"),
      (await execa("ps", ["axeww"])).stdout,
    ];
    expect(shown.join()).not.toContain(password);

    await progress;
    await slurm.run("scancel", one);
    await slurm.run("scontrol", "requeue", other);
    await until(async () => {
      const ids = await slurm.jobs("%i");
      return ids.length === 3 && !ids.includes(one) && !ids.includes(other);
    });
    user.write("gate", "");
    expect((await run).exitCode).toBe(0);
    expect([await slurm.jobs(), user.leftBehind()]).toEqual([[], []]);
    expect(readdirSync(user.folder).filter((name) => /\.(out|log)$/.test(name))).toEqual([]);
    expect(await user.results()).toEqual(await user.undisturbed());

    const again = await user.onSlurm(3);
    expect(JSON.parse(again.stdout)).toMatchObject({ ran: 0, reused: 30 });
    expect(again.stderr).not.toContain("submitted");
  });

  it("cancels its jobs after kill -9, even if the controller is away, and after Ctrl-C", async () => {
    const user = clusterUser({ "s.yaml": gatedSweep });
    const killed = user.onSlurm(2, "-c 8");
    await until(async () => (await user.workers()).length === 1);
    await slurm.stopController();
    killed.kill("SIGKILL");
    await killed;
    const interrupted = user.onSlurm(2, "--hold");
    await said(interrupted, "waiting for Slurm");
    const submitted = said(interrupted, "submitted 2 workers");
    await slurm.startController();
    await submitted;
    await until(async () => (await slurm.jobs("%r")).join() === "JobHeldUser,JobHeldUser");
    interrupted.kill("SIGINT");
    expect((await interrupted).exitCode).toBe(130);
    expect(await slurm.jobs()).toEqual([]);

    const alone = user.onSlurm(2, "--hold");
    await said(alone, "submitted 2 workers");
    alone.kill("SIGKILL");
    await until(async () => (await slurm.jobs()).length + user.leftBehind().length === 0);
  });

  it("replaces jobs at their time limit, and names a trial that fits in none", async () => {
    const params = { ms: 1000, x: [1, 2, 3, 4, 5, 6] };
    const user = clusterUser({ "s.yaml": sleepingSweep(params) });
    const [{ stderr }, rows] = await Promise.all([user.onSlurm(1, "-p brief"), user.undisturbed()]);
    expect(stderr.match(/submitted 1 worker/g).length).toBeGreaterThan(1);
    expect(await user.results()).toEqual(rows);

    user.write("s.yaml", sleepingSweep(params, { name: "long", budget: { seconds: 10 * BRIEF_SECONDS } }));
    const long = await user.onSlurm(1, "-p brief");
    expect(long.stderr.match(/is left missing: it takes longer than the \d s .*--time/g)).toHaveLength(6);
    expect(long.exitCode).toBe(1);
  });

  it("works from inside a job, whose own core joins in and whose settings stay with it", async () => {
    const solvers = [
      { ...gatedSweep.solvers[0], cores: 2, gpus: 1 },
      { name: "plain", module: "./gated.mjs", params: { x: [0.5, 1.5] } },
    ];
    const user = clusterUser({ "s.yaml": customSweep(solvers) });
    user.write(
      "outer.sh",
      `#!/bin/sh\nexport SBATCH_TIMELIMIT=1 SBATCH_WAIT=1 SQUEUE_STATES=PD\nexec taskset -c 0 "$@"\n`,
    );
    const outer = ["sbatch", "--mem=3000", "--output=outer.out", "outer.sh"];
    const env = { ...slurm.env, HOME: user.path(HOME), GATE_TMP_PATH: user.path("gate") };
    await execa(
      slurm.prefix[0],
      [...slurm.prefix.slice(1), ...outer, process.execPath, CLI, "run", "s.yaml", "--slurm", "2"],
      { cwd: user.folder, env },
    );
    await until(async () => (await user.workers()).length === 3);
    expect((await user.workers()).map(({ cores }) => cores).sort()).toEqual([1, 2, 2]);
    expect((await slurm.jobs("%C %l %m %b")).filter((line) => line.includes("gpu"))).toEqual(
      Array(2).fill(expect.stringMatching(/^2 1:00:00 1000M .*gpu:1$/)),
    );
    user.write("gate", "");
    await until(async () => (await slurm.jobs()).length === 0);
    expect(await user.status()).toMatchObject({ state: "finished", done: 32, failed: 0 });
    const rows = await user.query("SELECT value FROM results WHERE solver = 'gated' ORDER BY value");
    expect(rows).toEqual(Array.from({ length: 30 }, (_, x) => ({ value: (x + 1) * (x + 1) })));
  });

  it("uses a Redis of the user's own, submits no more jobs than there are trials for, and confirms", async () => {
    const redis = await startRedis(["--bind", "0.0.0.0", "--requirepass", "secret"], slurm.prefix);
    const user = clusterUser({ "s.yaml": smallSweep() });
    const env = { SWEEPLAB_REDIS: redis.url.replace("//", "//:secret@") };
    const run = await user.start(["run", "s.yaml", "--slurm", 10, "--sbatch", "-c8"], env);
    expect(run.stderr).toContain("submitted 4 workers");
    expect(await user.results()).toEqual(await user.undisturbed());
    const confirm = await user.start(["confirm", "small", "--slurm", 1, "--json"], env);
    expect(JSON.parse(confirm.stdout).ran).toBeGreaterThan(0);
  });

  it("gives up on nodes that cannot reach Redis, keeps their output and points to --shard", async () => {
    const redis = await startRedis([], slurm.prefix);
    const user = clusterUser({ "s.yaml": smallSweep() });
    const { exitCode, stderr } = await user.onSlurm(2, "", "--redis", redis.url);
    expect(exitCode).toBe(2);
    expect(stderr.match(/submitted \d/g)).toHaveLength(3);
    const [, kept] =
      /error: Slurm's job \S+ on node .* kept in (.*), ends:\n.*cannot reach .*10\.78\.0\.1.*--shard/.exec(stderr);
    expect(readFileSync(kept, "utf8")).toContain("ECONNREFUSED");
    expect(await slurm.jobs()).toEqual([]);
  });

  it.each([
    [2, "-p nope", /invalid partition specified: nope.*`sinfo` lists/],
    [30, "", /Invalid job array specification; lower --slurm/],
  ])("passes on the refusal of --slurm %i --sbatch '%s'", async (jobs, sbatch, message) => {
    const user = clusterUser({ "s.yaml": smallSweep() });
    expect(await user.onSlurm(jobs, sbatch)).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(message) });
    expect(user.leftBehind()).toEqual([]);
  });
});

import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { describe, expect, it } from "vitest";
import { RedisServer } from "../../bench/support/redis-server.ts";
import { sweepStatus } from "../../dist/index.js";
import { canMount } from "../support/mounts.ts";
import { CLI, project, said, until } from "../support/product.ts";
import { canRunSlurm, startSlurm } from "../support/slurm.ts";
import { customSweep, SLEEPER, sleepingSweep, smallSweep } from "../support/sweeps.ts";

/** Waits for the file that GATE_TMP_PATH names, which is no part of a trial's identity. */
const GATED = `
import { existsSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
export default async ({ params: { x } }) => {
  while (!existsSync(process.env.GATE_TMP_PATH)) await setTimeout(50);
  return x * x;
};
`;

const gated = (trials) => ({ name: "gated", module: "./gated.mjs", params: { x: { min: 1, max: trials, step: 1 } } });

/** A user with a sweep, on a cluster of the test's own. */
async function clusterUser({ onTestFinished }, sweep, settings = {}) {
  const slurm = await startSlurm(onTestFinished, settings);
  const user = project({ "sleeper.mjs": SLEEPER, "gated.mjs": GATED, "s.yaml": sweep }, CLI, onTestFinished);
  const home = join(slurm.homes, `it's a "home" of 100%a $USER`);
  const state = join(home, ".local/state/sweeplab/slurm");
  const env = { ...slurm.env, HOME: home, XDG_STATE_HOME: "", GATE_TMP_PATH: user.path("gate") };
  const start = (args, more = {}) => user.start(args, { prefix: slurm.prefix, env: { ...env, ...more } });
  // Through the library, since it is asked ten times a second.
  const status = async () => (await sweepStatus(undefined, { db: user.path("sweeplab.db") }))[0];
  return {
    ...user,
    slurm,
    env,
    state,
    start,
    status,
    onSlurm: (jobs, sbatch = "", ...flags) =>
      start(["run", "s.yaml", "--json", "--slurm", jobs, "--sbatch", sbatch, ...flags]),
    leftBehind: () => (existsSync(state) ? readdirSync(state) : []),
    /** The ids of the jobs that are running trials. */
    async busyJobs() {
      const { workers, running } = await status();
      const busy = workers.filter(({ name, connected }) => connected && running.some(({ worker }) => worker === name));
      return busy.map(({ label }) => label.slice("job ".length));
    },
    async startRedis(...options) {
      const redis = await RedisServer.start(options, slurm.prefix);
      onTestFinished(() => redis.stop());
      return redis;
    },
    async undisturbed() {
      expect((await start(["run", "s.yaml", "--db", "plain.db"])).exitCode).toBe(0);
      return user.results("plain.db");
    },
  };
}

// They run side by side, since each mostly waits for Slurm. On a busy host that makes each of them long.
describe.skipIf(!canRunSlurm).concurrent("run --slurm (needs root and Slurm)", { timeout: 300_000 }, () => {
  it("replaces cancelled, requeued and preempted jobs, and ends with an undisturbed run's rows", async (test) => {
    const user = await clusterUser(test, customSweep([gated(30)]));
    const { slurm } = user;
    const run = user.onSlurm(1, "-c 2");
    const seen = [];
    const nextJob = async () => {
      seen.push(await until(async () => (await user.busyJobs()).find((id) => !seen.includes(id))));
      return seen.at(-1);
    };
    await slurm.run("scancel", await nextJob());
    await slurm.run("scontrol", "requeue", await nextJob());
    const preempted = await nextJob();
    await slurm.run("sbatch", "--partition=urgent", "-c8", "--wrap=true");
    await until(async () => (await slurm.jobs("%i", "--states=PREEMPTED")).includes(preempted));
    user.write("gate", "");
    expect((await run).exitCode).toBe(0);
    expect([await slurm.jobs(), user.leftBehind()]).toEqual([[], []]);
    expect(await user.results()).toEqual(await user.undisturbed());
  });

  it("gives up on nodes that cannot reach Redis, keeps their output and points to --shard", async (test) => {
    const user = await clusterUser(test, smallSweep());
    const redis = await user.startRedis();
    const { exitCode, stderr } = await user.onSlurm(1, "", "--redis", redis.url);
    expect(exitCode).toBe(2);
    expect(stderr.match(/submitted \d/g)).toHaveLength(3);
    const [, kept] =
      /error: Slurm's job \S+ on node .* kept in (.*), ends:\n.*cannot reach .*10\.77\.0\.1.*--shard/.exec(stderr);
    expect(readFileSync(kept, "utf8")).toContain("ECONNREFUSED");
    expect(await user.slurm.jobs()).toEqual([]);
  });

  it("cancels its jobs after kill -9 while the controller is away, and after Ctrl-C, and then resumes", async (test) => {
    const quick = { name: "quick", module: "./sleeper.mjs", params: { x: [1, 2] } };
    // Slurm's commands try for this many seconds to reach the controller.
    const user = await clusterUser(test, customSweep([quick, gated(2)]), { MessageTimeout: 3 });
    const { slurm } = user;
    const killed = user.onSlurm(1, "-c 4");
    await until(async () => (await user.status()).done === 2);
    await slurm.stopController();
    killed.kill("SIGKILL");
    await killed;
    const interrupted = user.onSlurm(2, "--hold");
    await said(interrupted, "waiting for Slurm");
    await slurm.startController();
    // One job comes first, to probe the stored results.
    await until(async () => (await slurm.jobs("%r")).join() === "JobHeldUser");
    const [name] = await slurm.jobs("%j");
    interrupted.kill("SIGINT");
    expect((await interrupted).exitCode).toBe(130);
    await until(async () => (await slurm.jobs()).length === 0);

    // As left by a run whose host was lost.
    await slurm.run("sbatch", "--hold", "--array=0-1", `--job-name=${name.replace(/\w+$/, "lost")}`, "--wrap=true");
    user.write("gate", "");
    expect(JSON.parse((await user.onSlurm(1)).stdout)).toMatchObject({ ran: 2, reused: 2 });
    expect(await slurm.jobs()).toEqual([]);
    expect(await user.results()).toEqual(await user.undisturbed());
  });

  it("replaces a job that leaves before its time limit", async (test) => {
    const user = await clusterUser(test, sleepingSweep({ ms: 1000, x: [1, 2, 3, 4] }));
    const [{ stderr }, rows] = await Promise.all([user.onSlurm(1, "-p brief"), user.undisturbed()]);
    expect(stderr.match(/submitted 1 worker/g).length).toBeGreaterThan(1);
    expect(await user.results()).toEqual(rows);
  });

  it("shows pending jobs, hides the password, and leaves nothing after kill -9", async (test) => {
    const user = await clusterUser(test, customSweep([gated(30)]));
    const { slurm } = user;
    const run = user.onSlurm(2, "-c 5 --comment 'two words; $(true)' --time=30");
    await said(run, /1 worker pending \(Resources\)/);
    const id = await until(async () => (await user.busyJobs())[0]);
    expect((await user.status()).workers).toMatchObject([{ host: "node", cores: 5, label: "job 1_0" }]);
    expect((await user.sweeplab("status")).stdout).toContain("pending: job 1_1: Resources");
    expect(await slurm.jobs("%k")).toEqual(Array(2).fill("two words; $(true)"));

    const folder = join(user.state, user.leftBehind()[0]);
    const invitation = join(folder, "invitation.json");
    expect(statSync(invitation).mode & 0o777).toBe(0o600);
    const { password } = new URL(JSON.parse(readFileSync(invitation, "utf8")).urls[0]);
    const output = readFileSync(join(folder, `${id}.log`), "utf8");
    expect(output).toMatch(/this job has (2\dm|30m)/);
    expect([output, (await execa("ps", ["axeww"])).stdout].join()).not.toContain(password);
    expect([await slurm.reveals(password), await slurm.reveals("this node has no Node.js")]).toEqual([false, true]);

    run.kill("SIGKILL");
    await until(async () => (await slurm.jobs()).length + user.leftBehind().length === 0);
    await until(async () => !/redis-server|cli\.js/.test(await slurm.commands()));
    expect(readdirSync(user.folder).filter((name) => /\.(out|log)$/.test(name))).toEqual([]);
  });

  /** Starts a run in a job of one CPU that sets variables which its workers must not inherit, and gives the job's id. */
  async function runInJob(user, ...flags) {
    const script = '#!/bin/sh\nexport SBATCH_TIMELIMIT=1 SBATCH_WAIT=1 SQUEUE_STATES=PD\nexec "$@"\n';
    user.write("outer.sh", script);
    const sbatch = ["sbatch", "--parsable", "--mem=3000", "--output=outer.out", "outer.sh"];
    const [program, ...rest] = [...user.slurm.prefix, ...sbatch, process.execPath, CLI, "run", "s.yaml", ...flags];
    return (await execa(program, rest, { cwd: user.folder, env: user.env })).stdout;
  }

  it("works from inside a job, whose own core joins in and whose settings stay with it", async (test) => {
    const solvers = [
      { ...gated(30), cores: 2, gpus: 1 },
      { name: "plain", module: "./gated.mjs", params: { x: [0.5, 1.5] } },
    ];
    const user = await clusterUser(test, customSweep(solvers));
    await runInJob(user, "--slurm", "2");
    await until(async () => (await user.status()).workers.length === 3);
    expect((await user.status()).workers.map(({ cores }) => cores).sort()).toEqual([1, 2, 2]);
    expect((await user.slurm.jobs("%C %l %m %b")).filter((line) => line.includes("gpu"))).toEqual(
      Array(2).fill(expect.stringMatching(/^2 1:00:00 1000M .*gpu:1$/)),
    );
    user.write("gate", "");
    await until(async () => (await user.slurm.jobs()).length === 0);
    expect(await user.status()).toMatchObject({ state: "finished", done: 32, failed: 0 });
    const rows = await user.query("SELECT value FROM results WHERE solver = 'gated' ORDER BY value");
    expect(rows).toEqual(Array.from({ length: 30 }, (_, x) => ({ value: (x + 1) * (x + 1) })));
  });

  it.skipIf(!canMount)("keeps its database in a network folder, and is followed through srun", async (test) => {
    const user = await clusterUser(test, customSweep([gated(4)]));
    const { slurm } = user;
    const db = join(slurm.homes, "s.db");
    const job = await runInJob(user, "--slurm", "1", "--sbatch=--hold", "--db", db);
    await until(async () => (await slurm.jobs()).length === 2);
    const status = ["status", "--db", db];
    expect(await user.start(status)).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(/in use .* on node/) });
    const srun = ["srun", "--overlap", `--jobid=${job}`, process.execPath, CLI];
    await until(async () => /pending: job \S+ JobHeldUser/.test(await slurm.run(...srun, ...status)));
    user.write("gate", "");
    await until(async () => (await slurm.jobs()).length === 0);
    expect(await user.results(db)).toEqual(await user.undisturbed());
  });

  it("uses a Redis of the user's own, submits no more jobs than there is work for, and confirms", async (test) => {
    const user = await clusterUser(test, smallSweep());
    const password = `only-for-${process.pid}`;
    const redis = await user.startRedis("--bind", "0.0.0.0", "--requirepass", password);
    const env = { SWEEPLAB_REDIS: redis.url.replace("//", `//:${password}@`) };
    const run = () => user.start(["run", "s.yaml", "--slurm", 10, "--sbatch", "-c8"], env);
    expect((await run()).stderr).toContain("submitted 4 workers");
    expect([await user.slurm.reveals(password), await user.slurm.reveals("GATE_TMP_PATH=")]).toEqual([false, true]);
    expect(await user.results()).toEqual(await user.undisturbed());
    expect(await run()).toMatchObject({ exitCode: 0, stderr: expect.not.stringContaining("submitted") });
    const confirm = await user.start(["confirm", "small", "--slurm", 1, "--json"], env);
    expect(JSON.parse(confirm.stdout).ran).toBeGreaterThan(0);
  });

  it("runs the manual's array of shards in one folder, which merge to an unsharded run's rows", async (test) => {
    const sweep = sleepingSweep({ x: [1, 2, 3] }, { seeds: 2, confirm: { finalists: 2, seeds: 1 } });
    const user = await clusterUser(test, sweep);
    const manual = readFileSync(new URL("../../docs/cluster.md", import.meta.url), "utf8");
    const [script] = /#!\/bin\/sh\n#SBATCH --array[^`]*/.exec(manual);
    const command = `"${process.execPath}" "${CLI}" run s.yaml`;
    user.write("shards.sh", script.replaceAll("20", "2").replace("sweeplab run sweep.yaml", command));
    await user.slurm.run("sbatch", "-c2", "--time=9", `--chdir=${user.folder}`, user.path("shards.sh"));
    await until(async () => (await user.slurm.jobs()).length === 0);
    expect((await user.start(["merge", "shard-1.db", "shard-2.db"])).stdout).toContain("finished shards: 1-2 of 2");
    expect(JSON.parse((await user.start(["run", "s.yaml", "--json"])).stdout)).toMatchObject({ reused: 6, ran: 2 });
    expect(await user.results()).toEqual(await user.undisturbed());
  });

  it("passes on Slurm's refusals, and names the trials that fit in no job", async (test) => {
    const user = await clusterUser(test, smallSweep());
    for (const [jobs, sbatch, message] of [
      [2, "-p nope", /invalid partition specified: nope.*`sinfo` lists/],
      [30, "", /Invalid job array specification; lower --slurm/],
    ]) {
      expect(await user.onSlurm(jobs, sbatch)).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(message) });
      expect(user.leftBehind()).toEqual([]);
    }

    user.write("s.yaml", sleepingSweep({ x: [1, 2] }, { budget: { seconds: 3600 } }));
    const { exitCode, stderr } = await user.onSlurm(1, "--time=2");
    expect(stderr.match(/is left missing: it takes longer than the \d+ s .*--time/g)).toHaveLength(2);
    expect(exitCode).toBe(1);
  });
});

import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, utimesSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { execa } from "execa";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { canStartSshHosts, pathOf, SshHosts } from "../../bench/support/ssh-hosts.ts";
import { countsOf } from "../support/fleet.ts";
import { CLI, project, said, until } from "../support/product.ts";
import { startRedis, tlsSettings } from "../support/redis.ts";
import { customSweep, modelOf, SLEEPER, sleepingSweep, smallSweep, TRAINER } from "../support/sweeps.ts";

const OTHER_SHELLS = ["tcsh", "fish", "zsh"].filter(pathOf);
const SHELLS = Object.fromEntries([
  ...["user", "nvm", "old", "full", "bare", "nodeless", "scaled"].map((account) => [account, "bash"]),
  ...OTHER_SHELLS.map((shell) => [shell, shell]),
]);

/** All that these accounts have on their PATH. */
const PROGRAMS = { bare: [pathOf("sh"), process.execPath], nodeless: ["sh", "sed"].map(pathOf) };

const configIn = (folder) => `
Host behind
  HostName 10.77.0.3
  ProxyJump host1
  RequestTTY force
  RemoteCommand tmux
  RemoteForward 8888 localhost:8888
  ExitOnForwardFailure yes
  ControlMaster auto
  ControlPath ${folder}/%n
  ControlPersist yes
Host asking
  HostName 10.77.0.2
  PreferredAuthentications password,keyboard-interactive
  ControlMaster auto
  ControlPath ${folder}/%n
  ControlPersist yes
Host twin
  HostName 10.77.0.2
Host closed
  HostName 10.77.0.2
  Port 2222
Host stranger
  HostName 10.77.0.2
  UserKnownHostsFile /dev/null`;

/** Its trials never end, and each has a child in a session of its own. */
const LINGERING = customSweep([{ name: "linger", command: ["sh", "-c", "setsid sleep 987 & sleep 987"] }], {
  seeds: 4,
});

describe.skipIf(!canStartSshHosts())("run --ssh (needs root, sshd and iproute2)", () => {
  let hosts: SshHosts;
  beforeAll(async () => {
    hosts = new SshHosts();
    await hosts.start(3, SHELLS, configIn(hosts.folder));
    mkdirSync(join(hosts.folder, "tmp"));
    hosts.write("home/user/.bashrc", [
      "echo Welcome; echo 'quota: 91%' >&2; printf 'no line end'",
      `export TMPDIR=${hosts.folder}/tmp`,
    ]);
    for (const [account, programs] of Object.entries(PROGRAMS)) {
      const bin = join(hosts.homeOf(account), "bin");
      mkdirSync(bin);
      for (const program of programs) symlinkSync(program, join(bin, basename(program)));
      for (const file of [".bashrc", ".bash_profile"]) hosts.write(`home/${account}/${file}`, [`PATH=${bin}`]);
    }
    hosts.write("old/node", ["#!/bin/sh", "echo v12.22.9"], 0o755);
    const oldPath = `${hosts.folder}/old:/usr/bin:/bin`;
    const nodeFolder = dirname(process.execPath);
    for (const file of [".bashrc", ".bash_profile"]) hosts.write(`home/old/${file}`, [`PATH=${oldPath}`]);
    hosts.write("home/nvm/.bash_profile", [`PATH=${oldPath}`]);
    hosts.write("home/nvm/.bashrc", [`PATH=${oldPath}`, `case $- in *i*) echo hello; PATH=${nodeFolder}:$PATH;; esac`]);
    hosts.write("home/tcsh/.tcshrc", [`setenv PATH ${oldPath}`]);
    hosts.write("home/tcsh/.login", [`setenv PATH ${nodeFolder}:${oldPath}`]);
    hosts.write("home/zsh/.zshenv", [`PATH=${oldPath}`]);
    hosts.write("home/zsh/.zshrc", [`PATH=${nodeFolder}:$PATH`]);
    hosts.write("home/fish/.config/fish/config.fish", [
      `set PATH ${oldPath}; status is-interactive; and set PATH ${nodeFolder} $PATH`,
    ]);
    // fish would otherwise read every manual page in the background.
    hosts.write("home/fish/.local/share/fish/generated_completions/none", []);
    hosts.write("home/scaled/.bashrc", ["export SCALE=3"]);
    hosts.write("home/full/.cache", ["a file, where a folder is needed"]);
  });
  afterAll(() => hosts.stop());

  const start = (user, args, env = {}) => user.start(args, { ...hosts.client, env: { ...hosts.client.env, ...env } });
  const runOn = (user, list, ...flags) =>
    start(user, ["run", "s.yaml", "--json", "--cores", 0, "--ssh", list, ...flags]);
  const running = async (places = [0, 1, 2, 3]) =>
    (await Promise.all(places.map((one) => hosts.processesOn(one)))).flat();
  const expectNothingLeft = (places?) => expect.poll(() => running(places), { timeout: 60_000 }).toEqual([]);
  const workersOf = async (user) => (await user.status()).workers.filter(({ connected }) => connected);

  async function expectUndisturbedRows(user) {
    await user.run("s.yaml", "--db", "alone.db", "--cores", 2);
    expect(await user.results()).toEqual(await user.results("alone.db"));
  }

  /** Its trials wait for `openGate`. */
  function gatedProject(x = [0.1, 0.2, 0.4], seeds = 4) {
    const user = project({ "sleeper.mjs": SLEEPER });
    const log = user.path("starts.log");
    user.write("s.yaml", sleepingSweep({ x, log, gate: user.path("gate") }, { seeds }));
    const lines = () => (existsSync(log) ? readFileSync(log, "utf8").trim().split("\n") : []);
    const started = (count) => until(() => new Set(lines().map((line) => JSON.parse(line).worker)).size >= count);
    return { ...user, startedOnWorkers: started, openGate: () => user.write("gate", "") };
  }

  it("runs every kind of solver through a jump host", async () => {
    const bytes = 3_000_000;
    const solvers = [
      { name: "module", module: "./trainer.mjs", params: { x: 0.3, bytes }, steps: 2, keep: { files: ["model.bin"] } },
      { name: "python", python: "train:objective", params: { x: [1, 2] } },
      { name: "command", command: ["node", "-p", "{seed} + 5"] },
    ];
    const user = project({
      "s.yaml": customSweep(solvers),
      "trainer.mjs": TRAINER,
      "train.py": "def objective(trial):\n    return trial.params['x'] + 1\n",
    });
    expect(await countsOf(runOn(user, "behind"))).toMatchObject({ ran: 4, failed: 0 });
    expect(await running([0])).toEqual([]);
    await expectNothingLeft();
    await expectUndisturbedRows(user);
    await user.sweeplab("artifacts", "s", "--out", "kept");
    const model = readdirSync(user.path("kept"), { recursive: true }).find((name) => name.endsWith("model.bin"));
    expect(readFileSync(user.path(`kept/${model}`)).equals(modelOf(0.3, 1, bytes))).toBe(true);
  });

  it("needs only sh and Node on a host, replaces a damaged build, and removes old ones", async () => {
    const user = project({ "s.yaml": smallSweep() });
    expect(await countsOf(runOn(user, "bare@host1"))).toMatchObject({ ran: 32, failed: 0 });
    await expectUndisturbedRows(user);

    const builds = join(hosts.homeOf("bare"), ".cache/sweeplab/builds");
    const [build] = readdirSync(builds);
    rmSync(join(builds, build, "watchdog.js"));
    for (const other of ["old", "recent"]) mkdirSync(join(builds, other));
    utimesSync(join(builds, "old"), 0, 0);
    const extend = ["extend", "small", "--seeds", 4, "--json", "--cores", 0, "--ssh", "bare@host1,bare@host2"];
    expect(await countsOf(start(user, extend))).toMatchObject({ ran: 10, failed: 0 });
    expect(readdirSync(builds)).toEqual([build, "recent"]);
  });

  it("tries no host for a search that is finished", async () => {
    const user = project({ "s.yaml": smallSweep({ search: { strategy: "race", trials: 60 } }) });
    await user.run("s.yaml", "--cores", 1);
    user.write("bin/ssh", `#!/bin/sh\ntouch ${user.path("called")}`);
    chmodSync(user.path("bin/ssh"), 0o755);
    const run = start(user, ["run", "s.yaml", "--json", "--cores", 0, "--ssh", "host1"], {
      PATH: `${user.path("bin")}:${process.env.PATH}`,
    });
    expect(await countsOf(run)).toMatchObject({ ran: 0 });
    expect(existsSync(user.path("called"))).toBe(false);
  });

  it("asks for no password, but uses the user's shared connection, and leaves only that when killed", async () => {
    const user = gatedProject();
    const refused = await runOn(user, "asking");
    expect(refused.stderr).toMatch(/asking: .*Permission denied .*ControlMaster/);

    const [program, ...prefix] = hosts.client.prefix;
    const ssh = (...words) => execa(program, [...prefix, "ssh", ...words], { env: hosts.client.env, stdio: "ignore" });
    await ssh("-o", "PreferredAuthentications=publickey", "asking", "true");
    try {
      const run = runOn(user, "1/asking");
      await user.startedOnWorkers(1);
      run.kill("SIGKILL");
      await run;
      const commands = async () => (await running()).map(({ command }) => command);
      await expect
        .poll(commands, { timeout: 60_000 })
        .toEqual([expect.stringContaining("[mux]"), expect.stringMatching(/^sshd/)]);
      user.openGate();
      expect(await countsOf(runOn(user, "asking"))).toMatchObject({ ran: 12, failed: 0 });
    } finally {
      await ssh("-O", "exit", "asking");
    }
    await expectNothingLeft();
    await expectUndisturbedRows(user);
  });

  it("names a host that lacks the solver's Python, and stores no failure", async () => {
    const user = project({
      "s.yaml": customSweep([{ name: "own", python: "train:objective" }]),
      "train.py": "def objective(trial):\n    return 1\n",
    });
    const { exitCode, stderr } = await runOn(user, "bare@host1");
    expect(stderr).toContain("no host of --ssh can run the trials:\n  bare@host1: it has no python3; install it");
    expect(exitCode).toBe(2);
    expect(await countsOf(runOn(user, "bare@host1,host2"))).toMatchObject({ ran: 1, failed: 0 });
  });

  it("holds hosts to the command's own variables, although it runs no trials", async () => {
    const user = project({
      "s.yaml": customSweep([{ name: "own", command: ["sh", "-c", "expr 1$SCALE + 0"] }], { seeds: 4 }),
    });
    const run = (list, env, db = "sweeplab.db") =>
      start(user, ["run", "s.yaml", "--json", "--cores", 0, "--ssh", list, "--db", db], env);
    const values = async (db?) => (await user.results(db)).map(({ value }) => value);
    const both = "1/host1,1/scaled@host2";
    const [refused] = await Promise.all([run(both, { SCALE: 2 }, "none.db"), countsOf(run(both, {}, "unset.db"))]);
    expect(refused.stderr).toMatch(/\n {2}host1: the variable SCALE is set for the run but not on this worker.* env: /);
    expect(refused.stderr).toContain("scaled@host2: the variable SCALE differs between this worker and the run");
    expect([refused.exitCode, await values("none.db"), await values("unset.db")]).toEqual([2, [], [1, 1, 1, 1]]);

    await countsOf(run(both, { SCALE: 3 }));
    expect(await values()).toEqual([13, 13, 13, 13]);
    expect((await run(both, { SCALE: 3 })).stderr).toContain("nothing is left to run, so no worker was started");
    expect((await run(both, {})).stderr).toContain("the variable SCALE changed since they were stored");
  });

  it("finds Node through any login shell, and names each host that fails while the rest go on", async () => {
    const user = gatedProject();
    const good = ["host1", ...["nvm", ...OTHER_SHELLS].map((account) => `1/${account}@host2`)];
    const run = runOn(
      user,
      good.join(),
      "--ssh",
      "twin,closed,stranger,nobody@host3,old@host3,full@host3,nodeless@host3",
    );
    await Promise.all(
      [
        /ssh (twin: it is the same host as host1|host1: it is the same host as twin)/,
        /ssh closed: .*Connection refused; see that it is up.*trying again/,
        /ssh stranger: Host key verification failed; run `ssh stranger` once/,
        /ssh nobody@host3: .*Permission denied .*ssh-copy-id nobody@host3/,
        /ssh old@host3: it has Node v12.22.9 at .*; install Node 20 or later/,
        /ssh nodeless@host3: it has no Node that runs; install Node 20 or later/,
        /ssh full@host3: sweeplab cannot be put in .*XDG_CACHE_HOME/,
      ].map((text) => said(run, text)),
    );
    await until(async () => (await workersOf(user)).length === good.length);
    const { workers, pendingWorkers } = await user.status();
    expect(workers).toContainEqual(expect.objectContaining({ host: "host2", label: "nvm@host2", cores: 1 }));
    expect(pendingWorkers).toEqual([{ label: "closed", count: 1, reason: expect.stringContaining("refused") }]);
    user.openGate();
    expect(await countsOf(run)).toMatchObject({ ran: 12, failed: 0 });
    await expectNothingLeft();
  });

  it("ends with every cause when no host works, unless this host has cores", async () => {
    const user = project({ "s.yaml": smallSweep() });
    const { exitCode, stderr } = await runOn(user, "closed,old@host1");
    expect(stderr).toMatch(
      /error: no host of --ssh can run the trials:\n {2}closed: .*refused.*\n {2}old@host1: .*v12/,
    );
    expect(exitCode).toBe(2);
    expect(await countsOf(runOn(user, "closed", "--cores", 1))).toMatchObject({ ran: 32 });
    await expectNothingLeft();
  });

  it("brings workers back after a cut tunnel and a reboot, outlasts its Redis, and leaves none behind a partition", async () => {
    const user = gatedProject();
    const run = runOn(user, "1/host1,1/host2,1/host3");
    const silent = said(run, "ssh host3: it has been silent");
    await user.startedOnWorkers(3);
    await hosts.network.unplug(3);
    try {
      process.kill((await running([1])).find(({ command }) => command.startsWith("sshd")).pid, "SIGKILL");
      await hosts.network.killAll(2);
      await said(run, /ssh host2: .*refused/);
      await hosts.boot(2);
      await user.startedOnWorkers(5);
      process.kill((await running([0])).find(({ command }) => command.startsWith("redis-server")).pid, "SIGKILL");
      await silent;
      // Its sshd waits for TCP to give up, which is for that host's owner to set.
      await until(async () => (await running([3])).every(({ command }) => command.startsWith("sshd")));
      user.openGate();
      expect(await countsOf(run)).toMatchObject({ ran: 12, failed: 0 });
      await expectNothingLeft([0, 1, 2]);
    } finally {
      await hosts.network.killAll(3);
      await hosts.network.plugIn(3);
      await hosts.boot(3);
    }
    await expectUndisturbedRows(user);
  });

  it("leaves no kept file on a host that could not send it", async () => {
    const user = project();
    const script = `touch ${user.path("started")}; until [ -e ${user.path("gate")} ]; do sleep 0.1; done`;
    const command = ["sh", "-c", `${script}; echo 1 | tee model.pkl`];
    user.write("s.yaml", customSweep([{ name: "own", command, keep: { files: ["model.pkl"] } }]));
    const folder = join(hosts.folder, "tmp");
    const before = readdirSync(folder);
    const run = runOn(user, "1/host1");
    await until(() => existsSync(user.path("started")));
    run.kill("SIGSTOP");
    user.write("gate", "");
    await until(() => readdirSync(folder, { recursive: true }).some((name) => /kept-.*model.pkl/.test(name)));
    // The worker gives up the silent link by itself.
    await until(async () => (await running([1])).every(({ command }) => command.startsWith("sshd")));
    run.kill("SIGKILL");
    await run;
    await expectNothingLeft();
    expect(readdirSync(folder)).toEqual(before);
  });

  it.each(["SIGINT", "SIGKILL"])(
    "leaves nothing running after %s, not even an ssh that is connecting",
    async (signal) => {
      const user = project({ "s.yaml": LINGERING });
      const temporaryFiles = () => readdirSync(join(hosts.folder, "tmp"));
      const before = temporaryFiles();
      await hosts.network.unplug(3);
      const run = runOn(user, "1/host1,1/behind,host3");
      await until(async () => (await running([1, 2])).filter(({ command }) => command === "sleep 987").length >= 4);
      run.kill(signal);
      await run;
      await expectNothingLeft();
      await hosts.network.plugIn(3);
      expect(temporaryFiles()).toEqual(before);
    },
  );

  it("works from the library, over the user's own Redis with TLS, hiding its password and serving no other run", async () => {
    const user = gatedProject(0.1, 1);
    const password = "a-password-of-its-own";
    const { port, certificate, settings } = await tlsSettings(user);
    const acl = ["--user", "lab", "on", `>${password}`, "~sweeplab:*", "+@all", "-@dangerous", "+info"];
    await startRedis([...settings, ...acl], hosts.client.prefix);
    mkdirSync(user.path("node_modules"));
    symlinkSync(dirname(dirname(CLI)), user.path("node_modules/sweeplab"));
    user.write(
      "main.mjs",
      `import { runSweep } from "sweeplab";
      process.chdir(process.argv[2]);
      console.log(JSON.stringify(await runSweep("s.yaml", { ssh: ["2/host1"], cores: 0, redis: process.env.SWEEPLAB_REDIS })));`,
    );
    const env = { SWEEPLAB_REDIS: `rediss://lab:${password}@127.0.0.1:${port}/2`, NODE_EXTRA_CA_CERTS: certificate };
    const run = start(project({}, user.path("main.mjs")), [user.folder], env);
    await user.startedOnWorkers(1);
    // A slot is free, yet another's code on the same Redis does not get it.
    const other = project({ "s.yaml": LINGERING });
    const waiting = start(other, ["run", "s.yaml", "--cores", 0], env);
    await said(waiting, "waiting for a worker");
    expect((await running([1])).filter(({ command }) => command.includes("sleep 987"))).toEqual([]);
    const files = (await running([1])).flatMap(({ pid }) => [`/proc/${pid}/cmdline`, `/proc/${pid}/environ`]);
    expect((await execa("grep", ["-rl", password, hosts.folder, ...files], { reject: false })).stdout).toBe("");
    expect((await running()).filter(({ command }) => command.includes(password))).toEqual([]);
    user.openGate();
    expect(await countsOf(run)).toMatchObject({ state: "finished", ran: 1 });
    await expectNothingLeft([1]);
  });
});

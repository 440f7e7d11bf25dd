import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa, execaSync } from "execa";
import { until } from "./product.ts";

const works = (program, ...args) => execaSync(program, args, { reject: false }).exitCode === 0;

/** Needs root's rights, and Debian's slurmctld, slurmd, slurm-client, munge and iproute2. */
export const canRunSlurm =
  ["slurmctld", "slurmd", "sbatch", "munged", "ip"].every((name) => works("sh", "-c", 'command -v "$0"', name)) &&
  works("unshare", "--net", "--uts", "true");

const ADDRESSES = { login: "10.78.0.1", node: "10.78.0.2" };

/** How long the jobs of the partition "brief" are told that they have. Slurm's own limits are whole minutes. */
export const BRIEF_SECONDS = 11;

const settingsIn = (folder) => ({
  ClusterName: "test",
  SlurmctldHost: `login(${ADDRESSES.login})`,
  SlurmUser: "root",
  AuthInfo: `socket=${folder}/munge`,
  StateSaveLocation: `${folder}/state`,
  SlurmdSpoolDir: `${folder}/spool`,
  SlurmctldPidFile: `${folder}/slurmctld.pid`,
  SlurmdPidFile: `${folder}/slurmd.pid`,
  TaskProlog: `${folder}/prolog`,
  // No control groups are needed, and the node may claim more than this host has.
  ProctrackType: "proctrack/linuxproc",
  SlurmdParameters: "config_overrides",
  SelectType: "select/cons_tres",
  SelectTypeParameters: "CR_CPU_Memory",
  DefMemPerCPU: 1000,
  GresTypes: "gpu",
  MaxArraySize: 20,
  MessageTimeout: 2,
  SchedulerParameters: "batch_sched_delay=0,sched_interval=1,sched_min_interval=0",
  NodeName: `node NodeAddr=${ADDRESSES.node} CPUs=8 RealMemory=16000 Gres=gpu:2`,
});

/** SLURM_JOB_END_TIME is how Slurm from version 23.02 on tells a job its limit. */
const PROLOG = `#!/bin/sh
[ "$SLURM_JOB_PARTITION" != brief ] || echo "export SLURM_JOB_END_TIME=$(($(date +%s) + ${BRIEF_SECONDS}))"
`;

/**
 * A real Slurm of two hosts, "login" and "node", made of network namespaces that are joined to nothing else. The node
 * pretends to have 8 CPUs and 2 GPUs. The login host has a second address, to which the node has no route.
 */
export async function startSlurm() {
  const folder = mkdtempSync(join(tmpdir(), "sweeplab-slurm-"));
  const path = (name) => join(folder, name);
  const namespace = (host) => `sweeplab-slurm-${process.pid}-${host}`;
  const ip = (host, command) => execa("ip", ["-n", namespace(host), ...command.split(" ")]);
  // `ip netns exec` would hide /sys/fs/cgroup, without which slurmd does not start.
  const prefixFor = (host) => [
    ...["nsenter", `--net=/run/netns/${namespace(host)}`, "unshare", "--uts"],
    ...["sh", "-c", 'hostname "$0" && exec "$@"', host],
  ];
  const env = { SLURM_CONF: path("slurm.conf") };
  const on = (host, command, options = {}) =>
    execa("nsenter", [...prefixFor(host).slice(1), ...command], { env, ...options });
  const daemon = (host, ...command) => on(host, command, { reject: false, stdio: "ignore" });
  const run = async (...command) => (await on("login", command)).stdout;
  const isUp = () => until(async () => /idle|mix|alloc/.test(await run("sinfo", "--noheader", "--format=%t")));

  async function stop() {
    for (const host of Object.keys(ADDRESSES)) {
      const { stdout } = await execa("ip", ["netns", "pids", namespace(host)], { reject: false });
      await execa("kill", ["-9", ...stdout.split("\n")], { reject: false });
      await execa("ip", ["netns", "delete", namespace(host)], { reject: false });
    }
    rmSync(folder, { recursive: true, force: true });
  }

  const partitions = ["main Default=YES", "brief"].map((one) => `PartitionName=${one} Nodes=ALL MaxTime=60`);
  const settings = Object.entries(settingsIn(folder)).map(([name, value]) => `${name}=${value}`);
  writeFileSync(env.SLURM_CONF, `${[...settings, ...partitions].join("\n")}\n`);
  // Any device file will do for a GPU.
  writeFileSync(path("gres.conf"), "Name=gpu File=/dev/zero\nName=gpu File=/dev/full\n");
  writeFileSync(path("prolog"), PROLOG, { mode: 0o755 });
  for (const name of ["state", "spool"]) mkdirSync(path(name));

  let controller: ReturnType<typeof daemon>;
  try {
    for (const host of Object.keys(ADDRESSES)) await execa("ip", ["netns", "add", namespace(host)]);
    await ip("login", "link add outward up type bridge");
    await ip("login", "address add 10.79.0.1/24 dev outward");
    await ip("login", `link add eth0 type veth peer name eth0 netns ${namespace("node")}`);
    for (const [host, address] of Object.entries(ADDRESSES)) {
      for (const command of [`address add ${address}/24 dev eth0`, "link set eth0 up", "link set lo up"])
        await ip(host, command);
    }
    await run("mungekey", "--create", `--keyfile=${path("key")}`);
    const files = ["key", "pid", "seed"].map((name) => `--${name}-file=${path(name)}`);
    daemon("login", "munged", "--foreground", "--force", `--socket=${path("munge")}`, ...files);
    await until(() => run("munge", "--no-input", `--socket=${path("munge")}`));
    controller = daemon("login", "slurmctld", "-D");
    daemon("node", "slurmd", "-D");
    await isUp();
  } catch (error) {
    await stop();
    throw error;
  }

  return {
    env,
    /** Goes before a command that is to run on the login host. */
    prefix: prefixFor("login"),
    /** Runs a command there, and gives what it printed. */
    run,
    /** A line for each job that is pending or running, in squeue's `format`. */
    jobs: async (format = "%i %T") =>
      (await run("squeue", "--array", "--noheader", `--format=${format}`)).split("\n").filter(Boolean),
    async stopController() {
      controller.kill();
      await controller;
    },
    async startController() {
      controller = daemon("login", "slurmctld", "-D");
      await isUp();
    },
    stop,
  };
}

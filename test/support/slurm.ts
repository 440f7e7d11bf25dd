import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa, execaSync } from "execa";
import { Namespaces } from "../../bench/support/namespaces.ts";
import { canMount } from "./mounts.ts";
import { until } from "./product.ts";

const works = (program, ...args) => execaSync(program, args, { reject: false }).exitCode === 0;

/** Needs root's rights, and Debian's slurmctld, slurmd, slurm-client, munge and iproute2. */
export const canRunSlurm =
  ["slurmctld", "slurmd", "sbatch", "munged", "ip"].every((name) => works("sh", "-c", 'command -v "$0"', name)) &&
  works("unshare", "--net", "--uts", "true");

const HOSTS = ["login", "node"];

const settingsIn = (folder, network) => ({
  ClusterName: "test",
  SlurmctldHost: `login(${network.address(0)})`,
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
  PreemptType: "preempt/partition_prio",
  PreemptMode: "CANCEL",
  DefMemPerCPU: 1000,
  GresTypes: "gpu",
  MaxArraySize: 20,
  MessageTimeout: 60,
  SchedulerParameters: "batch_sched_delay=0,sched_interval=1,sched_min_interval=0",
  NodeName: `node NodeAddr=${network.address(1)} CPUs=8 RealMemory=16000 Gres=gpu:2`,
});

/** The jobs of "urgent" preempt the others. */
const PARTITIONS = ["main Default=YES", "brief", "urgent PriorityTier=2"];

/**
 * Slurm's limits are whole minutes, so the jobs of "brief" are told of a shorter one, by the variable that Slurm sets
 * from version 23.02 on. The first has 8 s and each later one three times as long, in case this host is busy.
 */
const PROLOG = `#!/bin/bash
[ "$SLURM_JOB_PARTITION" != brief ] || echo "export SLURM_JOB_END_TIME=$(($(date +%s) + 8 * 3 ** (SLURM_JOB_ID - 1)))"
`;

/** Like an NFS client, it shares no locks with other hosts, and trusts for a minute what it has seen of a folder. */
const WITH_NETWORK_HOME = 'bindfs -o attr_timeout=60,entry_timeout=60,negative_timeout=60 "$0" "$0" && exec "$@"';

/**
 * A real Slurm of two hosts, "login" and "node", made of network namespaces that are joined to nothing else. The node
 * pretends to have 8 CPUs and 2 GPUs. The login host has a second address, to which the node has no route.
 */
export async function startSlurm(atEnd, changes = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "sweeplab-slurm-")));
  const network = new Namespaces();
  atEnd(async () => {
    await network.remove();
    rmSync(folder, { recursive: true, force: true });
  });
  const path = (name) => join(folder, name);
  // `ip netns exec` would hide /sys/fs/cgroup, without which slurmd does not start.
  const prefixFor = (host) => [
    ...["nsenter", `--net=${network.fileOf(HOSTS.indexOf(host))}`, "unshare", "--uts"],
    ...["sh", "-c", 'hostname "$0" && exec "$@"', host],
  ];
  const env = { SLURM_CONF: path("slurm.conf") };
  const on = (host, command, options = {}) =>
    execa("nsenter", [...prefixFor(host).slice(1), ...command], { env, cwd: folder, ...options });
  const daemon = (host, ...command) => on(host, command, { reject: false, stdio: "ignore" });
  const run = async (...command) => (await on("login", command)).stdout;
  const isUp = () => until(async () => /idle|mix|alloc/.test(await run("sinfo", "--noheader", "--format=%t")));

  const settings = Object.entries({ ...settingsIn(folder, network), ...changes }).map((pair) => pair.join("="));
  const partitions = PARTITIONS.map((one) => `PartitionName=${one} Nodes=ALL MaxTime=60`);
  writeFileSync(env.SLURM_CONF, `${[...settings, ...partitions].join("\n")}\n`);
  // Any device file will do for a GPU.
  writeFileSync(path("gres.conf"), "Name=gpu File=/dev/zero\nName=gpu File=/dev/full\n");
  writeFileSync(path("prolog"), PROLOG, { mode: 0o755 });
  for (const name of ["state", "spool", "homes"]) mkdirSync(path(name));

  await network.create(HOSTS.length);
  await network.ip(0, "link add outward up type bridge");
  await network.ip(0, "address add 10.79.0.1/24 dev outward");
  await run("mungekey", "--create", `--keyfile=${path("key")}`);
  const files = ["key", "pid", "seed"].map((name) => `--${name}-file=${path(name)}`);
  daemon("login", "munged", "--foreground", "--force", `--socket=${path("munge")}`, ...files);
  await until(() => run("munge", "--no-input", `--socket=${path("munge")}`));
  let controller = daemon("login", "slurmctld", "-D");
  const mounting = canMount ? ["unshare", "--mount", "sh", "-c", WITH_NETWORK_HOME, path("homes")] : [];
  daemon("node", ...mounting, "slurmd", "-D");
  await isUp();

  return {
    env,
    /** A folder that the node sees through a mount of its own, where `canMount`. */
    homes: path("homes"),
    /** Goes before a command that is to run on the login host. */
    prefix: prefixFor("login"),
    /** Runs a command there, and gives what it printed. */
    run,
    /** A line for each job that is pending or running, in squeue's `format`. */
    jobs: async (format = "%i %T", ...options) =>
      (await run("squeue", "--array", "--noheader", `--format=${format}`, ...options)).split("\n").filter(Boolean),
    /** Whether `text` is in a job's script or environment, as Slurm has stored them. */
    async reveals(text) {
      const stored = await execa("grep", ["-rhaD", "skip", "", path("state"), path("spool")], { reject: false });
      return [stored.stdout, await run("scontrol", "show", "job")].join().includes(text);
    },
    /** The command lines of the processes on both hosts. */
    async commands() {
      const pids = await Promise.all(HOSTS.map((_, host) => network.pids(host)));
      return run("ps", "-ww", "-o", "args=", "-p", pids.flat().join());
    },
    async stopController() {
      controller.kill();
      await controller;
    },
    async startController() {
      controller = daemon("login", "slurmctld", "-D");
      await isUp();
    },
  };
}

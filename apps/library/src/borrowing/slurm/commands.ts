// Runs sbatch, squeue and scancel, never through a shell.
import { spawn } from "node:child_process";
import { once } from "node:events";
import type { Writable } from "node:stream";
import { text } from "node:stream/consumers";
import { ServiceError } from "@sweeplab/core";

/** The commands themselves try for 10 to 60 s to reach the controller. */
const TIMEOUT_MS = 90_000;

/** From Slurm's messages for a controller that is down, restarting or overloaded. */
const AWAY =
  /unable to contact|timed out|temporarily|try again|zero bytes|standby mode|connection (refused|reset)|communication \w+ failure/i;

/** What to do about a refusal of sbatch. The first that matches counts. */
const ADVICE: readonly [RegExp, string][] = [
  [
    /job array/i,
    "lower --slurm to the MaxArraySize of `scontrol show config`, and give each job more CPUs with --sbatch",
  ],
  [
    /submit\w*limit|MaxSubmit|GrpSubmit/i,
    "lower --slurm to the number of jobs that you may submit, and give each job more CPUs with --sbatch",
  ],
  [/time limit|WallDuration/i, 'ask for a time that the partition and your QOS allow, as in --sbatch "--time=1:00:00"'],
  [
    /QOS|accounting/i,
    "`sacctmgr show qos` lists the limits; ask for less or name another --qos with --sbatch, or lower --slurm",
  ],
  [/account/i, 'name an account that may use the partition, as in --sbatch "--account=NAME"'],
  [/partition/i, '`sinfo` lists the partitions; name one as in --sbatch "--partition=NAME"'],
  [
    /gres|node configuration/i,
    "`sinfo -o '%P %c %m %G'` lists each partition's CPUs, memory and GPUs; name one that has enough, or ask for less, with --sbatch",
  ],
];

/** A failure that says nothing about the request, which may even have been carried out. */
export class ControllerAway extends ServiceError {}

export interface ListedJob {
  /** Such as "12_3". */
  id: string;
  /** As under JOB STATE CODES and JOB REASON CODES in squeue(1). */
  state: string;
  reason: string;
  node: string;
  name: string;
}

export class SlurmCommands {
  constructor(
    readonly env: NodeJS.ProcessEnv,
    private readonly signal?: AbortSignal,
  ) {}

  /** Gives the id of the array. sbatch keeps `held` open until it ends, even if this process dies first. */
  async submit(options: string[], script: string, held: Writable): Promise<string> {
    const printed = await this.run("sbatch", ["--parsable", ...options], script, held).catch((error: unknown) => {
      if (error instanceof ControllerAway || !(error instanceof ServiceError)) throw error;
      const advice = ADVICE.find(([pattern]) => pattern.test(error.message))?.[1];
      throw new ServiceError(`${error.message}; ${advice ?? "correct the options in --sbatch"}`);
    });
    // Some clusters wrap sbatch in a script that prints more.
    const id = /^(?:Submitted batch job )?(\d+)(;.*)?$/m.exec(printed)?.[1];
    if (id === undefined) throw new ServiceError(`sbatch printed no job id, but ${JSON.stringify(printed)}`);
    return id;
  }

  /** This user's array jobs, or those with one name. Slurm lists those that have ended for some minutes more. */
  async list(name?: string): Promise<ListedJob[]> {
    // --all includes hidden partitions, and --array gives each job of an array a line.
    const options = ["--me", "--all", "--array", "--states=all", "--noheader", "--format=%i|%T|%N|%r|%j"];
    const printed = await this.run("squeue", name === undefined ? options : [...options, `--name=${name}`]);
    return Array.from(printed.matchAll(/^(\d+_\d+)\|(\w+)\|(.*?)\|(.*?)\|(.*)$/gm), (fields) => {
      const [, id = "", state = "", node = "", reason = "", name = ""] = fields;
      return { id, state, node, reason, name };
    });
  }

  async cancel(ids: string[]): Promise<void> {
    await this.run("scancel", ["--quiet", ...ids]);
  }

  /** Undefined for a job without a time limit. */
  async secondsLeft(id: string): Promise<number | undefined> {
    const printed = await this.run("squeue", ["--all", "--noheader", `--jobs=${id}`, "--format=%L"]);
    const [, days = 0, hours = 0, minutes, seconds] = /^(?:(\d+)-)?(?:(\d+):)?(\d+):(\d+)$/m.exec(printed) ?? [];
    if (seconds === undefined) return undefined;
    return ((Number(days) * 24 + Number(hours)) * 60 + Number(minutes)) * 60 + Number(seconds);
  }

  private async run(program: string, options: string[], input = "", held?: Writable): Promise<string> {
    const { env, signal } = this;
    // In a process group of its own, it is spared by Ctrl-C, so that an interruption never looks like a refusal.
    const child = spawn(program, options, { env, signal, detached: true, stdio: ["pipe", "pipe", "pipe", held] });
    const timeout = setTimeout(() => child.kill("SIGKILL"), TIMEOUT_MS);
    // A command that refuses its options reads no input.
    child.stdin!.on("error", () => {}).end(input);
    try {
      const [[status], output, errors] = await Promise.all([
        once(child, "close"),
        text(child.stdout!),
        text(child.stderr!),
      ]);
      if (status === 0) return output;
      if (status === null) throw new ControllerAway(`${program} gave no answer`);
      const lines = errors.split("\n").map((line) => line.replace(/^s\w+: (error: |fatal: )?/, "").trim());
      const message = `${program} failed: ${[...new Set(lines.filter(Boolean))].join("; ")}`;
      throw AWAY.test(message) ? new ControllerAway(message) : new ServiceError(message);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ENOENT") throw error;
      throw new ServiceError(
        `there is no ${program} on the PATH, so --slurm needs a login node or a job of the cluster`,
      );
    } finally {
      clearTimeout(timeout);
    }
  }
}

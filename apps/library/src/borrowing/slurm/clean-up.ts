import { spawn } from "node:child_process";
import { once } from "node:events";
import type { Socket } from "node:net";
import type { Writable } from "node:stream";
import { setTimeout } from "node:timers/promises";
import type { JobFolder } from "./job-folder.ts";

/**
 * Its first line of input says that there may be jobs. It waits until the input closes, which the kernel does even when
 * the coordinator is killed with -9. It then cancels until Slurm lists no job, for about an hour if the controller is
 * away. It ignores the signals that end the coordinator, such as Slurm's SIGTERM to the job that they both run in.
 */
const SCRIPT = `
trap '' HUP INT TERM PIPE
read hasJobs && read _
rm -f "$3"
for pause in \${hasJobs:+0.3 0.7 1 2 4 8 15 30 60 120 240 480 960 1920}; do
  scancel --me --name="$1" && echo cancelled
  sleep $pause
  jobs=$(squeue --me --all --noheader --name="$1" --format=job:%i) && case $jobs in *job:*) ;; *) break; esac
done
rm -rf "$2"`;

/** Enough for a worker to hand back its trials and for Slurm to notice. */
const WAIT_MS = 10_000;

/** A process that cancels a run's jobs and removes its folder, however the run ends. */
export class CleanUp {
  private readonly shell;
  private readonly ended: Promise<unknown>;
  private hasJobs = false;
  private hasCancelled = false;

  constructor({ name, path, invitation }: JobFolder, env: NodeJS.ProcessEnv) {
    this.shell = spawn("/bin/sh", ["-c", SCRIPT, "sweeplab-slurm", name, path, invitation], {
      cwd: "/",
      env,
      detached: true,
      stdio: ["pipe", "pipe", "ignore"],
    });
    this.ended = once(this.shell, "exit");
    this.shell.stdin.on("error", () => {});
    this.shell.stdout.on("data", () => {
      this.hasCancelled = true;
    });
  }

  /** Call this before each submission. The clean-up waits for every process that has the returned stream open. */
  expectJobs(): Writable {
    if (!this.hasJobs) this.shell.stdin.write("yes\n");
    this.hasJobs = true;
    return this.shell.stdin;
  }

  /** False if Slurm has not yet been reached, in which case the process goes on trying by itself. */
  async run(): Promise<boolean> {
    this.shell.stdin.destroy();
    await Promise.race([this.ended, setTimeout(WAIT_MS, undefined, { ref: false })]);
    this.shell.unref();
    (this.shell.stdout as Socket).unref();
    return this.hasCancelled || !this.hasJobs;
  }
}

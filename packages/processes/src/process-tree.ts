import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import {
  HAS_PROC,
  isAlive,
  latestProcessId,
  listProcesses,
  proportionalBytes,
  readProcFile,
  residentBytes,
  statOf,
} from "./proc.ts";

/** Holds the mark of every tree that a process belongs to, since trees nest. */
const MARKS = "SOLVER_PROCESS_TREES";

/** A tree that forks while it is being killed needs another round. */
const MAX_KILL_ROUNDS = 50;

/** Process ids cannot wrap around in this time. */
const RECENT_MS = 250;
const MAX_RECENT_IDS = 200;

const CLEAN_UP_POLL_MS = 10;

/** Whether a descendant that leaves its root's process group can still be found. */
export const CAN_FOLLOW_DESCENDANTS = HAS_PROC;

/** A mark for a new tree, and the environment that its root has to start with. */
export function markEnvironment(environment: NodeJS.ProcessEnv): { mark: string; env: NodeJS.ProcessEnv } {
  const mark = randomUUID();
  return { mark, env: { ...environment, [MARKS]: `${environment[MARKS] ?? ""}/${mark}` } };
}

let ownStart: number | undefined;

/**
 * A process that leads its own session, and all that descends from it. On Linux that includes daemons, which are known
 * by the mark in their environment; elsewhere it is the root's process group.
 */
export class ProcessTree {
  private readonly members = new Set<number>();
  private readonly outsiders: Set<number>;
  /** When it last had no descendants for certain, and the latest process id by then. */
  private emptyAt: { time: number; latest: number } | undefined;
  private isStopped = false;
  /** Set from `terminate` until the tree has ended. */
  private killTimer: NodeJS.Timeout | undefined;

  /** `earlier` had the same mark, and has ended. What it knows of other processes saves looking at them all again. */
  constructor(
    private readonly root: number,
    private readonly mark: string,
    earlier?: ProcessTree,
  ) {
    this.outsiders = earlier?.outsiders ?? new Set();
    this.emptyAt = earlier?.emptyAt;
  }

  /** The living members besides the root. */
  descendants(): number[] {
    return this.list(() => {});
  }

  /**
   * The same, as they are at this moment. Finding them takes a while, so unless it is plain that there are none, the
   * root's process group is stopped first. Call `resume` afterwards.
   */
  stopAndList(): number[] {
    return this.list(() => this.stop());
  }

  /** Stops the root's process group until `resume`. */
  stop(): void {
    this.isStopped = true;
    this.signal("SIGSTOP");
  }

  resume(): void {
    if (this.isStopped) this.signal("SIGCONT");
    this.isStopped = false;
  }

  /**
   * Asks the root's process group to end, and kills the tree if it has not in time. Call `cleanedUp` when the root
   * ends.
   */
  terminate(graceMs: number): void {
    this.signal("SIGTERM");
    this.killTimer ??= setTimeout(() => this.kill(), graceMs).unref();
  }

  /**
   * After `terminate`, waits for the descendants too: a shell dies at once, while the program that it ran cleans up.
   */
  async cleanedUp(): Promise<void> {
    while (this.killTimer && this.descendants().length > 0) await sleep(CLEAN_UP_POLL_MS);
    clearTimeout(this.killTimer);
  }

  /** Whether the descendants hold more than `bytes` of memory between them. */
  descendantsExceed(bytes: number): boolean {
    const pids = this.descendants();
    const exceeds = (measure: (pid: number) => number): boolean =>
      pids.reduce((total, pid) => total + measure(pid), 0) > bytes;
    return exceeds(residentBytes) && exceeds(proportionalBytes);
  }

  killDescendants(): void {
    const killed = new Set<number>();
    for (let round = 0; round < MAX_KILL_ROUNDS; round++) {
      const fresh = this.descendants().filter((pid) => !killed.has(pid) && !isResourceTracker(pid));
      if (fresh.length === 0) return;
      for (const pid of fresh) killed.add(pid);
      killTogether(fresh);
    }
  }

  /** The root is stopped meanwhile, so that it neither starts others nor reports their deaths. */
  kill(): void {
    clearTimeout(this.killTimer);
    this.killTimer = undefined;
    if (this.root !== process.pid) kill(this.root, "SIGSTOP");
    this.killDescendants();
    kill(-this.root);
    kill(this.root);
  }

  /** Without /proc, a command has no process group of its own. */
  private signal(signal: NodeJS.Signals): void {
    kill(CAN_FOLLOW_DESCENDANTS ? -this.root : this.root, signal);
  }

  private list(beforeSurvey: () => void): number[] {
    const now = { time: performance.now(), latest: latestProcessId() };
    const isStillEmpty = this.idsSinceEmpty(now)?.every((pid) => !isAlive(pid) || this.judge(pid) === "outsider");
    if (!isStillEmpty) beforeSurvey();
    const { living, isCertain } = isStillEmpty ? { living: [], isCertain: true } : this.survey();
    this.emptyAt = living.length === 0 && isCertain ? now : undefined;
    return living;
  }

  /** The few process ids given out lately, which are quicker to look at than every process. */
  private idsSinceEmpty({ time, latest }: { time: number; latest: number }): number[] | undefined {
    if (!this.emptyAt || latest === 0 || time - this.emptyAt.time > RECENT_MS) return undefined;
    const length = latest - this.emptyAt.latest;
    return length >= 0 && length <= MAX_RECENT_IDS ? Array.from({ length }, (_, back) => latest - back) : undefined;
  }

  private survey(): { living: number[]; isCertain: boolean } {
    const present = new Set(listProcesses());
    const living: number[] = [];
    let isCertain = true;
    for (const known of [this.members, this.outsiders]) {
      for (const pid of known) if (!present.has(pid)) known.delete(pid);
    }
    for (const pid of present) {
      if (pid === this.root || this.outsiders.has(pid)) continue;
      const verdict = this.judge(pid);
      if (verdict === "outsider") this.outsiders.add(pid);
      if (verdict === "member") living.push(pid);
      if (verdict === "unclear") isCertain = false;
    }
    return { living, isCertain };
  }

  private judge(pid: number): "member" | "outsider" | "unclear" {
    ownStart ??= statOf(process.pid)?.startedAt ?? 0;
    const stat = statOf(pid);
    if (!stat || stat.isZombie || stat.isKernelThread || stat.startedAt < ownStart) return "outsider";
    const isRelated = [pid, stat.parent, stat.session].some((id) => id === this.root || this.members.has(id));
    const environment = isRelated ? "" : readProcFile(`${pid}/environ`);
    if (isRelated || environment.includes(this.mark)) {
      this.members.add(pid);
      return "member";
    }
    // An environment also reads as empty while its process changes program.
    return environment === "" ? "unclear" : "outsider";
  }
}

/**
 * Python's multiprocessing and joblib start this process to free their shared memory, which would otherwise stay taken
 * until the host restarts. It does that, and ends, once the processes that it serves have gone.
 */
const isResourceTracker = (pid: number): boolean =>
  /\0-c\0from (multiprocessing|[\w.]*loky\.backend)\.resource_tracker import main\b/.test(
    readProcFile(`${pid}/cmdline`),
  );

/** All are stopped first, so that none reacts to another's death. */
export function killTogether(pids: readonly number[]): void {
  for (const signal of ["SIGSTOP", "SIGKILL"] as const) for (const pid of pids) kill(pid, signal);
}

export function resumeEach(pids: readonly number[]): void {
  for (const pid of pids) kill(pid, "SIGCONT");
}

function kill(pid: number, signal: NodeJS.Signals = "SIGKILL"): void {
  try {
    process.kill(pid, signal);
  } catch {
    // It is already gone.
  }
}

import { randomUUID } from "node:crypto";
import { HAS_PROC, listProcesses, proportionalBytes, readProcFile, residentBytes, statOf } from "./proc.ts";

/** Holds the mark of every tree that a process belongs to, since trees nest. */
const MARKS = "SOLVER_PROCESS_TREES";

/** A tree that forks while it is being killed needs another round. */
const MAX_KILL_ROUNDS = 50;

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
  private members = new Set<number>();

  /** `strangers` are processes known to be older than the root, which saves looking at them. */
  constructor(
    private readonly root: number,
    private readonly mark: string,
    public strangers: ReadonlySet<number> = new Set(),
  ) {}

  /** The living members besides the root. */
  descendants(): number[] {
    ownStart ??= statOf(process.pid)?.startedAt ?? 0;
    const [members, strangers] = [new Set([this.root]), new Set<number>()];
    const living: number[] = [];
    for (const pid of listProcesses()) {
      const stat = pid === this.root || this.strangers.has(pid) ? undefined : statOf(pid);
      if (!stat || stat.startedAt < ownStart) {
        strangers.add(pid);
        continue;
      }
      const isKin = this.members.has(pid) || members.has(stat.parent) || members.has(stat.session);
      const environment = isKin || stat.isZombie ? "" : readProcFile(pid, "environ");
      if (isKin || environment.includes(this.mark)) {
        members.add(pid);
        if (!stat.isZombie) living.push(pid);
      } else if (environment !== "" || stat.session === 0) {
        // An environment also reads as empty while its process changes program, so that case is left open.
        strangers.add(pid);
      }
    }
    this.members = members;
    this.strangers = strangers;
    return living;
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
      const fresh = this.descendants().filter((pid) => !killed.has(pid));
      if (fresh.length === 0) return;
      for (const pid of fresh) {
        killed.add(pid);
        kill(pid);
      }
    }
  }

  /** The root is held still meanwhile, so that it neither starts others nor reports their deaths. */
  kill(): void {
    if (this.root !== process.pid) kill(this.root, "SIGSTOP");
    this.killDescendants();
    kill(-this.root);
    kill(this.root);
  }
}

function kill(pid: number, signal: NodeJS.Signals = "SIGKILL"): void {
  try {
    process.kill(pid, signal);
  } catch {
    // It is already gone.
  }
}

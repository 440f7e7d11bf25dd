import type { Presence } from "@sweeplab/queue";
import { refusalOf } from "../worker-source.ts";
import type { ListedJob } from "./commands.ts";

/** The states in squeue(1) that a job never leaves. */
const ENDED = /^(BOOT_FAIL|CANCELLED|COMPLETED|DEADLINE|FAILED|NODE_FAIL|OUT_OF_MEMORY|PREEMPTED|REVOKED|TIMEOUT)$/;
const QUEUED = /^(PENDING|REQUEUE.*|RESV_DEL_HOLD|SPECIAL_EXIT)$/;
/** These endings say little about whether another job would work. */
const ENDED_FROM_OUTSIDE = /^(CANCELLED|PREEMPTED|NODE_FAIL|REVOKED)$/;
const BROKEN = /^(BOOT_FAIL|DEADLINE|FAILED|OUT_OF_MEMORY)$/;

/** The reasons for pending that only another request, or an administrator, can change. */
const HOPELESS =
  /^(PartitionConfig|PartitionTimeLimit|BadConstraints|DependencyNeverSatisfied|InvalidQOS|QOSMin.*|.*Max.*Per(Job|Node).*)$|requeued.held/;

/** Slurm's name for this reason does not say what to change. The progress line has room for little more. */
const explained = (reason: string): string =>
  reason === "PartitionConfig" ? `${reason} (perhaps more CPUs or memory than any node has)` : reason;

/** How long each trouble has to last before the job is given up. Starting from a slow file system can take minutes. */
const PATIENCE_MS = { hopeless: 60_000, refusing: 20_000, absent: 300_000 };

/** A worker that has had no trial for this long shows that there is no work for another. */
export const IDLE_MS = 10_000;

/** If a worker was last seen with less time remaining than this, its time limit is what ended it. */
const LAST_SECONDS = 5;

export const hasEnded = ({ state }: Pick<ListedJob, "state">): boolean => ENDED.test(state);

/** Why a job is over. A `failure` would probably happen to its replacement too. */
export interface Ending {
  text: string;
  failure?: "hopeless" | "out of time" | "cancelled" | "other";
  /** Whether its output is worth showing. */
  isExplainedByOutput?: boolean;
}

/** What is known of one job, from Slurm and from its worker. */
export class Job {
  node = "";
  worker: Presence | undefined;
  /** Whether it has finished a trial, or brought one further. */
  isUseful = false;
  hasStarted = false;
  private state = "PENDING";
  private reason = "None";
  private hasConnected = false;
  private secondsLeft = Infinity;
  private busyAt = performance.now();
  private seenAt = this.busyAt;
  private trouble: { kind: keyof typeof PATIENCE_MS | undefined; since: number } | undefined;

  constructor(readonly id: string) {}

  /** The id of the array, which stands for one call of sbatch. */
  get array(): string {
    return this.id.split("_")[0]!;
  }

  get isQueued(): boolean {
    return QUEUED.test(this.state) && !this.worker;
  }

  /** How long its worker had been without work when it was last seen. */
  get idleMs(): number {
    return this.seenAt - this.busyAt;
  }

  /** What a job without a connected worker waits for. */
  get wait(): string {
    if (HOPELESS.test(this.reason) && this.isQueued) return `${explained(this.reason)}, which waiting will not change`;
    if (this.isQueued) return this.reason === "None" ? "submitted" : this.reason;
    if (this.state !== "RUNNING") return this.state.toLowerCase();
    return this.hasConnected ? "its worker has left" : "starting";
  }

  seeWorker(worker: Presence | undefined): void {
    if (worker) this.seenAt = performance.now();
    if (worker && (!this.worker || worker.holds.length > 0)) this.busyAt = this.seenAt;
    this.worker = worker;
    this.secondsLeft = worker?.secondsLeft ?? this.secondsLeft;
    this.hasConnected ||= worker !== undefined;
    this.hasStarted ||= this.hasConnected;
  }

  /** `listed` is undefined once Slurm has forgotten the job. Gives its ending, if it is over or has to be cancelled. */
  seeListing(listed: ListedJob | undefined): Ending | undefined {
    this.state = listed?.state ?? "UNLISTED";
    this.reason = listed?.reason ?? "None";
    this.node = listed?.node || this.node;
    if (!listed || hasEnded(listed) || (this.state === "COMPLETING" && this.isUseful)) return this.ending();
    // Slurm makes a requeued job wait two minutes, or holds it. A new job need not wait.
    if (this.isQueued && this.hasStarted && !HOPELESS.test(this.reason)) return { text: "was requeued" };
    this.hasStarted ||= !QUEUED.test(this.state);
    return this.lastingTrouble();
  }

  private ending(): Ending {
    const { state } = this;
    const text = /^(UNLISTED|COMPLET)/.test(state) ? "ended" : `ended as ${state}`;
    const isBroken = BROKEN.test(state);
    if (this.isUseful) return { text, isExplainedByOutput: isBroken };
    // Slurm does not list the jobs of an array that were cancelled before they started.
    if (state === "UNLISTED" && !this.hasStarted) return { text: "was cancelled", failure: "cancelled" };
    if (ENDED_FROM_OUTSIDE.test(state)) return this.hasConnected ? { text } : { text, failure: "cancelled" };
    if (!isBroken && this.idleMs > IDLE_MS) return { text };
    if (!isBroken && this.hasConnected && (state === "TIMEOUT" || this.secondsLeft < LAST_SECONDS))
      return { text: "reached its time limit before it had finished a trial", failure: "out of time" };
    const reason = /^(None|NonZeroExitCode)$/.test(this.reason) ? "" : ` (${this.reason})`;
    return { text: `${text}${reason} before it had finished a trial`, failure: "other", isExplainedByOutput: true };
  }

  private lastingTrouble(): Ending | undefined {
    const refusal = refusalOf(this.worker);
    let kind: keyof typeof PATIENCE_MS | undefined;
    if (this.isQueued && HOPELESS.test(this.reason)) kind = "hopeless";
    else if (refusal !== undefined) kind = "refusing";
    else if (this.state === "RUNNING" && !this.worker) kind = "absent";
    if (this.trouble?.kind !== kind || !this.trouble) this.trouble = { kind, since: performance.now() };
    if (kind === undefined || performance.now() - this.trouble.since < PATIENCE_MS[kind]) return undefined;
    if (kind === "hopeless")
      return { text: `cannot start, for Slurm's reason ${explained(this.reason)}`, failure: "hopeless" };
    if (kind === "refusing") return { text: `cannot serve this sweep: ${refusal}`, failure: "other" };
    return { text: "runs, but its worker does not answer", failure: "other", isExplainedByOutput: true };
  }
}

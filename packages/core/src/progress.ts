export interface Tally {
  planned: number;
  /** Finished trials, failed and pruned ones included. */
  done: number;
  failed: number;
  pruned: number;
}

export type RunState = "running" | "paused" | "interrupted" | "cancelled" | "finished";

export interface WorkerStatus {
  name: string;
  host: string;
  cores: number;
  version: string;
  /** How a run that started it knows it, such as "job 12_3". */
  label?: string;
  /** Its devices, if it has any. */
  gpus?: string[];
  /** This run's trials that it has been running for a moment, if any. */
  trials?: HeldTrial[];
  /** This run's trials per second. */
  rate: number;
  /** Milliseconds since the epoch. */
  lastSeen: number;
  connected: boolean;
  /** Why it does not serve this run. */
  refusal?: string;
}

/** A trial of any solver, as its worker last reported it. */
export interface HeldTrial extends Pick<RunningStatus, "trial" | "description" | "seconds"> {
  gpus?: string[];
}

/** Workers that a run has asked for, and that are not connected. */
export interface PendingWorker {
  /** An SSH host, or Slurm jobs such as "job 12_[3-20]". */
  label: string;
  count: number;
  /** What they wait for. */
  reason: string;
}

/** A running trial of a user's solver. */
export interface RunningStatus {
  /** Its name for `logs`, such as "12.1.1". It has no number until it is stored. */
  trial: string;
  description: string;
  worker: string;
  seconds: number;
  /** The last that it reported, how many a full trial has, and the objective at that step. */
  step: number | null;
  steps: number | null;
  value: number | null;
  lastLine: string | null;
}

/** A run's progress, which it also writes to the database for `status` to read. */
export interface Progress extends Tally {
  /** "I/N" when the counts are those of one shard. */
  shard?: string;
  /** Trials that it has run itself. Once it has ended, these are all whose result was not stored before it began. */
  ran: number;
  /** Trials per second, lately. */
  rate: number;
  secondsLeft: number | null;
  /** Of a search with `spend`: the run time used and allowed, over all its entries and budgets. */
  spending?: { spent: number; spend: number };
  workers: WorkerStatus[];
  pendingWorkers?: PendingWorker[];
  /** Why the sweep is not moving, or is slower than it could be. */
  obstacles: string[];
  /** Whether an entry can get no GPU from any worker. The obstacles say which. */
  waitsForGpus?: boolean;
  /** Users' trials that have been running for a moment, the oldest first. */
  running: RunningStatus[];
  /** Trials that have run far longer than their like. */
  overlong: { trial: string; worker: string; seconds: number }[];
  /** Solvers stopped early and trials left missing, each with its cause. */
  givenUp: string[];
  /** Trials that it left for a later run on purpose: its time was up, or it was only to confirm. */
  postponed: number;
}

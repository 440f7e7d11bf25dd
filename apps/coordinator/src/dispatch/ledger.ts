import type { Attempt, AttemptReader } from "@sweeplab/store";
import type { Trial } from "../sources/source.ts";

const FOLLOW_ROWS = 10_000;

/** Someone who waits for trials' results. */
export interface Claimant {
  readonly isStopped: boolean;
  /** `trial` is the very object that it claimed with. */
  settle(trial: Trial, attempt: Attempt): void;
  putBack(pending: Pending[]): void;
}

/** A trial that is on its way to a result. It runs once, however many solver entries want it. */
export interface Pending {
  readonly trial: Trial;
  readonly claims: { claimant: Claimant; trial: Trial }[];
  isSettled: boolean;
  /** How often a worker took it and was never heard of again. */
  losses: number;
}

const keyOf = (configuration: number, instance: number, seed: number): string => `${configuration} ${instance} ${seed}`;
const keyOfTrial = ({ configuration, instance, seed }: Trial): string => keyOf(configuration.id, instance.id, seed);

/** The trials under way. They settle in one way only: by appearing in the attempts table, whoever wrote them. */
export class Ledger {
  /** How many trials have settled during this run. */
  ran = 0;
  private readonly pending = new Map<string, Pending>();

  constructor(
    private readonly attempts: AttemptReader,
    private cursor: number,
    private readonly answers: (attempt: Attempt) => boolean,
  ) {}

  /** Gives the trial back if it was not yet under way, and so has to be sent out. */
  claim(trial: Trial, claimant?: Claimant): Pending | undefined {
    const key = keyOfTrial(trial);
    const existing = this.pending.get(key);
    const pending = existing ?? { trial, claims: [], isSettled: false, losses: 0 };
    if (claimant && !pending.claims.some((claim) => claim.claimant === claimant))
      pending.claims.push({ claimant, trial });
    if (existing) return undefined;
    this.pending.set(key, pending);
    return pending;
  }

  /** Returns unsettled trials to whoever wants them. One that nobody has claimed yet is forgotten until they do. */
  putBack(trials: Pending[]): void {
    const byClaimant = new Map<Claimant, Pending[]>();
    for (const pending of trials) {
      const claimant = (pending.claims.find((claim) => !claim.claimant.isStopped) ?? pending.claims[0])?.claimant;
      if (!claimant) this.pending.delete(keyOfTrial(pending.trial));
      else if (byClaimant.has(claimant)) byClaimant.get(claimant)?.push(pending);
      else byClaimant.set(claimant, [pending]);
    }
    for (const [claimant, returned] of byClaimant) claimant.putBack(returned);
  }

  follow(): void {
    for (let full = true; full; ) {
      const rows = this.attempts.newerThan(this.cursor, FOLLOW_ROWS);
      for (const attempt of rows) this.note(attempt);
      this.cursor = rows.at(-1)?.id ?? this.cursor;
      full = rows.length === FOLLOW_ROWS;
    }
  }

  private note(attempt: Attempt): void {
    const key = keyOf(attempt.configuration, attempt.instance, attempt.seed);
    const pending = this.pending.get(key);
    if (!pending || !this.answers(attempt)) return;
    this.pending.delete(key);
    pending.isSettled = true;
    if (pending.claims.length > 0) this.ran++;
    for (const { claimant, trial } of pending.claims) claimant.settle(trial, attempt);
  }
}

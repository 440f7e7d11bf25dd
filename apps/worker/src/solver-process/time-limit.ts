import type { RunningClock } from "./running-clock.ts";

const NONE = 0n;
const EXPIRED = -1n;

/**
 * The time limit of the trial that is running. The main thread sets and clears it, and the watchdog enforces it.
 * Clearing and expiring exclude each other, so a trial that ends just in time cannot get the next one killed.
 */
export class TimeLimit {
  /** Milliseconds on `clock`, `NONE` or `EXPIRED`. */
  private readonly deadline: BigInt64Array;

  constructor(
    readonly clock: Pick<RunningClock, "now">,
    readonly memory = new SharedArrayBuffer(BigInt64Array.BYTES_PER_ELEMENT),
  ) {
    this.deadline = new BigInt64Array(memory);
  }

  set(seconds: number): void {
    const deadline = Math.min(Math.ceil(this.clock.now() + 1000 * seconds), Number.MAX_SAFE_INTEGER);
    Atomics.store(this.deadline, 0, BigInt(deadline));
  }

  /** False when it has expired, and so the watchdog is ending this process. */
  clear(): boolean {
    return Atomics.exchange(this.deadline, 0, NONE) !== EXPIRED;
  }

  /** True when the trial is out of time, and the caller has to end it. */
  expireIfDue(): boolean {
    const deadline = Atomics.load(this.deadline, 0);
    if (deadline <= NONE || this.clock.now() < deadline) return false;
    return Atomics.compareExchange(this.deadline, 0, deadline, EXPIRED) === deadline;
  }
}

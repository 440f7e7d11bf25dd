import type { Ending } from "./job.ts";

const TRIES = 3;

/** How many tries each kind of failure uses up. Jobs are often cancelled for reasons that have nothing to do with them. */
const COSTS = { hopeless: TRIES, "out of time": 1, other: 1, cancelled: 0.25 };

/** The pause before the next submission, after the first failure and after the second. */
const PAUSES_MS = [0, 2000, 8000];

/** Decides when submitting more jobs is pointless. */
export class Failures {
  /** The latest one, with its cause. */
  message = "";
  private count = 0;
  private failedAt = -Infinity;
  private readonly failedArrays = new Set<string>();

  get isExhausted(): boolean {
    return this.count >= TRIES;
  }

  get allowsSubmitting(): boolean {
    return !this.isExhausted && performance.now() - this.failedAt >= PAUSES_MS[Math.floor(this.count)]!;
  }

  /** Whether no job of this array has failed yet. */
  isNew(array: string): boolean {
    return !this.failedArrays.has(array);
  }

  /**
   * The jobs of one array count once, since a passing fault or one bad node can take many of them within seconds.
   * Running out of time is no such fault, and is too costly to repeat with whole arrays.
   */
  add(kind: NonNullable<Ending["failure"]>, array?: string): void {
    if (kind === "hopeless" || kind === "out of time" || array === undefined || this.isNew(array))
      this.count += COSTS[kind];
    if (array !== undefined) this.failedArrays.add(array);
    this.failedAt = performance.now();
  }

  /** A job has done its work, so its replacement deserves a try. */
  reset(): void {
    this.count = 0;
  }
}

const FIRST_BACKOFF_MS = 250;
const LONGEST_BACKOFF_MS = 30_000;

/** How much of a worker's time one run has used, and the host faults that its batches have met. */
export class RunUsage {
  faultsInARow = 0;
  lastFault: string | undefined;
  private retryAt = 0;
  private readonly running = new Set<{ slots: number; since: number }>();

  constructor(private finishedMs: number) {}

  /** Slots × time, including the batches that are still running. */
  get usedMs(): number {
    const now = performance.now();
    return [...this.running].reduce((sum, { slots, since }) => sum + slots * (now - since), this.finishedMs);
  }

  /** A host that cannot run a run's trials must not keep taking them from hosts that can. */
  get isBackingOff(): boolean {
    return performance.now() < this.retryAt;
  }

  /** Starts counting a batch's time. Call the returned function when it ends, with the host fault if there was one. */
  begin(slots: number): (fault: string | undefined) => void {
    const work = { slots, since: performance.now() };
    this.running.add(work);
    return (fault) => {
      this.running.delete(work);
      this.finishedMs += slots * (performance.now() - work.since);
      // Slots that fail together have met one fault, not several.
      if (fault !== undefined && this.isBackingOff) return;
      this.lastFault = fault;
      this.faultsInARow = fault === undefined ? 0 : this.faultsInARow + 1;
      const backoffMs = Math.min(LONGEST_BACKOFF_MS, FIRST_BACKOFF_MS << Math.min(this.faultsInARow - 1, 8));
      this.retryAt = fault === undefined ? 0 : performance.now() + backoffMs;
    };
  }
}

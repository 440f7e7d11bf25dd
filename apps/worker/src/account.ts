const FIRST_REST_MS = 250;
const LONGEST_REST_MS = 30_000;

/** What one run has had of a worker, and how it has fared there. */
export class Account {
  /** In a row. */
  faults = 0;
  lastFault: string | undefined;
  private restsUntil = 0;
  private readonly inHand = new Set<{ slots: number; since: number }>();

  constructor(private settledMs: number) {}

  /** Slots × time, with the work in hand counted so far. */
  get usedMs(): number {
    const now = performance.now();
    return [...this.inHand].reduce((sum, { slots, since }) => sum + slots * (now - since), this.settledMs);
  }

  /** A host that cannot run a run's trials must not keep taking them from hosts that can. */
  get isResting(): boolean {
    return performance.now() < this.restsUntil;
  }

  /** Charges for a batch until the returned function is told how it ended. */
  begin(slots: number): (fault: string | undefined) => void {
    const work = { slots, since: performance.now() };
    this.inHand.add(work);
    return (fault) => {
      this.inHand.delete(work);
      this.settledMs += slots * (performance.now() - work.since);
      // Slots that fail together have met one fault, not several.
      if (fault !== undefined && this.isResting) return;
      this.lastFault = fault;
      this.faults = fault === undefined ? 0 : this.faults + 1;
      const rest = Math.min(LONGEST_REST_MS, FIRST_REST_MS << Math.min(this.faults - 1, 8));
      this.restsUntil = fault === undefined ? 0 : performance.now() + rest;
    };
  }
}

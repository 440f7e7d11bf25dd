/** A semaphore whose waiters can leave, so that clients who have gone take no place in the queue. */
export class Slots {
  private readonly waiters = new Set<() => void>();

  constructor(private free: number) {}

  get waiting(): number {
    return this.waiters.size;
  }

  /** First come, first served. False, and no slot taken, if `signal` aborts first. */
  async acquire(signal?: AbortSignal): Promise<boolean> {
    if (signal?.aborted) return false;
    if (this.free > 0) {
      this.free--;
      return true;
    }
    return new Promise((resolve) => {
      const settle = (hasSlot: boolean): void => {
        this.waiters.delete(grant);
        signal?.removeEventListener("abort", leave);
        resolve(hasSlot);
      };
      const grant = (): void => settle(true);
      const leave = (): void => settle(false);
      this.waiters.add(grant);
      signal?.addEventListener("abort", leave);
    });
  }

  release(): void {
    const [next] = this.waiters;
    if (next) next();
    else this.free++;
  }
}

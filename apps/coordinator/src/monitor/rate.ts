const SHORTEST_WINDOW_MS = 20_000;
const MARKS = 100;

/** Trials per second, over the last quarter of a run or the last 20 s, whichever is longer. */
export class RateMeter {
  private total = 0;
  private readonly startedAt = performance.now();
  private readonly marks = [{ at: this.startedAt, total: 0 }];

  add(count: number): void {
    this.total += count;
  }

  perSecond(): number {
    const now = performance.now();
    const window = Math.max(SHORTEST_WINDOW_MS, (now - this.startedAt) / 4);
    if (now - this.marks.at(-1)!.at > window / MARKS) this.marks.push({ at: now, total: this.total });
    while (this.marks.length > 1 && now - this.marks[1]!.at > window) this.marks.shift();
    const oldest = this.marks[0]!;
    return (1000 * (this.total - oldest.total)) / Math.max(1, now - oldest.at);
  }
}

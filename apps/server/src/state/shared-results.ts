import { setTimeout } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import type { Costed } from "../processes/job-process.ts";

/** A result that could not be had is not tried again sooner than this. */
const RETRY_MS = 5000;

const SHORTEST_REST_MS = 1000;

export interface Versioned<Value> {
  value: Value;
  version: string;
}

export interface Want<Value> {
  key: string;
  /** Changes when the result may have. */
  version: string;
  compute(): Promise<Costed<Value>>;
}

interface Entry<Value> {
  first: Promise<Versioned<Value>>;
  latest?: Versioned<Value>;
  /** The newest request, while it waits for its turn. */
  waiting?: Want<Value>;
  restsUntil: number;
}

/**
 * Results that cost much and that many clients want. Each is computed once when first asked for. After that, clients
 * get the latest at once, while refreshes take turns and rest in between, within a fixed share of a CPU.
 */
export class SharedResults<Value> {
  private readonly entries: LRUCache<string, Entry<Value>>;
  private turns = Promise.resolve();

  /** `share` is of one CPU, for all refreshes together. */
  constructor(
    private readonly share: number,
    capacity: number,
  ) {
    this.entries = new LRUCache({ max: capacity });
  }

  async get(want: Want<Value>): Promise<Versioned<Value>> {
    const entry = this.entryFor(want);
    return entry.latest ?? entry.first;
  }

  /** Like `get`, but never waits. */
  peek(want: Want<Value>): Versioned<Value> | undefined {
    return this.entryFor(want).latest;
  }

  private entryFor(want: Want<Value>): Entry<Value> {
    const entry = this.entries.get(want.key) ?? this.add(want);
    const isDue = entry.latest && entry.latest.version !== want.version && performance.now() >= entry.restsUntil;
    if (!isDue) return entry;
    if (!entry.waiting) this.turns = this.turns.then(() => this.refresh(entry));
    entry.waiting = want;
    return entry;
  }

  private add(want: Want<Value>): Entry<Value> {
    const first = want.compute().then((result) => this.record(entry, want, result));
    const entry: Entry<Value> = { first, restsUntil: 0 };
    first.catch(() => setTimeout(RETRY_MS, want.key, { ref: false }).then((key) => this.entries.delete(key)));
    this.entries.set(want.key, entry);
    return entry;
  }

  private async refresh(entry: Entry<Value>): Promise<void> {
    const want = entry.waiting!;
    const startedAt = performance.now();
    try {
      this.record(entry, want, await want.compute());
    } catch {
      // Clients keep the last result, and a later request tries again.
      entry.restsUntil = performance.now() + Math.max(RETRY_MS, (performance.now() - startedAt) / this.share);
    }
    entry.waiting = undefined;
    await setTimeout(entry.restsUntil - performance.now(), undefined, { ref: false });
  }

  private record(
    entry: Entry<Value>,
    { version }: Want<Value>,
    { value, cpuSeconds }: Costed<Value>,
  ): Versioned<Value> {
    entry.latest = { value, version };
    entry.restsUntil = performance.now() + Math.max(SHORTEST_REST_MS, (1000 * cpuSeconds) / this.share);
    return entry.latest;
  }
}

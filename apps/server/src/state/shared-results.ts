import { setTimeout } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import type { WithCpuTime } from "../processes/job-process.ts";

/** A result that could not be had is not tried again sooner than this. */
const RETRY_MS = 5000;

const SHORTEST_REST_MS = 1000;

export interface Versioned<Value> {
  value: Value;
  version: string;
}

export interface ResultRequest<Value> {
  key: string;
  /** Changes when the result may have. */
  version: string;
  compute(): Promise<WithCpuTime<Value>>;
}

interface Entry<Value> {
  first: Promise<Versioned<Value>>;
  latest?: Versioned<Value>;
  /** The newest request, while it waits for its turn. */
  waiting?: ResultRequest<Value>;
  restsUntil: number;
}

/**
 * Results that cost much and that many clients want. Each is computed once when first asked for. After that, clients
 * get the latest at once, while refreshes run one at a time, with pauses that keep them to a share of a CPU.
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

  async get(request: ResultRequest<Value>): Promise<Versioned<Value>> {
    const entry = this.entryFor(request);
    return entry.latest ?? entry.first;
  }

  /** Like `get`, but never waits. */
  peek(request: ResultRequest<Value>): Versioned<Value> | undefined {
    return this.entryFor(request).latest;
  }

  /** Whether `get` would answer at once. */
  has(key: string): boolean {
    return this.entries.get(key)?.latest !== undefined;
  }

  private entryFor(request: ResultRequest<Value>): Entry<Value> {
    const entry = this.entries.get(request.key) ?? this.add(request);
    const isDue = entry.latest && entry.latest.version !== request.version && performance.now() >= entry.restsUntil;
    if (!isDue) return entry;
    if (!entry.waiting) this.turns = this.turns.then(() => this.refresh(entry));
    entry.waiting = request;
    return entry;
  }

  private add(request: ResultRequest<Value>): Entry<Value> {
    const first = request.compute().then((result) => this.record(entry, request, result));
    const entry: Entry<Value> = { first, restsUntil: 0 };
    first.catch(() => setTimeout(RETRY_MS, request.key, { ref: false }).then((key) => this.entries.delete(key)));
    this.entries.set(request.key, entry);
    return entry;
  }

  private async refresh(entry: Entry<Value>): Promise<void> {
    const request = entry.waiting!;
    const startedAt = performance.now();
    try {
      this.record(entry, request, await request.compute());
    } catch {
      // Clients keep the last result, and a later request tries again.
      entry.restsUntil = performance.now() + Math.max(RETRY_MS, (performance.now() - startedAt) / this.share);
    }
    entry.waiting = undefined;
    await setTimeout(entry.restsUntil - performance.now(), undefined, { ref: false });
  }

  private record(
    entry: Entry<Value>,
    { version }: ResultRequest<Value>,
    { value, cpuSeconds }: WithCpuTime<Value>,
  ): Versioned<Value> {
    entry.latest = { value, version };
    entry.restsUntil = performance.now() + Math.max(SHORTEST_REST_MS, (1000 * cpuSeconds) / this.share);
    return entry.latest;
  }
}

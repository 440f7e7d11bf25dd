import { type Batch, costOf, type TrialKey } from "@sweeplab/core";
import { LRUCache } from "lru-cache";

/** The lowest cost that this solver process has seen, by run and instance. Only such a trial's solution is sent. */
export class Records {
  private readonly lowest = new LRUCache<string, { cost: number; configuration: string; seed: number }>({
    max: 100_000,
  });

  /** True if the trial holds the record afterwards. */
  offer(batch: Batch, { configuration, instance, seed }: TrialKey, value: number): boolean {
    const key = batch.run + instance;
    const cost = costOf(value, batch.objective.direction);
    const held = this.lowest.get(key);
    // The trial that set the record runs again only if its result was lost, so its solution is sent again.
    const isRecord = !held || cost < held.cost || (held.seed === seed && held.configuration === configuration);
    if (isRecord) this.lowest.set(key, { cost, configuration, seed });
    return isRecord;
  }
}

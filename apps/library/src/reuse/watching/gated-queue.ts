import type { Batch } from "@sweeplab/core";
import type { RunQueue } from "@sweeplab/queue";

/** A queue that keeps batches back, as if they were waiting in it, until `isOpen`. Each is sent as `complete` gives it. */
export function gatedQueue(queue: RunQueue, isOpen: () => boolean, complete: (batch: Batch) => Batch): RunQueue {
  const kept: Batch[] = [];
  async function add(batches: readonly Batch[]): Promise<void> {
    kept.push(...batches);
    if (kept.length > 0 && isOpen()) await queue.add(kept.splice(0).map(complete));
  }
  return {
    add,
    async survey() {
      await add([]);
      const keptIds = kept.map(({ id }) => id);
      const survey = await queue.survey();
      return { ...survey, waiting: new Set([...survey.waiting, ...keptIds]) };
    },
    takeOver: () => queue.takeOver(),
    receive: (handle, waitMs) => queue.receive(handle, waitMs),
    remove: (batch) => queue.remove(batch),
    shedContent: () => queue.shedContent(),
    suspend: () => queue.suspend(),
    destroy: () => queue.destroy(),
  };
}

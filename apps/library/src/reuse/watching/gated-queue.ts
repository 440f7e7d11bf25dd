import type { Batch } from "@sweeplab/core";
import type { Presence, RunQueue } from "@sweeplab/queue";
import { probeQueueOf } from "../review/probers.ts";

/** A queue that keeps batches back, as if they were waiting in it, until `isOpen`. Each is sent as `complete` gives it. */
export function gatedQueue(
  name: string,
  queue: RunQueue,
  isOpen: () => boolean,
  complete: (batch: Batch) => Batch,
): RunQueue {
  const kept: Batch[] = [];
  async function add(batches: readonly Batch[]): Promise<void> {
    kept.push(...batches);
    if (kept.length > 0 && isOpen()) await queue.add(kept.splice(0).map(complete));
  }
  /** Until the queue opens, a worker gets only probes, so only they can show what is wrong with it. */
  function withProbeFault(worker: Presence): Presence {
    const fault = worker.refusals[probeQueueOf(name)];
    if (fault === undefined) return worker;
    return {
      ...worker,
      serves: worker.serves.filter((one) => one !== name),
      refusals: { ...worker.refusals, [name]: fault },
    };
  }
  return {
    add,
    async survey() {
      await add([]);
      const keptIds = kept.map(({ id }) => id);
      const survey = await queue.survey();
      const workers = isOpen() ? survey.workers : survey.workers.map(withProbeFault);
      return { ...survey, workers, waiting: new Set([...survey.waiting, ...keptIds]) };
    },
    takeOver: () => queue.takeOver(),
    receive: (handle, waitMs) => queue.receive(handle, waitMs),
    answer: (handle, signal) => queue.answer(handle, signal),
    remove: (batch) => queue.remove(batch),
    shedContent: () => queue.shedContent(),
    suspend: () => queue.suspend(),
    destroy: () => queue.destroy(),
  };
}

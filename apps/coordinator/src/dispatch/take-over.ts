import { idsOf } from "../sources/source.ts";
import type { DispatchContext } from "./context.ts";
import type { ReceiptHandler } from "./receipt-handler.ts";

/** Waits for the batches that workers still hold from a run that died, instead of running them twice. */
export async function takeOver(context: DispatchContext, receipts: ReceiptHandler): Promise<void> {
  const { queue, results, limitedResults, instances, pending, sent } = context;
  const held = await queue.takeOver();
  // A receipt that waits already would otherwise be stored only after its trials had gone out again.
  await receipts.drain();
  const instancesByHash = new Map(instances.map((instance) => [instance.hash, instance]));
  for (const batch of held) {
    const trials = batch.cells.flatMap(({ configuration: hash, params, instance: instanceHash, seeds, limit }) => {
      const id = results.configurationId(hash);
      const instance = instancesByHash.get(instanceHash);
      if (id === undefined || !instance) return [];
      const limited = limit && { limit, fullSteps: batch.solver.steps };
      return seeds
        .map((seed) => ({ configuration: { id, hash, params }, instance, seed, limited }))
        .flatMap((trial) => (limitedResults.ofTrial(idsOf(trial), limited) ? [] : (pending.request(trial) ?? [])));
    });
    sent.add({ id: batch.id, solver: batch.solver.name, trials, gpus: batch.gpus, expectedSeconds: 0 });
  }
}

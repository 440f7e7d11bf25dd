import type { Params } from "@sweeplab/core";
import { converse, findIrace, retyped } from "../tuning/peers.ts";
import type { Entrant } from "./contest.ts";
import type { Task } from "./task.ts";

type Message = { params: Params; instance: number; seed: number; bound?: number } | { winner: Params };

/** `settings` are irace's own. With `capping`, `work` is its `maxTime`, and otherwise its `maxExperiments`. */
export function iraceEntrant(settings: object, taskOf: (name: string) => Task, work: number): Entrant {
  return {
    settings: { ...settings, work },
    async record(name, seed) {
      const [irace, task] = [findIrace(), taskOf(name)];
      if (!irace)
        throw new Error("irace and jsonlite are needed, in Rscript or in the one that SWEEPLAB_RSCRIPT names");
      const { space, instances, deterministic } = task.scope;
      const job = { settings: { ...settings, deterministic }, seeds: [seed], budgets: [work], space, instances };
      let [winner, spent]: [Params, number] = [{}, 0];
      await converse(irace, job, async (message: Message) => {
        if ("winner" in message) {
          winner = retyped(space, message.winner);
          return undefined;
        }
        const { bound: cutoff, ...trial } = message;
        const outcome = await task.run({ ...trial, params: retyped(space, trial.params), limit: { cutoff } }, seed);
        spent += outcome.work;
        // irace applies the penalty for a timeout itself.
        return cutoff === undefined ? outcome.seen.cost : outcome.work;
      });
      return { version: irace.version, curve: [[work, await task.heldOutCost!(winner)], [spent]] };
    },
  };
}

import { canonicalJson, type Params } from "@sweeplab/core";
import type { Observation, Proposal } from "@sweeplab/search";
import type { Outcome, Task } from "./task.ts";

/** A `Strategy`, or a peer in another process. */
export interface Tuner {
  ask(): Proposal | undefined | Promise<Proposal | undefined>;
  tell(id: number, seen: Observation, costs: number[]): unknown;
  finalists(count: number): Params[] | Promise<Params[]>;
}

export interface Simulation {
  seed: number;
  /** It ends when this much is done. Trials that are still running then are dropped. */
  work: number;
  /** Default 1. Results are told as they arrive, and proposing takes no time. */
  slots?: number;
}

export interface Finished extends Outcome {
  proposal: Proposal;
  /** The work of all results so far, this one included. */
  spent: number;
  endsAt: number;
}

/** Sums of fractions of a trial are inexact. */
const ROUNDING = 1e-9;

/** Runs a search on a simulated clock, and yields each result once the tuner has heard it. */
export async function* simulate(task: Task, tuner: Tuner, simulation: Simulation): AsyncGenerator<Finished> {
  const { seed, work, slots = 1 } = simulation;
  /** The next to end first. */
  const running: Omit<Finished, "spent">[] = [];
  const checkpoints = new Map<string, Outcome>();
  let [now, spent] = [0, 0];
  while (spent < work - ROUNDING) {
    const proposal = running.length < slots ? await tuner.ask() : undefined;
    if (proposal) {
      let outcome = await task.run(proposal, seed);
      if (task.scope.checkpoints) {
        const key = canonicalJson([proposal.params, proposal.instance, proposal.seed]);
        const saved = checkpoints.get(key);
        if (!saved || saved.work < outcome.work) checkpoints.set(key, outcome);
        if (saved) outcome = remainder(outcome, saved);
      }
      const endsAt = now + outcome.seconds;
      running.splice(running.findLastIndex((other) => other.endsAt <= endsAt) + 1, 0, { ...outcome, proposal, endsAt });
      continue;
    }
    const next = running.shift();
    if (!next) return;
    now = next.endsAt;
    spent += next.work;
    await tuner.tell(next.proposal.id, next.seen, next.costs);
    yield { ...next, spent };
  }
}

const remainder = (whole: Outcome, saved: Outcome): Outcome => ({
  ...whole,
  work: Math.max(0, whole.work - saved.work),
  seconds: Math.max(0, whole.seconds - saved.seconds),
});

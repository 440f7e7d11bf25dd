import { MAX_BATCH_TRIALS, Random } from "@sweeplab/core";
import type { StoredOutcome } from "@sweeplab/store";

/** Long enough to hide the cost of a message, and short enough to keep every core busy to the end. */
const BATCH_SECONDS = 0.2;

/** `count` trials at random, shared evenly among the solver entries, so that none goes unchecked for having few. */
export function sampleOf(trials: Iterable<StoredOutcome>, count: number, seed: number): StoredOutcome[] {
  const random = Random.of("verify", seed);
  // Reservoir sampling (Vitter's algorithm R), since a sweep's trials may not fit in memory.
  const reservoirs = new Map<number, { seen: number; kept: StoredOutcome[] }>();
  for (const trial of trials) {
    const reservoir = reservoirs.get(trial.entry) ?? { seen: 0, kept: [] };
    reservoirs.set(trial.entry, reservoir);
    const place = ++reservoir.seen <= count ? reservoir.kept.length : random.below(reservoir.seen);
    if (place < count) reservoir.kept[place] = trial;
  }
  const inTurn = [...reservoirs.values()].flatMap(({ kept }) =>
    random.shuffle(kept).map((trial, turn) => ({ trial, turn })),
  );
  const chosen = inTurn.sort((a, b) => a.turn - b.turn).slice(0, count);
  return chosen.map(({ trial }) => trial).sort((a, b) => a.entry - b.entry || a.trial - b.trial);
}

/** Runs of trials that share their entry and budget. */
export function* inBatches(trials: Iterable<StoredOutcome>): Generator<StoredOutcome[]> {
  let batch: StoredOutcome[] = [];
  let seconds = 0;
  for (const trial of trials) {
    const [first = trial] = batch;
    const isFull = batch.length > 0 && (batch.length >= MAX_BATCH_TRIALS || seconds + trial.seconds > BATCH_SECONDS);
    if (isFull || first.entry !== trial.entry || first.budget !== trial.budget) {
      yield batch;
      [batch, seconds] = [[], 0];
    }
    batch.push(trial);
    seconds += trial.seconds;
  }
  if (batch.length > 0) yield batch;
}

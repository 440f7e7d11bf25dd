import { type Attempt, trialTime } from "@sweeplab/core";
import { TICK_MS } from "./running-clock.ts";

/** The share of its budget that a trial may lose. */
const TOLERATED_SHARE = 0.01;

/** A host that keeps pausing its jobs, as a gang scheduler does, must still finish the trial. */
const MAX_TRIES = 3;

const pausedMs = (): number => performance.now() - trialTime();

/**
 * A user's solver keeps to a budget in seconds by its own clock, which runs on through a pause. So it gets another try.
 */
export async function repeatIfPaused(
  budgetSeconds: number,
  run: () => Promise<Attempt>,
  beforeRepeat: () => Promise<unknown>,
): Promise<Attempt> {
  const toleratedMs = Math.max(TICK_MS, 1000 * budgetSeconds * TOLERATED_SHARE);
  for (let tries = 1; ; tries++) {
    const before = pausedMs();
    const attempt = await run();
    if (pausedMs() - before <= toleratedMs || tries === MAX_TRIES) return attempt;
    await beforeRepeat();
  }
}

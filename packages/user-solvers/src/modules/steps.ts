import type { RunningTrial } from "@sweeplab/core";

/** The part of a module's context with which it reports steps, and carries on from a checkpoint. */
export class StepContext {
  readonly firstStep: number;
  readonly steps: number | undefined;
  readonly #running: RunningTrial;

  constructor(running: RunningTrial) {
    this.#running = running;
    this.firstStep = running.firstStep;
    this.steps = running.steps;
  }

  /** Inherited, so that copying the context makes no folder. */
  get folder(): string {
    return this.#running.folder;
  }

  /** Bound, since modules take it out of their context. */
  readonly report = (metrics: unknown, step?: number): Promise<void> => {
    if (this.#running.report(metrics, step)) return Promise.resolve();
    const stop = Promise.reject(new Error("the search has stopped this trial"));
    // A module that does not await it runs on to its end, which must not bring the process down.
    stop.catch(() => {});
    return stop;
  };
}

import type { RunningTrial } from "@sweeplab/core";

/** Adds to a module's context what it needs to report steps, and to carry on from a checkpoint. */
export function withSteps<Context extends object>(context: Context, running: RunningTrial): Context {
  const { firstStep, steps, cutoff } = running;
  const report = (metrics: unknown, step?: number): Promise<void> => {
    if (running.report(metrics, step)) return Promise.resolve();
    const stop = Promise.reject(new Error("the search has stopped this trial"));
    // A module that does not await it runs on to its end, which must not bring the process down.
    stop.catch(() => {});
    return stop;
  };
  // Not enumerable, so that copying the context does not make a folder.
  return Object.defineProperty(Object.assign(context, { firstStep, steps, cutoff, report }), "folder", {
    get: () => running.folder,
  });
}

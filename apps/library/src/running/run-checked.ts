import type { Broker } from "@sweeplab/queue";
import type { Revision, Store } from "@sweeplab/store";
import { HostGpus } from "@sweeplab/worker";
import { type CheckOptions, ReuseCheck } from "../reuse/review/reuse-check.ts";
import { WatchedRun } from "../reuse/watching/watched-run.ts";
import { checkGpus } from "./gpus.ts";
import { megabytesToBytes } from "./local-worker.ts";
import { type RevisionOptions, type RevisionSummary, runRevision } from "./run-revision.ts";

export function checkOptionsOf(options: Omit<RevisionOptions, "confirmOnly"> & { isService?: boolean }): CheckOptions {
  const { cores, sharedWorker, memory, gpus, fresh, reuse, signal, log, isService, borrowed } = options;
  const isLocal = cores > 0 || sharedWorker !== undefined;
  return {
    isLocal,
    mayWait: !isService,
    isShard: options.shard !== undefined,
    startWorkers: borrowed?.start,
    memoryBytes: megabytesToBytes(memory),
    gpus: new HostGpus(gpus),
    fresh,
    reuse,
    signal,
    log,
  };
}

/** `runRevision`, with its stored results reviewed first, unless `check` has done that, and its inputs watched. */
export async function runChecked(
  store: Store,
  revision: Revision,
  broker: Broker,
  options: RevisionOptions & { isService?: boolean; check?: ReuseCheck },
): Promise<RevisionSummary> {
  checkGpus(revision.plan.entries, options);
  const check = options.check ?? (await ReuseCheck.ofRevision(store, broker, revision, checkOptionsOf(options)));
  if (check.own.length === 0) return runRevision(store, revision, broker, options);
  return new WatchedRun(store, revision, check, options.redis !== undefined).run(broker, (watched) =>
    runRevision(store, watched.revision, watched.broker, {
      ...options,
      signal: watched.signal,
      onProgress(progress) {
        const shown = watched.onProgress(progress);
        options.onProgress?.(shown);
      },
    }),
  );
}

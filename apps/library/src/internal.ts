// What apps/server needs beyond the public API. The published package does not export it.

export { checkSomeoneWorks } from "./borrowing/sources.ts";
export { catalog, problemNamed } from "./catalog.ts";
export { DEFAULT_DATABASE, defaultCores } from "./defaults.ts";
export { exportSelection } from "./reading/export.ts";
export { type ReadOptions, withStore } from "./reading/open.ts";
export { solutionOf } from "./replay.ts";
export { saveAll } from "./reuse/evidence.ts";
export { checkData, type ListElsewhere } from "./reuse/identity/data.ts";
export { identify, isSameSweep } from "./reuse/identity/identify.ts";
export { listingByWorkers } from "./reuse/identity/remote-data.ts";
export { openBroker } from "./running/broker.ts";
export { checkGpus } from "./running/gpus.ts";
export { createWorker, megabytesToBytes } from "./running/local-worker.ts";
export { checkReuseOptions } from "./running/options.ts";
export { sizeIn } from "./running/run.ts";
export { checkOptionsOf, runChecked } from "./running/run-checked.ts";
export { draftOf, sourceOf } from "./running/source.ts";
export { prepareStoredRun, type StoredRun } from "./running/stored-run.ts";
export { StoredFiles, storedSweepOf } from "./stored-sweep.ts";

import { existsSync } from "node:fs";
import { appendFile, utimes } from "node:fs/promises";
import { InputError, messageOf } from "@sweeplab/core";
import { counted } from "@sweeplab/reporter/progress";
import { Store } from "@sweeplab/store";
import type { Invitation } from "../borrowing/invitation.ts";
import { defaultCores } from "../defaults.ts";
import { openBroker } from "./broker.ts";
import { createWorker, megabytesToBytes } from "./local-worker.ts";
import { checkResources } from "./options.ts";
import type { RunOptions } from "./run.ts";

/** Schedulers usually kill a job 10 to 30 s after asking it to end. */
const GRACE_SECONDS = 4;

export interface WorkOptions {
  redis: string;
  /** Results of runs on this database are written to it directly; all others go through Redis. */
  db?: string;
  cores?: number;
  gpus?: RunOptions["gpus"];
  /** Megabytes per solver process. */
  memory?: number;
  allowCode?: boolean;
  /** Leave after this many seconds without work. */
  idleExit?: number;
  /** Leave within this many seconds, starting no trial that is unlikely to finish. */
  maxTime?: number;
  /** Touched whenever Redis has heard from the worker, for a health check to watch. */
  healthFile?: string;
  /** Finishes or hands back the work in hand, and leaves. */
  signal?: AbortSignal;
  log?(line: string): void;
}

/** Serves every run on a Redis until told to leave. */
export const runWorker = (options: WorkOptions): Promise<void> => work(options, {});

/** Serves the one run that started it, whose code it allows. */
export function acceptInvitation(
  { redis, owner }: Invitation,
  options: Omit<WorkOptions, "redis"> & { label?: string },
): Promise<void> {
  // Jobs inherit SWEEPLAB_DB, but one host at a time has the database open.
  return work({ ...options, redis, db: undefined, allowCode: true }, { owner, label: options.label });
}

async function work(options: WorkOptions, invited: { owner?: string; label?: string }): Promise<void> {
  const { db, healthFile, cores = defaultCores(), allowCode = false, signal, log = () => {} } = options;
  checkResources(options, 1);
  // A wrong file is refused now. A missing one may yet be made by a coordinator that starts later.
  if (db !== undefined && existsSync(db)) Store.open(db, { create: true }).close();
  await touch(healthFile).catch((error: unknown) => {
    throw new InputError(`cannot write the health file: ${messageOf(error)}`);
  });
  const broker = await openBroker(options.redis);
  try {
    const limits = {
      idleExitSeconds: options.idleExit,
      maxSeconds: options.maxTime,
      memoryBytes: megabytesToBytes(options.memory),
    };
    // A file that can no longer be touched is itself the sign of ill health.
    const onBeat = (): void => void touch(healthFile).catch(() => {});
    const worker = createWorker(broker, {
      cores,
      gpus: options.gpus,
      allowCode,
      database: db,
      log,
      onBeat,
      ...limits,
      ...invited,
    });
    const { ids } = worker.gpus.pool;
    const devices = ids.length > 0 ? ` and ${counted(ids.length, "GPU")} (${ids.join(", ")})` : "";
    log(`worker ${worker.info.name} is ready with ${counted(cores, "core")}${devices}`);
    signal?.addEventListener("abort", () => worker.stop(GRACE_SECONDS));
    if (signal?.aborted) worker.stop(0);
    await worker.run();
  } finally {
    await broker.close();
  }
}

async function touch(path: string | undefined): Promise<void> {
  if (path === undefined) return;
  await appendFile(path, "");
  await utimes(path, new Date(), new Date());
}

import { checkSearches, type SearchCheck } from "@sweeplab/coordinator";
import {
  InputError,
  mathFingerprint,
  metricsNeeded,
  type PlanEntry,
  type Progress,
  VERSION,
  versionsOf,
  versionTag,
} from "@sweeplab/core";
import { createScratch, removeTree } from "@sweeplab/processes";
import {
  findRevision,
  latestRun,
  outcomesOf,
  type Revision,
  type Store,
  type StoredOutcome,
  tallyRevision,
} from "@sweeplab/store";
import { HostGpus, memoryShare } from "@sweeplab/worker";
import { type BundleDamage, damageTo } from "../bundle/checksums.ts";
import { recordedEntriesOf } from "../bundle/recorded-entries.ts";
import { catalog } from "../catalog.ts";
import { defaultCores } from "../defaults.ts";
import { type ReadOptions, withStore } from "../reading/open.ts";
import { megabytesToBytes } from "../running/local-worker.ts";
import { checkResources, checkWholeNumber } from "../running/options.ts";
import { inBatches, sampleOf } from "./choosing.ts";
import { EntryCheck, type Obstacle, type SolverVerification } from "./entry-check.ts";
import { Materials } from "./materials.ts";
import { Rerunner } from "./rerunner.ts";

const PROGRESS_MS = 250;

/** No host could compare such trials, so they do not make a verification incomplete. */
const NEVER_COMPARABLE: readonly Obstacle[] = ["budget in seconds", "timeout"];

export interface VerifyOptions extends ReadOptions {
  /** How many trials to run again. Default: all. */
  sample?: number;
  /** Picks the sample. Default: 1. */
  seed?: number;
  /** Default: the CPUs allotted, but one for an irace runner, which may not be safe to run in parallel. */
  cores?: number;
  /** As for a run. */
  gpus?: string | readonly (string | number)[];
  /** Megabytes per solver process. */
  memory?: number;
  /** Stops it, with what has been compared so far. */
  signal?: AbortSignal;
  onProgress?(progress: Progress): void;
  log?(line: string): void;
}

export interface Verification {
  sweep: string;
  revision: number;
  /** "incomplete": nothing differs, but a solver could not be checked, or no trial could. */
  verdict: "agrees" | "differs" | "incomplete" | "interrupted";
  /** The sweep's results, and its requested trials that have none. */
  stored: number;
  missing: number;
  /** How many of the missing ones its last run had stored. */
  deleted: number;
  /** Of the results. Those that a sample passed over are in none of the three. */
  agree: number;
  differ: number;
  uncompared: number;
  solvers: SolverVerification[];
  searches: SearchCheck[];
  /** Stored instances and solver files whose content is not what the results were made with. */
  altered: string[];
  /** In a bundle: the sweep file, instance files and solver files that are not as they were exported. */
  files: BundleDamage;
  /** Whether this host's floating-point functions differ from those of the hosts that stored the results. */
  hasOtherMath: boolean;
}

/** Runs a sweep's stored trials again and compares, storing nothing. This runs the sweep's own code, if it has any. */
export function verifySweep(sweep: string, options: VerifyOptions = {}): Promise<Verification> {
  return withStore(options, async (store) => {
    checkResources(options, 1);
    checkWholeNumber("sample", options.sample, 1);
    checkWholeNumber("seed", options.seed, 0);
    if (options.seed !== undefined && options.sample === undefined)
      throw new InputError("--seed picks a sample; add --sample N");
    const revision = findRevision(store, sweep);
    const scratch = createScratch();
    try {
      return await verify(store, revision, scratch, options);
    } finally {
      removeTree(scratch);
    }
  });
}

async function verify(
  store: Store,
  revision: Revision,
  scratch: string,
  options: VerifyOptions,
): Promise<Verification> {
  const { signal = new AbortController().signal } = options;
  const { planned, done } = tallyRevision(store, revision.id);
  const own = await recordedEntriesOf(store, revision, { isLocal: false });
  if (own.length > 0) {
    options.log?.(
      `running the sweep's own code, which can do whatever you can: ${own.map(({ entry }) => entry.name).join(", ")}`,
    );
  }
  const files = await damageTo(store, revision);
  const materials = new Materials(store, revision, own, scratch);
  const checks = revision.plan.entries.map((entry) => checkFor(revision, entry));
  await rerun(store, revision, done, checks, materials, { ...options, signal });
  const searches = await checkSearches(store, revision, signal).catch((error: unknown) => {
    if (signal.aborted) return [];
    throw error;
  });

  const solvers: SolverVerification[] = [];
  for (const [entry, check] of checks.entries()) {
    const found = check.conclude();
    const needsCause = found.differ > 0 || found.uncompared.some(({ reason }) => reason === "cannot run here");
    solvers.push({ ...found, changes: needsCause && !signal.aborted ? await materials.changesFor(entry) : [] });
  }
  const total = (count: (solver: SolverVerification) => number): number =>
    solvers.reduce((sum, one) => sum + count(one), 0);
  const found = {
    stored: done,
    missing: planned - done,
    deleted: Math.min(planned - done, deletedFrom(store, revision, done)),
    agree: total(({ agree }) => agree),
    differ: total(({ differ }) => differ),
    uncompared: total(({ uncompared }) => uncompared.reduce((sum, { trials }) => sum + trials, 0)),
    solvers,
    searches,
    altered: [...materials.altered],
    files,
    hasOtherMath: store.identity.fingerprint !== mathFingerprint(),
  };
  return {
    sweep: revision.sweep,
    revision: revision.number,
    verdict: signal.aborted ? "interrupted" : verdictOf(found),
    ...found,
  };
}

/** Failures are left out once the revision retries them, since that makes them missing too. */
function deletedFrom(store: Store, { id, retries }: Revision, stored: number): number {
  const run = latestRun(store, id);
  if (!run?.progress || (run.state !== "finished" && !run.progress.postponed)) return 0;
  return Math.max(0, run.progress.done - (retries ? run.progress.failed : 0) - stored);
}

function checkFor({ plan, version }: Revision, entry: PlanEntry): EntryCheck {
  const scored = catalog.problems.find(({ name }) => name === plan.problem.name)?.metrics;
  const check = new EntryCheck(plan, entry, new Set([...Object.keys(scored ?? {}), ...metricsNeeded(plan.objective)]));
  const needs = [plan.problem, ...(entry.solver.code ? [] : [entry.solver])].map(versionTag);
  const lacking = needs.find((need) => !versionsOf(catalog).includes(need));
  if (lacking) {
    check.blocked = {
      reason: "another version",
      detail: `sweeplab ${VERSION} does not have ${lacking}; use sweeplab ${version}`,
    };
  }
  return check;
}

async function rerun(
  store: Store,
  revision: Revision,
  stored: number,
  checks: EntryCheck[],
  materials: Materials,
  options: VerifyOptions & { signal: AbortSignal },
): Promise<void> {
  const { sample, seed = 1, signal } = options;
  const { entries } = revision.plan;
  let skipped = 0;
  function* comparable(): Generator<StoredOutcome> {
    for (const trial of outcomesOf(store, revision)) {
      const check = checks[trial.entry]!;
      const obstacle = check.obstacleTo(trial);
      if (obstacle) check.skip(obstacle);
      if (!obstacle && check.isIdentified(trial)) yield trial;
      else skipped++;
    }
  }
  const chosen = sample === undefined ? undefined : sampleOf(comparable(), sample, seed);
  const batches = inBatches(chosen ?? comparable());

  const cores = options.cores ?? (entries.some(({ solver }) => solver.name === "irace") ? 1 : defaultCores());
  const slots = Math.max(1, Math.floor(cores / Math.max(...entries.map((entry) => entry.cores))));
  const memoryBytes = megabytesToBytes(options.memory) ?? memoryShare(1, slots);
  const gpus = new HostGpus(options.gpus);
  const rerunners = Array.from(
    { length: slots },
    () => new Rerunner(revision.plan, materials, memoryBytes, signal, gpus),
  );
  const startedAt = performance.now();
  let ran = 0;
  const reporting = setInterval(
    () => options.onProgress?.(progressOf(ran, chosen?.length ?? stored - skipped, startedAt)),
    PROGRESS_MS,
  );
  try {
    const endings = await Promise.allSettled(
      rerunners.map(async (rerunner) => {
        // They share the one iterator. The first to leave it closes it for all.
        for (const batch of batches) {
          await runBatch(rerunner, batch, checks[batch[0]!.entry]!);
          ran += batch.length;
          if (signal.aborted) break;
        }
      }),
    );
    for (const ending of endings) if (ending.status === "rejected") throw ending.reason;
    for (const check of checks) await check.repeatMismatches(rerunners[0]!);
  } finally {
    clearInterval(reporting);
    for (const rerunner of rerunners) rerunner.close();
  }
}

async function runBatch(rerunner: Rerunner, trials: StoredOutcome[], check: EntryCheck): Promise<void> {
  const { attempts, fault } = check.blocked ? { attempts: [], fault: undefined } : await rerunner.run(trials);
  for (const [index, attempt] of attempts.entries()) check.compare(trials[index]!, attempt);
  if (fault) check.blocked = { reason: "cannot run here", detail: fault.replace(/^it /, "this host ") };
  if (check.blocked && attempts.length < trials.length)
    check.skip(check.blocked.reason, trials.length - attempts.length);
}

function progressOf(done: number, planned: number, startedAt: number): Progress {
  const rate = (1000 * done) / (performance.now() - startedAt);
  const none = {
    failed: 0,
    postponed: 0,
    workers: [],
    obstacles: [],
    pruned: 0,
    running: [],
    overlong: [],
    givenUp: [],
  };
  return { planned, done, ran: done, rate, secondsLeft: rate > 0 ? (planned - done) / rate : null, ...none };
}

function verdictOf({
  agree,
  differ,
  deleted,
  solvers,
  searches,
  altered,
  files,
}: Omit<Verification, "sweep" | "revision" | "verdict">): Verification["verdict"] {
  const damaged = altered.length + files.missing.length + files.changed.length;
  if (differ + deleted + damaged > 0 || searches.some(({ difference }) => difference !== null)) return "differs";
  const isUnchecked = solvers.some(({ uncompared }) =>
    uncompared.some(({ reason }) => !NEVER_COMPARABLE.includes(reason)),
  );
  return isUnchecked || agree === 0 ? "incomplete" : "agrees";
}

import { register, type SweepSource } from "@sweeplab/coordinator";
import { SourceDocument, sweepJsonSchema } from "@sweeplab/core";
import {
  catalog,
  checkData,
  checkGpus,
  checkReuseOptions,
  draftOf,
  identify,
  isSameSweep,
  type ListElsewhere,
  listingByWorkers,
  openBroker,
  saveAll,
  withStore,
} from "@sweeplab/library/internal";
import { hasPlan, isRunning, latestRevision, lockSweep } from "@sweeplab/store";
import { CODE_KINDS, custom } from "@sweeplab/user-solvers";
import { codeRefusal, Refusal } from "../refusal.ts";

export const sweepFileSchema = (): object => sweepJsonSchema(catalog.problems);

/** Looks at the text alone, so that nothing is bundled or run before the refusal. */
export function refuseCode({ fileName, text }: SweepSource): void {
  const document = new SourceDocument(fileName, text);
  const { problem, solvers } = Object(document.data) as { problem?: unknown; solvers?: unknown };
  if (problem === custom.name) throw codeRefusal(document.describe(["problem"], "a custom problem"));
  for (const [index, entry] of (Array.isArray(solvers) ? solvers : []).entries()) {
    const key = [...CODE_KINDS, "inPlace"].find((name) => name in Object(entry));
    if (key) throw codeRefusal(document.describe(["solvers", index, key], "this entry"));
  }
}

/** Reads and checks a sweep in full, and gives what its author should know. */
export async function checkSweep(source: SweepSource): Promise<{ name: string; notes: string[] }> {
  const { name, notes } = await draftOf(source);
  return { name, notes };
}

export interface SubmitOptions {
  db: string;
  /** The service's own. */
  redis?: string;
  gpus?: string;
  /** Whether a changed sweep file may become a new revision under a used name. */
  replace: boolean;
  retryFailed: boolean;
  fresh: boolean;
  reuse: boolean;
}

export interface Registration {
  name: string;
  notes: string[];
  /** "blocked": nothing was stored, since an earlier revision is running and has to be stopped first. */
  outcome: "stored" | "running already" | "blocked";
}

/** Stores a sweep as its name's latest revision, for a supervisor to run. */
export async function registerSweep(source: SweepSource, options: SubmitOptions): Promise<Registration> {
  checkReuseOptions(options);
  const draft = await draftOf(source);
  const { name, notes } = draft;
  checkGpus(draft.plan.entries, options);
  checkData(draft.plan.entries, options);
  return withStore(options, async (store) => {
    const listElsewhere: ListElsewhere = async (request) => {
      const broker = await openBroker(options.redis);
      return listingByWorkers(broker, store, draft, { mayWait: false })(request).finally(() => broker.close());
    };
    const own = await identify(draft, store, { ...options, listElsewhere });
    const isChanged = (): boolean => {
      const latest = latestRevision(store, name);
      if (!latest || hasPlan(latest, draft.plan)) return false;
      if (options.replace || isSameSweep(latest.plan, draft.plan, own)) return true;
      throw new Refusal(
        "name taken",
        `there is a different sweep called "${name}" already; give yours another name, ` +
          "or make it that sweep's next revision with --replace (in the API, ?replace=true)",
      );
    };
    if (isRunning(store, name)) return { name, notes, outcome: isChanged() ? "blocked" : "running already" };
    const lock = lockSweep(store, name);
    try {
      // Under the lock, so that of two people who pick one name at once, the second is told.
      isChanged();
      const before = latestRevision(store, name);
      const { revision, notes: news } = await register(store, draft, options.retryFailed);
      if (!before || !hasPlan(before, draft.plan)) saveAll(store, revision.id, own);
      return { name, notes: [...notes, ...news], outcome: "stored" };
    } finally {
      lock.release();
    }
  });
}

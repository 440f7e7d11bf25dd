// Runs an ablation's trials as a sweep of its own. Each round is a revision of it: a grid of the configurations to try.
import { register, reopen } from "@sweeplab/coordinator";
import {
  type Aggregate,
  type Budget,
  FIRST_CONFIRM_SEED,
  InputError,
  type Params,
  type Plan,
  type Space,
} from "@sweeplab/core";
import {
  hasPlan,
  latestRevision,
  numberedRevision,
  type Revision,
  readEvidence,
  type Store,
  saveEvidence,
  tallyRevision,
} from "@sweeplab/store";
import { problemNamed } from "../catalog.ts";
import { withStore } from "../reading/open.ts";
import { type RunOptions, type RunSummary, withSweep } from "../running/run.ts";

export const MAX_ABLATION_SEEDS = 1_000_000;

/** Above the seeds of any search or confirmation. The path is measured on other seeds than it was chosen on. */
const FIRST_SEEDS = { choose: FIRST_CONFIRM_SEED + 100_000_000, measure: FIRST_CONFIRM_SEED + 200_000_000 };

export type Purpose = keyof typeof FIRST_SEEDS;

/** What is ablated. */
export interface Subject {
  revision: Revision;
  entry: number;
  budget: Budget;
  seeds: number;
  aggregate: Aggregate | undefined;
}

export const ablationOf = (sweep: string): string => `${sweep}-ablation`;

export const isAblation = (plan: Plan): boolean => plan.firstSeed !== undefined;

/** Runs those trials of the configurations that are not stored yet. */
export async function runRound(
  subject: Subject,
  purpose: Purpose,
  configurations: Params[],
  options: RunOptions,
): Promise<RunSummary> {
  const plan = planOf(subject, purpose, configurations);
  const name = ablationOf(subject.revision.sweep);
  // Measuring always goes through a run, whose check that stored results still hold then covers every round.
  const finished =
    purpose === "choose" &&
    !options.retryFailed &&
    (await withStore(options, (store) => finishedRound(store, name, plan)));
  if (finished) return finished;
  const settings = { create: false, confirmOnly: false, startedAt: performance.now() };
  return withSweep(
    options,
    settings,
    () => ({ sweep: name, plan }),
    async (store) => {
      const revision = await revisionFor(store, subject, plan, purpose, options.retryFailed ?? false);
      // With the sweep's own record of its solver's files, the run refuses those that have changed since.
      const key = { revision: revision.id, position: 0 };
      const evidence = readEvidence(store, { revision: subject.revision.id, position: subject.entry });
      if (evidence && !readEvidence(store, key)) store.write(() => saveEvidence(store, key, evidence));
      return { revision };
    },
  );
}

function planOf(
  { revision, entry, budget, seeds, aggregate }: Subject,
  purpose: Purpose,
  configurations: Params[],
): Plan {
  const { plan } = revision;
  // Held-out instances take no part in any choice.
  const instances = plan.instances.filter(({ heldOut }) => purpose === "measure" || !heldOut);
  return {
    ...plan,
    ...(aggregate && { aggregate }),
    seeds,
    firstSeed: FIRST_SEEDS[purpose],
    budgets: [budget],
    search: { strategy: "grid" },
    confirm: null,
    instances: instances.map(({ name, group, hash }) => ({ name, group, hash, heldOut: false })),
    entries: [{ ...plan.entries[entry]!, keep: undefined, space: spaceOf(configurations) }],
  };
}

/** A grid of exactly these configurations: all are its `starts`, and its one grid point repeats the first. */
function spaceOf(starts: Params[]): Space {
  const dimensions = Object.entries(starts[0]!).map(([name, value]) => ({
    name,
    type: "choice" as const,
    choices: [value],
    ordered: false,
    default: value,
  }));
  return { dimensions, forbid: [], starts };
}

/** A round that has been begun before goes on. The measured path is always the latest revision, which the views show. */
async function revisionFor(
  store: Store,
  subject: Subject,
  plan: Plan,
  purpose: Purpose,
  retry: boolean,
): Promise<Revision> {
  const { sweep, number } = subject.revision;
  const name = ablationOf(sweep);
  const latest = latestRevision(store, name);
  if (latest && !isAblation(latest.plan)) {
    throw new InputError(
      `the ablation is stored as "${name}", but there is another sweep of that name; rename that one`,
    );
  }
  const begun = purpose === "choose" && roundWith(store, name, plan);
  if (begun) return reopen(store, begun, retry).revision;
  const definition = `# No sweep file: this is a round of sweeplab ablate ${sweep}@${number}\n`;
  const stored = { instances: [], solverFiles: new Map(), declared: subject.revision.declared ?? {}, notes: [] };
  const draft = { name, definition, plan, problem: problemNamed(plan.problem.name), ...stored };
  return (await register(store, draft, retry)).revision;
}

function roundWith(store: Store, name: string, plan: Plan): Revision | undefined {
  for (let number = latestRevision(store, name)?.number ?? 0; number > 0; number--) {
    const revision = numberedRevision(store, name, number)!;
    if (hasPlan(revision, plan)) return revision;
  }
  return undefined;
}

function finishedRound(store: Store, name: string, plan: Plan): RunSummary | undefined {
  const revision = roundWith(store, name, plan);
  if (!revision) return undefined;
  const { planned, done, failed, pruned } = tallyRevision(store, revision.id);
  if (done === 0 || done < planned) return undefined;
  const counts = { planned, reused: done, ran: 0, failed, pruned, postponed: 0, seconds: 0 };
  return { sweep: name, revision: revision.number, state: "finished", ...counts, givenUp: [] };
}

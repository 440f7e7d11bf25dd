import { diskFiles, InputError, isScenario, type Parameters, type SolverRef, type Timeline } from "@sweeplab/core";
import {
  type CompareOptions,
  type Findings,
  type FirstLook,
  firstLookAt,
  type ReportOptions,
  sheetFindings,
  sweepFindings,
} from "@sweeplab/reporter";
import { findRevision, findTrial, type Revision, readBlob, type Store } from "@sweeplab/store";
import { runnerOf, switchesOf } from "@sweeplab/user-solvers";
import { builtInSolvers } from "../built-in.ts";
import { catalog, problemNamed } from "../catalog.ts";
import { solutionOf } from "../replay.ts";
import { type ReadOptions, withStore } from "./open.ts";

/** A report waits for a schedule to be regenerated only if its trial was this quick. */
const MAX_REPLAY_SECONDS = 1;

/** The findings about a stored sweep, named as NAME or NAME@REVISION. */
export function reportSweep(sweep: string, options: ReadOptions & ReportOptions = {}): Promise<Findings> {
  return withStore(options, async (store) => {
    const revision = findRevision(store, sweep);
    const { metrics, chart } = problemNamed(revision.plan.problem.name);
    const timelineOf =
      chart && (({ trial, seconds }: { trial: number; seconds: number }) => quickTimeline(store, trial, seconds));
    const findings = await sweepFindings({ store, revision, parametersOf }, { metrics, timelineOf }, options);
    return isScenario(revision.plan) ? withSwitches(findings, store, revision) : findings;
  });
}

/** For an irace scenario, adds each tuned configuration as the switches that its target runner takes. */
function withSwitches(findings: Findings, store: Store, { plan }: Revision): Findings {
  const { switches } = runnerOf(plan.entries[0]!.solver, (hash) => readBlob(store, hash));
  return { ...findings, tuned: findings.tuned.map((one) => ({ ...one, switches: switchesOf(switches, one.params) })) };
}

/** For the service, which shows it while a large search is analysed. */
export const firstLookAtSweep = (sweep: string, options: ReadOptions): Promise<FirstLook | undefined> =>
  withStore(options, (store) => firstLookAt({ store, revision: findRevision(store, sweep), parametersOf }));

/** Known only for built-in solvers. */
export const parametersOf = ({ name, code }: SolverRef): Parameters | undefined =>
  code ? undefined : builtInSolvers().find((solver) => solver.name === name)?.parameters;

async function quickTimeline(store: Store, trial: number, seconds: number): Promise<Timeline | undefined> {
  if (seconds > MAX_REPLAY_SECONDS && findTrial(store, trial).solution === null) return undefined;
  try {
    const { problem, instance, solution } = await solutionOf(store, trial);
    return problem.chart?.(instance, solution);
  } catch (error) {
    // Another release's trial cannot be run again here. The rest of the report stands without its figure.
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** The same findings for results made elsewhere, from a CSV file. */
export async function compareResults(file: string, options: CompareOptions = {}): Promise<Findings> {
  const known = Object.fromEntries(catalog.problems.flatMap(({ metrics }) => Object.entries(metrics ?? {})));
  return sheetFindings(file, new TextDecoder().decode(await diskFiles(".").read(file)), options, known);
}

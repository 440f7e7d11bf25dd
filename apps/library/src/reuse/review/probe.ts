// Runs stored trials again, and compares.
import { type Attempt, inSpaceOrder, type Plan, type PlanEntry, paramsFromJson } from "@sweeplab/core";
import type { Success } from "@sweeplab/store";
import { looksLikeTiming } from "../../timing-names.ts";
import type { Prober } from "./probers.ts";

/** A trial that took longer is not probed. */
export const MAX_PROBED_SECONDS = 5;

/** No further probe is started after this long. */
const PROBING_SECONDS = 3;

/** How often a mismatch is repeated. A random solver seldom gives the same value this many times in a row. */
const REPEATS = { most: 6, seconds: 10 };

/** A probe that takes this much longer than its trial did is given up. */
const PATIENCE = { factor: 10, seconds: 30 };

/** `acceptedValue` is what the trial gave when `--reuse` accepted it. */
export type StoredTrial = Success & { acceptedValue?: number };

export interface ProbeFindings {
  /** How a trial's result differs now, if it does so every time. */
  mismatch?: string;
  isUnrepeatable?: boolean;
  /** Whether any probe gave its stored value. */
  hasMatch: boolean;
  /** The value of each trial that was probed and succeeded. */
  values: Map<Success, number>;
}

export interface Probing {
  prober: Prober;
  plan: Plan;
  entry: PlanEntry;
  signal: AbortSignal;
  /** Whether to compare metrics besides the objective. They often hold timings, so only a change calls for that. */
  comparesMetrics: boolean;
}

export async function probeTrials(trials: readonly StoredTrial[], probing: Probing): Promise<ProbeFindings> {
  const findings: ProbeFindings = { hasMatch: false, values: new Map() };
  const startedAt = performance.now();
  for (const trial of trials) {
    if (secondsSince(startedAt) > PROBING_SECONDS || probing.signal.aborted) break;
    const result = await runAgain(trial, probing);
    if (!result) break;
    if (result.value !== undefined) findings.values.set(trial, result.value);
    const difference = differenceOf(trial, result, probing.comparesMetrics, probing.plan);
    if (!difference) findings.hasMatch = true;
    if (!difference || findings.mismatch) continue;
    const other = await firstOtherResult(trial, result, probing);
    if (!other) findings.mismatch = `${describe(trial)} ${difference}`;
    else if (other.value === result.value) findings.hasMatch ||= result.value === trial.value;
    else if (other.value !== undefined && result.value !== undefined) return { ...findings, isUnrepeatable: true };
  }
  return findings;
}

/** Repeats a probe to see whether the solver itself varies. */
async function firstOtherResult(trial: Success, first: Attempt, probing: Probing): Promise<Attempt | undefined> {
  const startedAt = performance.now();
  const expected = { value: first.value ?? Number.NaN, metrics: first.reported ?? null };
  for (let tries = 1; tries < REPEATS.most && secondsSince(startedAt) < REPEATS.seconds; tries++) {
    const result = await runAgain(trial, probing);
    if (!result || (result.status === "failed" && first.status === "failed")) continue;
    if (differenceOf(expected, result, first.value === trial.value, probing.plan)) return result;
  }
  return undefined;
}

/** Undefined if it did not finish, which may be due to a busy host. */
async function runAgain(trial: Success, { prober, plan, entry, signal }: Probing): Promise<Attempt | undefined> {
  const { configuration, instance, seed, seconds } = trial;
  const cell = {
    configuration,
    params: inSpaceOrder(entry.space, paramsFromJson(trial.params)),
    instance,
    seeds: [seed],
    expectedSeconds: seconds,
  };
  const { problem, objective } = plan;
  const timeout = Math.min(plan.timeout ?? Infinity, PATIENCE.factor * seconds + PATIENCE.seconds);
  const { solver, gpus, cores } = entry;
  const probe = { problem, objective, timeout, budget: JSON.parse(trial.budget), solver, cores, gpus, cells: [cell] };
  const result = await prober.run(probe, signal);
  return result?.status === "ok" || result?.status === "failed" ? result : undefined;
}

function differenceOf(
  stored: Pick<StoredTrial, "value" | "metrics" | "acceptedValue">,
  now: Attempt,
  comparesMetrics: boolean,
  { objective: { others = [] } }: Plan,
): string | undefined {
  if (now.status !== "ok") return `gave ${stored.value}, and now fails (${now.error?.split("\n")[0]})`;
  if (now.value === stored.acceptedValue) return undefined;
  if (now.value !== stored.value) return `gave ${stored.value}, and now gives ${now.value}`;
  if (!comparesMetrics && others.length === 0) return undefined;
  const [before, after] = [stored.metrics, now.reported].map((text) => JSON.parse(text ?? "{}"));
  const differs = (name: string): boolean => typeof after[name] === "number" && after[name] !== before[name];
  const sideMetrics = comparesMetrics ? Object.keys(before).filter((one) => !looksLikeTiming(one)) : [];
  const name = [...others.map((objective) => objective.name), ...sideMetrics].find(differs);
  return name && `gave the ${name} ${before[name]}, and now gives ${after[name]}`;
}

const describe = ({ params, instanceName, seed }: Success): string =>
  `the trial ${params === "{}" ? "" : `${params} `}on ${instanceName} with seed ${seed}`;

const secondsSince = (start: number): number => (performance.now() - start) / 1000;

// Decides whether the stored results of one of a user's solvers may be reused.
import { hasMember, type Plan } from "@sweeplab/core";
import type { Success } from "@sweeplab/store";
import { type Evidence, type Input, type OwnEntry, writerOf } from "./evidence.ts";
import { describeFile } from "./input-watch.ts";
import { LAST_SIGN_MS } from "./inputs.ts";
import { matcherOf } from "./outputs.ts";
import { DEAR_SECONDS, type Findings, probeTrials } from "./probe.ts";
import type { Prober } from "./probers.ts";
import { settleOutputs } from "./settle.ts";
import { stampsOf } from "./stamps.ts";
import { inProbingOrder, keyOf, type Reusable } from "./stored-trials.ts";
import { type Change, changesBetween, type Survey } from "./surroundings.ts";
import { listOf } from "./without-strays.ts";

/** How many trials are probed when nothing seems changed, when something does, and when that is a named file. */
const PROBES = { usual: 2, onSuspicion: 8, forInputs: 64 };

export interface Review {
  plan: Plan;
  /** The solver's surroundings now. */
  survey: Survey | undefined;
  prober: Prober;
  signal: AbortSignal;
  /** Accept the results whatever is found. */
  reuse: boolean;
}

/** Gives why the results are in doubt, if they are. Brings `own.evidence` up to date, for the caller to save if it goes on. */
export async function reviewEntry(
  own: OwnEntry,
  { trials, earlier, lastRunAt }: Reusable,
  review: Review,
): Promise<string | undefined> {
  const { plan, survey, prober, signal, reuse } = review;
  const { evidence, entry } = own;
  const { isUnrepeatable, accepted } = evidence;
  const newer = earlier || trials.length === 0 ? new Map<Input, string>() : inputsNewerThan(evidence, lastRunAt);
  const changes = [
    ...[...newer.values()].map((label) => ({ label, isUsed: false })),
    ...changesSince(earlier, survey, lastRunAt),
  ];
  const expected = withAccepted(trials, accepted).filter(({ seconds }) => seconds <= DEAR_SECONDS);
  let findings: Findings | undefined;
  if (expected.length > 0 && !isUnrepeatable) {
    const isSuspected = ({ instanceName, params }: Success): boolean =>
      [...newer.keys()].some(
        ({ instance, member }) => instance === instanceName || (member && hasMember(params, member)),
      );
    const count = newer.size > 0 ? PROBES.forInputs : changes.length > 0 ? PROBES.onSuspicion : PROBES.usual;
    const order = inProbingOrder(expected, isSuspected, count);
    const since = Date.now();
    findings = await probeTrials(order, { prober, plan, entry, signal, comparesMetrics: changes.length > 0 });
    await settleOutputs(evidence, { since, until: Infinity, writers: [writerOf(own)], wasOwn: () => true });
    if (findings.isUnrepeatable) evidence.isUnrepeatable = true;
  }

  if (signal.aborted) return undefined;
  if (survey) evidence.surroundings = { host: survey.host, salt: survey.salt, parts: survey.parts };
  const doubt = trials.length === 0 ? undefined : (evidence.doubt ?? doubtOf(changes, findings, evidence));
  evidence.doubt = undefined;
  if (doubt && reuse) {
    const values = Object.fromEntries([...(findings?.values ?? [])].map(([trial, value]) => [keyOf(trial), value]));
    evidence.accepted = { through: Date.now(), values };
  }
  return doubt;
}

function doubtOf(changes: Change[], findings: Findings | undefined, { isUnrepeatable }: Evidence): string | undefined {
  const labels = changes.toSorted((a, b) => Number(b.isUsed) - Number(a.isUsed)).map(({ label }) => label);
  const changed = `${listOf(labels)} changed since they were stored`;
  if (findings?.mismatch && !isUnrepeatable) {
    const cause =
      changes.length > 0 ? changed : "something that it reads has changed, such as a file that it finds by itself";
    return `${findings.mismatch}; ${cause}`;
  }
  // A few probes cannot show that a change to what its code uses affects no trial.
  if (changes.some(({ isUsed }) => isUsed)) return changed;
  if (changes.length === 0 || (findings?.hasMatch && !isUnrepeatable)) return undefined;
  const reason = isUnrepeatable ? "the solver does not repeat itself" : "its trials take too long to probe";
  return `${changed}, and whether that matters cannot be tried, since ${reason}`;
}

function changesSince(earlier: Evidence | undefined, survey: Survey | undefined, lastRunAt: number): Change[] {
  if (!survey) return [];
  const isOlder = (label: string): boolean => (survey.stamps.get(label)?.modifiedAt ?? 0) <= lastRunAt;
  if (!earlier?.surroundings) {
    // Without a record, only dates can tell.
    const used = Object.keys(survey.parts).filter((label) => survey.parts[label]!.isUsed);
    return used.flatMap((label) => (isOlder(label) ? [] : { label, isUsed: false }));
  }
  const changes = changesBetween(earlier.surroundings, survey, earlier.written ?? []);
  if (earlier.runningSince === undefined) return changes;
  // A killed run could not note which files its solver wrote.
  const wasWritten = ({ label, isUsed }: Change): boolean =>
    !isUsed &&
    survey.parts[label]?.kind === "file" &&
    (survey.stamps.get(label)?.modifiedAt ?? 0) <= lastRunAt + LAST_SIGN_MS;
  return changes.filter((change) => !wasWritten(change));
}

/** For results from before paths were fingerprinted: each input that was modified since, with a file that was. */
function inputsNewerThan({ inputs, outputs }: Evidence, time: number): Map<Input, string> {
  const newer = new Map<Input, string>();
  for (const input of inputs.filter(({ fingerprint }) => fingerprint === null)) {
    const stamps = stampsOf(input.path, { skips: matcherOf(outputs[input.path]) });
    const name = Object.keys(input.files).find((one) => (stamps.get(one)?.modifiedAt ?? 0) > time);
    if (name !== undefined) newer.set(input, describeFile(input, name));
  }
  return newer;
}

/** Of the results that `--reuse` accepted, only those that it probed can be probed again. */
function withAccepted(trials: Success[], accepted: Evidence["accepted"]): Success[] {
  if (!accepted) return trials;
  return trials.flatMap((trial) => {
    if (trial.finishedAt > accepted.through) return trial;
    const value = accepted.values[keyOf(trial)];
    return value === undefined ? [] : { ...trial, value, metrics: null };
  });
}

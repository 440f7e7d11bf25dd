// Decides whether the stored results of one of a user's solvers may be reused.
import { hasMember, type Memo, type Plan } from "@sweeplab/core";
import type { Success } from "@sweeplab/store";
import { shortList } from "../../short-list.ts";
import { type Evidence, type Input, type OwnEntry, writerOf } from "../evidence.ts";
import { describeFile } from "../files/describe-file.ts";
import { stampsOf } from "../files/stamps.ts";
import { LAST_SIGN_MS } from "../identity/inputs.ts";
import { matcherOf } from "../identity/outputs.ts";
import { settleOutputs } from "../identity/settle.ts";
import { type Change, changesBetween, type SurroundingsRequest, type Survey } from "../surroundings/surroundings.ts";
import { MAX_PROBED_SECONDS, type ProbeFindings, probeTrials, type StoredTrial } from "./probe.ts";
import type { Prober } from "./probers.ts";
import { noteSavedByDate, savedFileOf } from "./saved-files.ts";
import { inProbingOrder, keyOf, type Reusable } from "./stored-trials.ts";

/** How many trials are probed when nothing seems changed, when something does, and when that is a named file. */
const PROBES = { usual: 2, onSuspicion: 8, forInputs: 64 };

export interface Review {
  plan: Plan;
  prober: Prober;
  signal: AbortSignal;
  /** Accept the results whatever is found. */
  reuse: boolean;
  /** Entries with the same solver pick the same trials, which are then probed once. */
  memo: Memo;
  log?(line: string): void;
}

/** What can be said of an entry's stored results without running it. */
export interface Assessment {
  /** The solver's surroundings now. */
  survey: Survey | undefined;
  changes: Change[];
  /** Named paths that were modified after results from before paths were fingerprinted. */
  newer: Input[];
  /** The trials that may be probed. */
  probeable: StoredTrial[];
  /** A reason to distrust the results, whatever probes find. */
  doubt: string | undefined;
}

const REASONS = {
  unrepeatable: "the solver does not repeat itself",
  slow: "its trials take too long to probe",
  noGpu: "no probe got a GPU and finished in time",
};

export function assessEntry(
  own: OwnEntry,
  reusable: Reusable,
  survey: Survey | undefined,
  { texts, choices }: SurroundingsRequest,
): Assessment {
  const { trials, earlier, lastRunAt } = reusable;
  const { evidence } = own;
  if (trials.length === 0) return { survey, changes: [], newer: [], probeable: [], doubt: undefined };
  if (!earlier || earlier.runningSince !== undefined) noteSavedByDate(own, trials, survey);
  const newer = earlier ? new Map<Input, string>() : inputsNewerThan(evidence, lastRunAt);
  const changes = [
    ...[...newer.values()].map((label) => ({ label, isUsed: false })),
    ...changesUnlessUndone(evidence, reusable, survey),
  ];
  const cheap = withAccepted(trials, evidence.accepted).filter(({ seconds }) => seconds <= MAX_PROBED_SECONDS);
  const saved = savedFileOf(own, [choices, ...texts]);
  let obstacle = cheap.length === 0 ? REASONS.slow : undefined;
  if (saved !== undefined) obstacle = `a probe could overwrite what the solver saves, such as ${saved}`;
  if (evidence.isUnrepeatable) obstacle = REASONS.unrepeatable;
  // A few probes cannot show that a change to what its code uses affects no trial.
  const doubt = changes.some(({ isUsed }) => isUsed) ? describe(changes) : doubtIfNotProbed(changes, obstacle);
  return {
    survey,
    changes,
    newer: [...newer.keys()],
    probeable: obstacle ? [] : cheap,
    doubt: evidence.doubt ?? doubt,
  };
}

/** Gives why the results are in doubt, if they are. Brings `own.evidence` up to date, for the caller to save if it goes on. */
export async function reviewEntry(own: OwnEntry, assessment: Assessment, review: Review): Promise<string | undefined> {
  const { evidence } = own;
  const { survey, changes, probeable } = assessment;
  const findings = probeable.length > 0 ? await probeEntry(own, assessment, review) : undefined;
  if (review.signal.aborted) return undefined;
  const doubt = assessment.doubt ?? (findings && doubtOf(changes, findings, own));
  if (doubt && review.reuse) {
    const values = Object.fromEntries([...(findings?.values ?? [])].map(([trial, value]) => [keyOf(trial), value]));
    const original = evidence.accepted ? evidence.accepted.original : evidence.surroundings;
    evidence.accepted = { through: Date.now(), values, original };
  }
  if (survey) evidence.surroundings = { host: survey.host, salt: survey.salt, parts: survey.parts };
  evidence.doubt = undefined;
  return doubt;
}

async function probeEntry(
  own: OwnEntry,
  { changes, newer, probeable }: Assessment,
  review: Review,
): Promise<ProbeFindings> {
  const { plan, prober, signal, memo, log } = review;
  const { evidence, entry } = own;
  const isSuspected = ({ instanceName, params }: Success): boolean =>
    newer.some(({ instance, member }) => instance === instanceName || (member && hasMember(params, member)));
  const count = newer.length > 0 ? PROBES.forInputs : changes.length > 0 ? PROBES.onSuspicion : PROBES.usual;
  const order = inProbingOrder(probeable, isSuspected, count);
  const comparesMetrics = changes.length > 0;
  const key = ["probes", entry.solver, entry.gpus, entry.cores, order, comparesMetrics] as const;
  const { since, findings } = await memo.get(key, async () => {
    log?.(`${entry.name}: probing ${order.length} of its stored trials, to see that they still give the same values`);
    return { since: Date.now(), findings: await probeTrials(order, { prober, plan, entry, signal, comparesMetrics }) };
  });
  await settleOutputs(evidence, { since, until: Infinity, writers: [writerOf(own)], wasOwn: () => true });
  if (findings.isUnrepeatable) evidence.isUnrepeatable = true;
  return findings;
}

function doubtOf(
  changes: Change[],
  { mismatch, hasMatch, isUnrepeatable }: ProbeFindings,
  { entry }: OwnEntry,
): string | undefined {
  if (isUnrepeatable) return doubtIfNotProbed(changes, REASONS.unrepeatable);
  if (!mismatch) return doubtIfNotProbed(changes, hasMatch ? undefined : entry.gpus ? REASONS.noGpu : REASONS.slow);
  const unknown = "something that it reads has changed, such as a file that it finds by itself";
  return `${mismatch}; ${changes.length > 0 ? describe(changes) : unknown}`;
}

function describe(changes: Change[]): string {
  const labels = changes.toSorted((a, b) => Number(b.isUsed) - Number(a.isUsed)).map(({ label }) => label);
  return `${shortList(labels)} changed since they were stored`;
}

/** With an `obstacle` to probing, any change puts the results in doubt. */
function doubtIfNotProbed(changes: Change[], obstacle: string | undefined): string | undefined {
  if (!obstacle || changes.length === 0) return undefined;
  const doubt = `${describe(changes)}, and whether that matters cannot be tried, since ${obstacle}`;
  if (!changes.every(({ label }) => label.startsWith("the variable "))) return doubt;
  return `${doubt}. If the solver does not read ${changes.length > 1 ? "them" : "it"}, --reuse is right`;
}

/** Undoing a change that `--reuse` accepted is no change, unless trials have run in between. */
function changesUnlessUndone(evidence: Evidence, reusable: Reusable, survey: Survey | undefined): Change[] {
  const { trials, earlier, lastRunAt } = reusable;
  const changes = changesSince(earlier, survey, lastRunAt);
  const { accepted } = evidence;
  if (!earlier || !accepted?.original) return changes;
  if (trials.some(({ finishedAt }) => finishedAt > accepted.through)) {
    evidence.accepted = { ...accepted, original: undefined };
    return changes;
  }
  const sinceOriginal = changesSince({ ...earlier, surroundings: accepted.original }, survey, lastRunAt);
  if (sinceOriginal.length >= changes.length) return changes;
  Object.assign(evidence, { surroundings: accepted.original, accepted: undefined });
  return sinceOriginal;
}

function changesSince(earlier: Evidence | undefined, survey: Survey | undefined, lastRunAt: number): Change[] {
  if (!survey) return [];
  const isOlder = (label: string): boolean => (survey.stamps.get(label)?.modifiedAt ?? 0) <= lastRunAt;
  if (!earlier?.surroundings) {
    // Without a record, only dates can tell.
    const used = Object.keys(survey.parts).filter((label) => survey.parts[label]!.isUsed);
    return used.flatMap((label) => (isOlder(label) ? [] : { label, isUsed: false }));
  }
  const changes = oncePerFile(changesBetween(earlier.surroundings, survey, earlier.written ?? []), survey);
  if (earlier.runningSince === undefined) return changes;
  // A killed run could not note which files its solver wrote.
  const wasWritten = ({ label, isUsed }: Change): boolean =>
    !isUsed &&
    survey.parts[label]?.kind === "file" &&
    (survey.stamps.get(label)?.modifiedAt ?? 0) <= lastRunAt + LAST_SIGN_MS;
  return changes.filter((change) => !wasWritten(change));
}

/** A file has a label for each way in which it was found. */
function oncePerFile(changes: Change[], { stamps }: Survey): Change[] {
  const byFile = new Map<string, Change>();
  for (const change of changes) {
    const file = stamps.get(change.label)?.file ?? change.label;
    if (!byFile.has(file) || change.isUsed > byFile.get(file)!.isUsed) byFile.set(file, change);
  }
  return [...byFile.values()];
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
function withAccepted(trials: Success[], accepted: Evidence["accepted"]): StoredTrial[] {
  if (!accepted) return trials;
  return trials.flatMap((trial) => {
    if (trial.finishedAt > accepted.through) return trial;
    const value = accepted.values[keyOf(trial)];
    return value === undefined ? [] : { ...trial, acceptedValue: value };
  });
}

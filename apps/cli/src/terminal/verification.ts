import { describeBudget, quote } from "@sweeplab/core";
import type { Verification } from "@sweeplab/library";
import { counted, listed, whole } from "@sweeplab/reporter/numbers";
import { textTable, wrapped } from "@sweeplab/reporter/text";

type Solver = Verification["solvers"][number];

const MAX_DIFFERENCES_SHOWN = 5;

const MAX_FILES_SHOWN = 10;

const REASONS: Record<Solver["uncompared"][number]["reason"], string> = {
  "budget in seconds": "a budget in seconds makes results depend on the host",
  timeout: "a timeout leaves no value",
  "does not repeat itself": "the solver does not repeat itself",
  "cannot run here": "the solver does not run here",
  "another version": "another version of the solver or problem made them",
};

/** A table by solver, what stands out, and last the verdict. */
export function describeVerification(verification: Verification): string {
  const { solvers, searches, altered, files, missing, deleted, differ, hasOtherMath } = verification;
  const hasExceptions = differ + verification.uncompared > 0;
  const columns = ["Solver", "Agree", "Differ", "Not compared"].map((title, at) => ({ title, numeric: at > 0 }));
  const rows = solvers.map((one) => [
    one.solver,
    ...[one.agree, one.differ, one.uncompared.reduce((sum, { trials }) => sum + trials, 0)].map(whole),
  ]);
  const notes = [
    ...solvers.flatMap(notesOn),
    ...searches.map(describeSearch),
    ...altered.map((what) => `The stored content of ${what} has been altered.`),
    ...describeFiles("Changed since the bundle was exported", files.changed),
    ...describeFiles("Missing from the bundle", files.missing),
    ...(differ > 0 && hasOtherMath
      ? ["This host's floating-point functions differ from the original hosts', which may be the cause."]
      : []),
    ...(deleted > 0 ? [`${counted(deleted, "result")} that its last run stored cannot be found any more.`] : []),
    ...(missing > deleted
      ? [`The sweep is not finished: no result is stored for ${counted(missing - deleted, "requested trial")}.`]
      : []),
  ];
  return [
    hasExceptions && textTable(columns, rows),
    notes.map((note) => `- ${wrapped(note, "  ")}`).join("\n"),
    wrapped(verdictOf(verification)),
  ]
    .filter(Boolean)
    .join("\n\n");
}

const describeFiles = (lead: string, paths: string[]): string[] =>
  paths.length === 0 ? [] : [`${lead}: ${listed(paths, MAX_FILES_SHOWN)}.`];

function notesOn({ solver, differ, differences, uncompared, ignoredMetrics, changes }: Solver): string[] {
  const shown = differences.slice(0, MAX_DIFFERENCES_SHOWN);
  return [
    ...shown.map(({ trial, params, instance, seed, field, stored, now }) => {
      const which = `trial ${trial} (${params === "{}" ? "" : `${params} `}on ${instance}, seed ${seed})`;
      if (field === "configuration") return `${which} is stored under the hash of other parameters or another solver`;
      if (field === "value" && stored === null) return `${which} is stored as failed, and now gives ${now}`;
      return `${which} is stored with the ${field} ${quote(stored)}, and now ${now === null ? "has none" : `gives ${quote(now)}`}`;
    }),
    ...(differ > shown.length ? [`${whole(differ - shown.length)} more differ`] : []),
    ...uncompared.map(
      ({ reason, trials, detail }) =>
        `${counted(trials, "trial")} cannot be compared, since ${REASONS[reason]}${detail ? ` (${detail})` : ""}`,
    ),
    ...changes,
    ...(ignoredMetrics.length > 0
      ? [`left out as timings, or for varying from run to run: ${listed(ignoredMetrics, 8)}`]
      : []),
  ].map((note) => `${solver}: ${note}.`);
}

function describeSearch({
  solver,
  budget,
  trials,
  repeated,
  unchecked,
  difference,
}: Verification["searches"][number]): string {
  const search = `${solver}: the search${Object.keys(budget).length > 0 ? ` under ${describeBudget(budget)}` : ""}`;
  if (difference !== null) return `${search} is not what its strategy makes of the stored results: ${difference}.`;
  if (unchecked === 0) return `${search} is what its strategy asks for, in all ${counted(trials, "trial")}.`;
  const rest = repeated > 0 ? `; the other ${whole(repeated)} are what its strategy asks for` : "";
  return `${search} has ${counted(unchecked, "trial")} that an earlier version chose, a choice that cannot be checked${rest}.`;
}

function verdictOf({ sweep, verdict, stored, agree, differ, uncompared, files }: Verification): string {
  const isSample = agree + differ + uncompared < stored;
  const compared = `${counted(agree + differ, "trial")}${isSample ? ` out of ${whole(stored)}` : ""}`;
  const rest = uncompared > 0 ? ` ${whole(uncompared)} more cannot be compared.` : "";
  if (verdict === "agrees")
    return `${sweep}: the numbers agree. ${isSample || rest ? "" : "All "}${compared} ran again with exactly the stored results.${rest}`;
  if (verdict === "interrupted") return `${sweep}: interrupted after ${compared}, of which ${whole(differ)} differ.`;
  if (verdict === "incomplete") {
    const matching = agree > 0 ? `${counted(agree, "trial")} gave the stored results` : "No result was confirmed";
    return `${sweep}: not verified. ${matching}, and ${whole(uncompared)} cannot be compared.`;
  }
  if (differ === 0 && files.changed.length + files.missing.length > 0)
    return `${sweep}: the bundle's files are not those that its results were made with. Get a new copy of the bundle.`;
  if (differ === 0) return `${sweep}: the stored sweep differs from what it should be, as said above.`;
  return `${sweep}: the numbers differ, in ${whole(differ)} of ${compared}.${rest}`;
}

import { shellWord } from "@sweeplab/core";
import { type MergeSummary, mergeDatabases } from "@sweeplab/library/merge";
import { counted, whole } from "@sweeplab/reporter/progress";
import { describeStatus } from "../terminal/status.ts";
import { print, tell } from "../terminal/tell.ts";

type Sweep = MergeSummary["sweeps"][number];

/** A quicker merge shows no progress. */
const QUIET_MS = 2000;

/** The `history` view lacks the values of the objectives after the first. */
const RESULT = "coalesce(value || coalesce(' ' || other_values, ''), status)";

const DIFFERING_RESULTS =
  `SELECT sweep, solver, params, instance, seed, group_concat(DISTINCT ${RESULT}) AS results ` +
  "FROM _attempts WHERE status <> 'pruned' GROUP BY sweep, solver, configuration, instance, seed " +
  `HAVING count(DISTINCT ${RESULT}) > 1`;

export default async function merge(
  files: string[],
  { db, json, allowMixed }: { db?: string; json?: boolean; allowMixed?: boolean },
): Promise<void> {
  let toldAt = performance.now();
  const summary = await mergeDatabases(files, {
    db,
    allowMixed,
    onProgress({ phase, file, done, files: count }) {
      if (performance.now() - toldAt < QUIET_MS) return;
      toldAt = performance.now();
      tell(`${phase} ${file} (${done + 1} of ${count})`);
    },
  });
  print(json ? JSON.stringify(summary) : describeMerge(summary, db === undefined ? "" : ` --db ${shellWord(db)}`));
}

function describeMerge({ added, present, differing, missingFiles, sweeps }: MergeSummary, dbFlag: string): string {
  const lines = [
    `added ${counted(added, "stored trial")}${present > 0 ? `; ${whole(present)} were there already` : ""}`,
  ];
  lines.push(...sweeps.map(describeStatus));
  lines.push(...sweeps.flatMap(describeRenaming), ...sweeps.flatMap(describeTaking));
  if (differing > 0) {
    lines.push(
      `${counted(differing, "trial")} came with differing results. All are kept, and each sweep counts one of its own. ` +
        `To see them:\n  sweeplab query${dbFlag} "${DIFFERING_RESULTS}"`,
    );
  }
  if (missingFiles > 0) {
    lines.push(
      `${counted(missingFiles, "file")} with logs, artifacts or checkpoints could not be found; ` +
        "put each database's -files folder beside it, and merge again",
    );
  }
  return lines.join("\n");
}

const DIFFERENCES = {
  settings: "its settings or data differ",
  code: "its solver's code or command differs (even a comment counts)",
  results: "its results or finalists differ",
};

function describeRenaming({ name, originalName, files, differsIn, shard, shards }: Sweep): string[] {
  if (name === originalName) return [];
  const reason = differsIn ? `, since ${DIFFERENCES[differsIn]}` : "";
  const advice =
    (shard || shards) && differsIn && differsIn !== "results"
      ? `if it is meant as part of "${originalName}", run it again into a new file, with the same files as the other shards`
      : "sweeplab rename changes a name";
  return [`"${originalName}" from ${files.join(", ") || "an earlier merge"} is kept as "${name}"${reason}; ${advice}`];
}

function describeTaking({ name, takesFrom }: Sweep): string[] {
  if (!takesFrom) return [];
  return [
    `warning: where "${name}" has no result of its own, even in a later run, it counts that of "${takesFrom}", whose ` +
      "results differ. To avoid that, finish it in a database without the other, and merge that one",
  ];
}

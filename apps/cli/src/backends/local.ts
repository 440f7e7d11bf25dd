import { tell } from "../terminal/tell.ts";
import type { Backend } from "./backend.ts";

/** Each part of the library loads when it is first used, so that `query` does not wait for the solvers. */
export const localBackend = (db: string | undefined): Backend => ({
  leftOff: () => "interrupted; every finished trial is kept, and the same command runs the rest",
  run: async (file, options) => (await import("@sweeplab/library/run")).runSweep(file, options),
  confirm: async (sweep, options) => (await import("@sweeplab/library/run")).confirmSweep(sweep, options),
  extend: async (sweep, options) => (await import("@sweeplab/library/run")).extendSweep(sweep, options),
  retry: async (sweep, options) => (await import("@sweeplab/library/run")).retrySweep(sweep, options),
  estimate: async (file, options) => (await import("@sweeplab/library/estimate")).estimateSweep(file, options),
  status: async (sweep) => (await import("@sweeplab/library/status")).sweepStatus(sweep, { db }),
  async *log(trial, options) {
    yield* (await import("@sweeplab/library/logs")).readLog(trial, { ...options, db });
  },
  query: async (sql, format, out) => (await import("@sweeplab/library/query")).writeQuery(sql, out, { db, format }),
  report: async (sweep, options) => (await import("@sweeplab/library/report")).reportSweep(sweep, { ...options, db }),
  exportRows: async (sweep, format, content, out) =>
    (await import("@sweeplab/library/export"))[format === "csv" ? "exportCsv" : "exportJson"](sweep, out, {
      db,
      content,
    }),
  exportDatabase: async (sweep, path) =>
    (await import("@sweeplab/library/export")).exportDatabase(sweep, path, { db, log: tell }),
  exportBundle: async (sweep, folder) => (await import("@sweeplab/library/bundle")).exportBundle(sweep, folder, { db }),
  listArtifacts: async (sweep) => (await import("@sweeplab/library/artifacts")).listArtifacts(sweep, { db }),
  saveArtifacts: async (sweep, folder) =>
    (await import("@sweeplab/library/artifacts")).saveArtifacts(sweep, folder, { db }),
  replay: async (trial) => (await import("@sweeplab/library/replay")).replayTrial(trial, { db }),
  remove: async (sweep) => (await import("@sweeplab/library/managing")).removeSweep(sweep, { db }),
  rename: async (sweep, name) => (await import("@sweeplab/library/managing")).renameSweep(sweep, name, { db }),
});

import {
  estimateSweep,
  exportCsv,
  exportDatabase,
  reportSweep,
  runSweep,
  sweepStatus,
  writeQuery,
} from "@sweeplab/library";
import type { Backend } from "./backend.ts";

export const localBackend = (db: string | undefined): Backend => ({
  leftOff: () => "interrupted; every finished trial is kept, and the same command runs the rest",
  run: runSweep,
  estimate: estimateSweep,
  status: (sweep) => sweepStatus(sweep, { db }),
  query: (sql, format, out) => writeQuery(sql, out, { db, format }),
  report: (sweep, options) => reportSweep(sweep, { ...options, db }),
  exportCsv: (sweep, content, out) => exportCsv(sweep, out, { db, content }),
  exportDatabase: (sweep, path) => exportDatabase(sweep, path, { db }),
});

import type { Writable } from "node:stream";
import type {
  Artifacts,
  Bundle,
  Estimate,
  ExportOptions,
  Findings,
  LogEvent,
  LogOptions,
  NewTotal,
  Removal,
  ReplayedSchedule,
  ReportOptions,
  RunOptions,
  RunSummary,
  SweepStatus,
} from "@sweeplab/library";
import type { RowFormat } from "@sweeplab/reporter";
import { localBackend } from "./local.ts";

/** Where a command's sweeps are: in a database here, or with a service. */
export interface Backend {
  /** What to tell someone whose run did not finish while they watched. */
  leftOff(state: RunSummary["state"]): string;
  run(file: string, options: RunOptions & { replace?: boolean }): Promise<RunSummary>;
  confirm(sweep: string, options: RunOptions): Promise<RunSummary>;
  extend(sweep: string, options: RunOptions & NewTotal): Promise<RunSummary>;
  retry(sweep: string, options: RunOptions): Promise<RunSummary>;
  estimate(file: string, options: RunOptions): Promise<Estimate>;
  status(sweep: string | undefined): Promise<SweepStatus[]>;
  log(trial: string, options: LogOptions): AsyncIterable<LogEvent>;
  query(sql: string, format: RowFormat, out: Writable): Promise<void>;
  report(sweep: string, options: ReportOptions): Promise<Findings>;
  exportRows(sweep: string, format: "csv" | "json", content: ExportOptions["content"], out: Writable): Promise<void>;
  exportDatabase(sweep: string, path: string): Promise<void>;
  exportBundle(sweep: string, folder: string): Promise<Bundle>;
  listArtifacts(sweep: string): Promise<Artifacts>;
  saveArtifacts(sweep: string, folder: string): Promise<Artifacts>;
  replay(trial: number): Promise<ReplayedSchedule>;
  remove(sweep: string): Promise<Removal>;
  rename(sweep: string, name: string): Promise<void>;
}

export interface BackendFlags {
  db?: string;
  server?: string;
}

export async function backendFor({ db, server }: BackendFlags): Promise<Backend> {
  return server === undefined ? localBackend(db) : (await import("./remote.ts")).remoteBackend(server);
}

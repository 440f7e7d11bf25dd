export type { SweepSource, SweepStatus } from "@sweeplab/coordinator";
export {
  diskFiles,
  InputError,
  type Progress,
  ServiceError,
  type SweepDefinition,
  type TrialLog,
} from "@sweeplab/core";
export {
  type CompareOptions,
  type Figure,
  type Findings,
  type Front,
  type FrontFindings,
  type FrontPoint,
  type LatexFiles,
  type ReportOptions,
  renderFigure,
} from "@sweeplab/reporter";
export { type ContractCase, solverContract } from "@sweeplab/solvers";
export { type AblateOptions, type Ablation, type AblationStep, ablateSweep } from "./ablation/ablate.ts";
export { type Artifact, type Artifacts, type KeptConfiguration, listArtifacts } from "./artifacts/listing.ts";
export { saveArtifacts } from "./artifacts/saving.ts";
export { type Bundle, exportBundle } from "./bundle/bundle.ts";
export { type Removal, removeSweep, renameSweep } from "./managing.ts";
export { type MergeOptions, type MergeSummary, mergeDatabases } from "./merging/merge.ts";
export { writePythonStarter } from "./python-starter.ts";
export { type ExportOptions, exportCsv, exportDatabase, exportJson } from "./reading/export.ts";
export type { LogEvent } from "./reading/follow.ts";
export { type LogOptions, readLog, trialLog } from "./reading/logs.ts";
export type { ReadOptions } from "./reading/open.ts";
export { renderLatex, renderReport, reportSweep } from "./reading/plain-findings.ts";
export { query, writeQuery } from "./reading/query.ts";
export { compareResults } from "./reading/report.ts";
export { sweepStatus } from "./reading/status.ts";
export { type Estimate, estimateSweep } from "./running/estimate.ts";
export {
  confirmSweep,
  extendSweep,
  type NewTotal,
  type RunOptions,
  type RunSummary,
  retrySweep,
  runSweep,
} from "./running/run.ts";
export type { Sweep } from "./running/source.ts";
export { runWorker, type WorkOptions } from "./running/work.ts";
export type { DescribedSchedule } from "./schedules/describe.ts";
export { type SolveOptions, solveInstance } from "./schedules/solve.ts";
export { type ReplayedSchedule, replayTrial } from "./schedules/stored.ts";
export * from "./solver-api.ts";
export { writeStarter } from "./starter.ts";
export { type Verification, type VerifyOptions, verifySweep } from "./verify/verify.ts";

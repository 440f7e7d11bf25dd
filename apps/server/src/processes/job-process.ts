// Does whatever may take long. SQLite cannot be interrupted, but this process can be killed.
import { listArtifacts, removeSweep, renameSweep, sweepStatus } from "@sweeplab/library";
import { columnsOf, definitionOf, describeTrial, logOfTrial, pageOfResults } from "../jobs/browse.ts";
import {
  writeCurve,
  writeExport,
  writeGantt,
  writePreview,
  writeQueryResult,
  writeReport,
  writeSchedule,
} from "../jobs/documents.ts";
import { firstLookOf, overviewOf } from "../jobs/overview.ts";
import { check, estimate, register, registerAfresh } from "../jobs/planning.ts";
import { answerCalls } from "./answer-calls.ts";

export interface WithCpuTime<Value> {
  value: Value;
  cpuSeconds: number;
}

function withCpuTime<Args extends unknown[], Value>(
  job: (...args: Args) => Promise<Value>,
): (...args: Args) => Promise<WithCpuTime<Value>> {
  return async (...args) => {
    const before = process.cpuUsage();
    const value = await job(...args);
    const { user, system } = process.cpuUsage(before);
    return { value, cpuSeconds: (user + system) / 1e6 };
  };
}

const jobs = {
  check,
  estimate,
  register,
  registerAfresh,
  count: withCpuTime(sweepStatus),
  overview: withCpuTime(overviewOf),
  columnsOf,
  firstLookOf,
  definitionOf,
  describeTrial,
  logOfTrial,
  listArtifacts,
  pageOfResults,
  removeSweep,
  renameSweep,
  writeCurve,
  writeExport,
  writeGantt,
  writePreview,
  writeQueryResult,
  writeReport,
  writeSchedule,
};
export type Jobs = typeof jobs;

answerCalls(jobs);

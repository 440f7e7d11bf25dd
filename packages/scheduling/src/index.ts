export * from "./bounds/index.ts";
export { readInstance } from "./formats/index.ts";
export type { FileEntry } from "./formats/reader.ts";
export { generateInstances } from "./generators/index.ts";
export * from "./harness.ts";
export * from "./instance.ts";
export * from "./online/simulator.ts";
export { buildInstance } from "./parts.ts";
export * from "./per-instance.ts";
export * from "./precedence.ts";
export * from "./problem.ts";
export { MAX_BYTE_MACHINES } from "./scoring/adder.ts";
export type { Cursor } from "./scoring/cursors/cursor.ts";
export { Sequence } from "./scoring/cursors/sequence.ts";
export type { Evaluator } from "./scoring/evaluator.ts";
export {
  dependsOnOrder,
  type Metric,
  metricDirections,
  metricsIn,
  metricsOf,
  refuseObjective,
} from "./scoring/metrics.ts";
export { ScheduleError } from "./scoring/schedule-check.ts";
export { checkSchedule, finishUnderLoad, timelineOf } from "./scoring/timeline.ts";
export { highest, lowest, sum } from "./scoring/totals.ts";
export * from "./solver.ts";
export * from "./testing/sample-instance.ts";

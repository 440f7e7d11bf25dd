// The public views have columns for the scheduling problem's features and metrics, which are NULL for other problems.
// Those find theirs in the JSON columns `features` and `metrics`. Nothing else in the store knows these names.
import { integer, real } from "drizzle-orm/sqlite-core";
import { inTime } from "./counting.ts";

export const featureColumns = {
  tasks: [integer(), "json_extract(i.features, '$.tasks')"],
  machines: [integer(), "json_extract(i.features, '$.machines')"],
} as const;

/** As the table `metric_slots` assigns them. */
export const metricColumns = {
  makespan: [real(), inTime("slot_0")],
  mean_completion: [real(), inTime("slot_1")],
  weighted_completion: [real(), inTime("slot_2")],
  mean_response: [real(), inTime("slot_3")],
  imbalance: [real(), inTime("slot_4")],
  load_ratio: [real(), inTime("slot_5")],
  count_deviation: [real(), inTime("slot_6")],
  utilisation: [real(), inTime("slot_7")],
  cost: [real(), inTime("slot_8")],
  energy: [real(), inTime("slot_9")],
} as const;

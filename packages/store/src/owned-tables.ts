// What goes along with a revision or an attempt, into an export or out of the database.

/** By their column `revision`. A table comes after those that it refers to. */
export const REVISION_TABLES = [
  "revision_entries",
  "revision_instances",
  "revision_sources",
  "requests",
  "searches",
  "search_turns",
  "entry_evidence",
  "best_solutions",
  "pinned_attempts",
  "kept_configurations",
  "checkpoints",
  "runs",
];

/** By their column `attempt`. */
export const ATTEMPT_TABLES = ["attempt_steps", "attempt_logs", "attempt_files", "sought_files"];

// docs/service.md states these.

const MEGABYTE = 1_000_000;

export const MAX_UPLOAD_BYTES = 100 * MEGABYTE;
export const MAX_SWEEP_BYTES = MEGABYTE;
export const MAX_UPLOADED_FILES = 10_000;

export const MAX_QUERY_BODY_BYTES = 100_000;
export const MAX_QUERY_RESULT_BYTES = 50 * MEGABYTE;
export const MAX_PAGE_ROWS = 1000;

/** The link of a heat-map cell lists its configurations, and a sampled search has thousands in one. */
export const MAX_HEADER_BYTES = 256_000;

export interface PoolLimits {
  /** What its jobs are called in messages. */
  job: string;
  processes: number;
  seconds: number;
  memoryBytes: number;
}

/** Each kind of work has processes of its own, so that none waits behind another. Node's fetch gives up after 300 s. */
export const POOLS = {
  queries: { job: "the query", processes: 3, seconds: 10, memoryBytes: 1000 * MEGABYTE },
  planning: { job: "planning the sweep", processes: 3, seconds: 120, memoryBytes: 2000 * MEGABYTE },
  browsing: { job: "reading the results", processes: 3, seconds: 60, memoryBytes: 1000 * MEGABYTE },
  overviews: { job: "analysing the results", processes: 2, seconds: 240, memoryBytes: 4000 * MEGABYTE },
  reports: { job: "the report, export, replay or removal", processes: 2, seconds: 240, memoryBytes: 4000 * MEGABYTE },
} satisfies Record<string, PoolLimits>;

export const uploadTooLarge = `the sweep and its files take more than the limit of ${MAX_UPLOAD_BYTES / MEGABYTE} MB; list a solver's large files under data:, gzip the instance files, or split the sweep`;

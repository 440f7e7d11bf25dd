/** Every key starts with "sweeplab:", so that an ACL user needs no more than ~sweeplab:* */
export const keys = {
  /** A sorted set of open queues, scored by when each was last renewed. */
  queues: "sweeplab:queues",
  /** A set of the queues that may still have keys, open or not. */
  uncleared: "sweeplab:uncleared",
  /** A set of worker names. */
  workers: "sweeplab:workers",
  presence: (worker: string): string => `sweeplab:worker:${worker}`,
  /** All of one queue's keys lie under this, BullMQ's included, which only BullMQ touches. */
  prefix: (queue: string): string => `sweeplab:queue:${queue}`,
  manifest: (queue: string): string => `${keys.prefix(queue)}:manifest`,
  /** A set of the numbers of GPUs for which any run on this queue has had batches. */
  gpus: (queue: string): string => `${keys.prefix(queue)}:gpus`,
  blob: (queue: string, hash: string): string => `${keys.prefix(queue)}:blob:${hash}`,
  /** Workers' calls to the coordinator: see calls.ts. */
  calls: (queue: string, part: string): string => `${keys.prefix(queue)}:calls:${part}`,
  /** A hash of the messages about running trials that wait for the coordinator, by worker. */
  live: (queue: string): string => `${keys.prefix(queue)}:live`,
  /** A sorted set that gets a member with each new job. Blocking on it wakes a client without taking the job. */
  wake: (queue: string, jobs: JobKind): string => `${keys.prefix(queue)}:wake:${jobs}`,
};

export type JobKind = "batches" | `batches-${number}` | "receipts";

/** Batches wait apart by how many GPUs they take, so that a worker can leave those for which it has none. */
export const batchKindOf = (gpus = 0): JobKind => (gpus === 0 ? "batches" : `batches-${gpus}`);

/** How long a manifest, a presence and a claim on a batch outlive their last renewal. */
export const LEASE_MS = 8000;

/** Content travels in pieces, so that heartbeats on the same connection get through between them. */
export const BLOB_PIECE_BYTES = 512 * 1024;

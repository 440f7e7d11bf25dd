import type { Batch, LiveMessage, Receipt } from "@sweeplab/core";
import type { Content } from "./content.ts";
import type { Manifest, Presence } from "./messages.ts";

/** The queue cannot be reached just now. The call may or may not have taken effect, and can be repeated. */
export class QueueUnavailable extends Error {}

/** Unavailable because it has no room, perhaps through what we put there ourselves. */
export class QueueFull extends QueueUnavailable {}

/** For `catch`: an unavailable queue gives undefined. */
export function unlessUnavailable(error: unknown): undefined {
  if (!(error instanceof QueueUnavailable)) throw error;
}

/** Stands for a receipt that did not pass validation. */
export interface Malformed {
  batch: string;
  complaint: string;
}

/** Who is connected, and where a run's batches are, by id. */
export interface Survey {
  workers: Presence[];
  waiting: Set<string>;
  /** Taken by a worker, which may since have died. */
  taken: Set<string>;
  /** With a receipt that has not been received. */
  delivered: Set<string>;
  /** What workers have posted since the last survey. */
  live: LiveMessage[];
}

/** Gives the answer to a worker's call. It does not throw. */
export type CallHandler = (message: Uint8Array) => Promise<Uint8Array>;

/** The coordinator's end of one run's queue. */
export interface RunQueue {
  /** Drops the batches that an earlier run left waiting, and gives those that workers still hold. */
  takeOver(): Promise<Batch[]>;
  /** Renews the manifest, which workers see only from the first survey on. */
  survey(): Promise<Survey>;
  /** Publishes the batches, and first any content that they need. */
  add(batches: readonly Batch[]): Promise<void>;
  /** Waits up to `waitMs` for receipts. They stay queued until `handle` has returned. */
  receive(handle: (receipts: (Receipt | Malformed)[]) => void, waitMs: number): Promise<void>;
  /** Answers workers' calls, several at once, until `signal` aborts. It retries while the queue is unavailable. */
  answer(handle: CallHandler, signal: AbortSignal): Promise<void>;
  remove(batch: string): Promise<void>;
  /** Frees the room that instances and solver files take. Batches that are added later publish theirs again. */
  shedContent(): Promise<void>;
  /** Withdraws the manifest and waiting batches, but keeps a place for receipts, for the sweep's next run. */
  suspend(): Promise<void>;
  /** Leaves nothing behind. */
  destroy(): Promise<void>;
}

export interface Listing {
  /** The runs that want workers. */
  manifests: Manifest[];
  /** The queues that still accept receipts, which includes those of coordinators that died. */
  open: Set<string>;
}

/** A worker's end of every run's queue. */
export interface WorkQueue {
  /** Renews the worker's presence and its claim on the batches that it holds. */
  beat(presence: Presence): Promise<Listing>;
  /** The oldest waiting batch whose trials take this many GPUs, by default none. No batch waits behind another kind. */
  take(queue: string, gpus?: number): Promise<Batch | undefined>;
  /** Returns when one of the queues may have work for one of these numbers of GPUs, and after `waitMs` at the latest. */
  waitForWork(queues: readonly string[], waitMs: number, gpus?: readonly number[]): Promise<void>;
  /** Throws, perhaps only after the last piece, if the content is lost or damaged. */
  blob(queue: string, hash: string): AsyncIterable<Uint8Array>;
  /**
   * Asks the run's coordinator, and is unavailable if that does not answer soon. A call `isBulky` when it or its answer
   * holds a chunk. Only a few workers at once may make those, and the queue is unavailable to the others.
   */
  call(queue: string, message: Uint8Array, isBulky: boolean): Promise<Uint8Array>;
  /** Leaves a message for the run's next survey. False, and nothing done, while this worker's last one still waits. */
  post(queue: string, message: LiveMessage): Promise<boolean>;
  /** Ends the claim on a batch with its receipt. False, and nothing done, when the queue is not open. */
  deliver(queue: string, receipt: Receipt): Promise<boolean>;
  /** Ends the claim on a batch without a receipt. */
  abandon(batch: string): void;
  leave(name: string): Promise<void>;
}

/** Carries batches to workers and receipts back. It may lose or repeat either: the database is the truth. */
export interface Broker {
  openRun(manifest: Manifest, readBlob: (hash: string) => Content): RunQueue;
  openWork(): WorkQueue;
  /** Who is connected, whether or not any run is open. */
  workers(): Promise<Presence[]>;
  /** Never hangs. */
  close(): Promise<void>;
}

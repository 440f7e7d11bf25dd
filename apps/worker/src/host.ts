import { randomBytes } from "node:crypto";
import { cpus, hostname } from "node:os";
import { mathFingerprint, VERSION, type WorkerInfo } from "@sweeplab/core";
import { allottedBytes } from "@sweeplab/processes";

const GIGABYTE = 1e9;

/** Bytes; read once, since it is wanted for every batch. */
let usable: number | undefined;

export function describeThisWorker(): WorkerInfo {
  return {
    // Containers repeat host names and process ids.
    name: `${hostname()}-${process.pid}-${randomBytes(2).toString("hex")}`,
    host: hostname(),
    cpu: cpus()[0]?.model.trim() ?? process.arch,
    version: VERSION,
    fingerprint: mathFingerprint(),
  };
}

/** An even share of most of the allotted memory, but enough for the largest instances even with many slots. */
export function memoryShare(slots: number, allSlots: number): number {
  usable ??= 0.8 * allottedBytes();
  return Math.floor(Math.min(usable, Math.max(2 * GIGABYTE, (usable * slots) / allSlots)));
}

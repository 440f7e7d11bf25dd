// Fingerprints data that only workers have.

import { setTimeout } from "node:timers/promises";
import type { Draft } from "@sweeplab/coordinator";
import { InputError } from "@sweeplab/core";
import type { Broker } from "@sweeplab/queue";
import type { Store } from "@sweeplab/store";
import type { Listing, Reading } from "../files/fingerprints.ts";
import type { DataPage, DataPageRequest } from "../in-solver-process.ts";
import { RemoteProber, WORKER_WAIT_MS } from "../review/probers.ts";
import { askWorker } from "../surroundings/surveying.ts";
import { type DataRequest, describeAbsence, type ListElsewhere } from "./data.ts";

const POLL_MS = 250;

interface Asking extends Reading {
  /** Whether to wait for as long as there is no worker at all. */
  mayWait: boolean;
  /** Given when the run starts its own workers. */
  startWorkers?: (() => void) | undefined;
}

export function listingByWorkers(broker: Broker, store: Store, { name, plan }: Draft, asking: Asking): ListElsewhere {
  return async (request) => {
    asking.log?.(`${describeAbsence(request)}; waiting for a worker that has it`);
    asking.startWorkers?.();
    // A queue of its own, since the sweep may be running and sending probes.
    const prober = new RemoteProber(broker, store, { sweep: `the data of ${name}`, plan }, () => new Uint8Array());
    const ending = new AbortController();
    const signal = AbortSignal.any([ending.signal, ...(asking.signal ? [asking.signal] : [])]);
    const watching = endWhenNoneHasIt(prober, request, asking.mayWait, ending);
    try {
      const files: Listing = Object.create(null);
      for (let from = 0; ; ) {
        const answer = await askWorker(prober, { ...request, from } satisfies DataPageRequest, signal);
        signal.throwIfAborted();
        if (answer === undefined)
          throw new InputError(`a worker could not read the data ${request.data}; see its output`);
        const { page, next }: DataPage = JSON.parse(answer);
        for (const [file, hash] of page) files[file] = hash;
        if (next === undefined) return files;
        from = next;
      }
    } finally {
      ending.abort();
      await watching;
      await prober.close();
    }
  };
}

async function endWhenNoneHasIt(
  prober: RemoteProber,
  request: DataRequest,
  mayWait: boolean,
  ending: AbortController,
): Promise<void> {
  for (let servedAt = performance.now(); !ending.signal.aborted; await setTimeout(POLL_MS)) {
    const { isServed, refusals } = prober.fleet;
    if (isServed || (mayWait && refusals.length === 0)) servedAt = performance.now();
    if (performance.now() - servedAt < WORKER_WAIT_MS) continue;
    const workers = refusals.length > 0 ? `no worker can read it (${refusals.join("; ")})` : "no worker is there";
    ending.abort(
      new InputError(`${describeAbsence(request)}, and ${workers}; check the path, or start a worker that has it`),
    );
  }
}

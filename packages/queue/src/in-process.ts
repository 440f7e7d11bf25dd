import { EventEmitter, once } from "node:events";
import { setImmediate } from "node:timers/promises";
import type { Batch, LiveMessage, Receipt } from "@sweeplab/core";
import { type Broker, type CallHandler, QueueUnavailable, type RunQueue, type WorkQueue } from "./broker.ts";
import { type Content, LOST_CONTENT } from "./content.ts";
import type { Manifest, Presence } from "./messages.ts";

interface QueueState {
  manifest: Manifest | undefined;
  readBlob: (hash: string) => Content;
  waiting: Batch[];
  taken: Map<string, Batch>;
  receipts: Receipt[];
  live: LiveMessage[];
}

/** A broker for a coordinator and workers that share one process. */
export class InProcessBroker implements Broker {
  private readonly queues = new Map<string, QueueState>();
  private readonly handlers = new Map<string, CallHandler>();
  private readonly presences = new Map<string, Presence>();
  private readonly events = new EventEmitter().setMaxListeners(0);

  openRun(manifest: Manifest, readBlob: (hash: string) => Content): RunQueue {
    const earlier = this.queues.get(manifest.queue);
    const state: QueueState = {
      waiting: [],
      taken: new Map(),
      receipts: [],
      live: [],
      ...earlier,
      manifest: undefined,
      readBlob,
    };
    this.queues.set(manifest.queue, state);
    const dropWaiting = (): void => {
      state.waiting = [];
    };
    return {
      takeOver: async () => {
        dropWaiting();
        return [...state.taken.values()];
      },
      survey: async () => {
        state.manifest = manifest;
        return {
          workers: [...this.presences.values()],
          waiting: new Set(state.waiting.map(({ id }) => id)),
          taken: new Set(state.taken.keys()),
          delivered: new Set(state.receipts.map(({ batch }) => batch)),
          live: state.live.splice(0),
        };
      },
      add: async (batches) => {
        state.waiting.push(...batches);
        this.events.emit("work");
      },
      receive: async (handle, waitMs) => {
        // Always lets the event loop turn, or a busy coordinator would starve the workers beside it.
        await (state.receipts.length > 0 || waitMs <= 0 ? setImmediate() : this.waitFor(manifest.queue, waitMs));
        if (state.receipts.length === 0) return;
        handle(state.receipts);
        state.receipts = [];
      },
      answer: async (handle, signal) => {
        this.handlers.set(manifest.queue, handle);
        if (!signal.aborted) await once(signal, "abort");
        this.handlers.delete(manifest.queue);
      },
      remove: async (batch) => {
        state.waiting = state.waiting.filter(({ id }) => id !== batch);
        state.taken.delete(batch);
      },
      shedContent: async () => {},
      suspend: async () => {
        dropWaiting();
        state.manifest = undefined;
      },
      destroy: async () => {
        this.queues.delete(manifest.queue);
      },
    };
  }

  openWork(): WorkQueue {
    return {
      beat: async (presence) => {
        this.presences.set(presence.name, presence);
        const manifests = [...this.queues.values()].flatMap(({ manifest }) => manifest ?? []);
        return { manifests, open: new Set(this.queues.keys()) };
      },
      take: async (queue, gpus = 0) => {
        const state = this.queues.get(queue);
        const index = state?.waiting.findIndex((one) => (one.gpus ?? 0) === gpus) ?? -1;
        const batch = index < 0 ? undefined : state?.waiting.splice(index, 1)[0];
        if (batch) state?.taken.set(batch.id, batch);
        return batch;
      },
      waitForWork: async (queues, waitMs, gpus = [0]) => {
        const isWanted = (batch: Batch): boolean => gpus.includes(batch.gpus ?? 0);
        if (!queues.some((queue) => this.queues.get(queue)?.waiting.some(isWanted))) await this.waitFor("work", waitMs);
      },
      blob: (queue, hash) => this.blob(queue, hash),
      call: async (queue, message) => {
        const handle = this.handlers.get(queue);
        if (!handle) throw new QueueUnavailable("the run's coordinator does not answer");
        return handle(message);
      },
      post: async (queue, message) => {
        const live = this.queues.get(queue)?.live;
        if (!live || live.some(({ worker }) => worker === message.worker)) return false;
        live.push(message);
        return true;
      },
      deliver: async (queue, receipt) => {
        const state = this.queues.get(queue);
        state?.taken.delete(receipt.batch);
        state?.receipts.push(receipt);
        this.events.emit(queue);
        return state !== undefined;
      },
      abandon: () => {},
      leave: async (name) => {
        this.presences.delete(name);
      },
    };
  }

  async workers(): Promise<Presence[]> {
    return [...this.presences.values()];
  }

  async close(): Promise<void> {
    this.events.emit("work");
  }

  private async *blob(queue: string, hash: string): AsyncIterable<Uint8Array> {
    const state = this.queues.get(queue);
    if (!state) throw new Error(LOST_CONTENT);
    yield* state.readBlob(hash);
  }

  private async waitFor(event: string, waitMs: number): Promise<void> {
    const timer = setTimeout(() => this.events.emit(event), waitMs);
    await once(this.events, event);
    clearTimeout(timer);
  }
}

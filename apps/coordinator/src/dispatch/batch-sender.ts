import { type Batch, budgetOn, type Cell, inSpaceOrder } from "@sweeplab/core";
import { QueueFull } from "@sweeplab/queue";
import type { DispatchContext } from "./context.ts";
import type { LaneBatcher } from "./lane-batcher.ts";
import type { PendingTrial } from "./pending-trials.ts";

/** Planning shares its thread with storing, so it works in slices. */
const PLANNING_SLICE_MS = 20;

/** Fills the send window with batches, taking from the lanes in turn. */
export class BatchSender {
  private batches = 0;
  private turn = 0;

  constructor(private readonly context: DispatchContext) {}

  /** Batches that wait for GPUs have a window of their own, so that they never fill that of the others. */
  hasRoomFor({ entry, durations, underWay }: LaneBatcher): boolean {
    const { sent, window, fleet } = this.context;
    const slots = fleet.slotsFor(entry);
    // Until a trial has been timed each is a batch of its own, so no more go out than it takes to fill the slots.
    if (durations.typical === undefined && underWay >= slots + 2) return false;
    return sent.countWith(entry.gpus ?? 0) < window.batchesFor(slots);
  }

  /** True if it stopped because no lane had anything more to send. */
  async fill(lanes: LaneBatcher[]): Promise<boolean> {
    const { fleet, window } = this.context;
    const deadline = performance.now() + PLANNING_SLICE_MS;
    const batches: Batch[] = [];
    const openByGpus = new Map<number | undefined, number>();
    for (const { entry, isOpen } of lanes)
      openByGpus.set(entry.gpus, (openByGpus.get(entry.gpus) ?? 0) + Number(isOpen));
    let declined = 0;
    let isHeldBack = false;
    while (declined < lanes.length) {
      const lane = lanes[this.turn++ % lanes.length]!;
      if (!this.hasRoomFor(lane)) {
        isHeldBack = true;
        declined++;
        continue;
      }
      const slots = Math.max(1, fleet.slotsFor(lane.entry)) / Math.max(1, openByGpus.get(lane.entry.gpus)!);
      const trials = lane.nextBatch(slots, deadline, window.trialsPerBatch);
      declined = trials.length === 0 ? declined + 1 : 0;
      if (trials.length > 0) batches.push(this.batchOf(lane, trials));
    }
    if (batches.length > 0) await this.send(batches);
    return !isHeldBack;
  }

  private async send(batches: Batch[]): Promise<void> {
    try {
      await this.context.queue.add(batches);
    } catch (error) {
      // After any other error they may have been queued. If not, the surveys find them lost.
      if (error instanceof QueueFull) for (const { id } of batches) this.context.sent.remove(id);
      throw error;
    }
  }

  private batchOf(lane: LaneBatcher, trials: PendingTrial[]): Batch {
    const { plan, run, sent, keeper } = this.context;
    const { problem, objective, timeout } = plan;
    const { name, solver, gpus, cores } = lane.entry;
    const cells = cellsOf(lane, trials);
    const id = `batch-${run.slice(0, 12)}-${++this.batches}`;
    sent.add({
      id,
      solver: name,
      trials,
      gpus,
      expectedSeconds: Math.max(...cells.map((cell) => cell.expectedSeconds)),
    });
    const files = keeper.batchSettingsFor(lane.source, cells);
    return {
      id,
      run,
      problem,
      budget: lane.source.lane.budget,
      objective,
      timeout,
      solver,
      cores,
      gpus,
      cells,
      ...files,
    };
  }
}

function cellsOf(lane: LaneBatcher, trials: PendingTrial[]): Cell[] {
  const cells: Cell[] = [];
  for (const { trial } of trials) {
    const configuration = trial.configuration.hash;
    const last = cells.at(-1);
    const limit = trial.limited?.limit;
    if (last?.configuration === configuration && last.instance === trial.instance.hash && last.limit === limit)
      last.seeds.push(trial.seed);
    else {
      const expectedSeconds =
        lane.durations.predict(trial) ?? budgetOn(lane.source.lane.budget, trial.instance.features).seconds ?? 0;
      const params = inSpaceOrder(lane.entry.space, trial.configuration.params);
      cells.push({ configuration, params, instance: trial.instance.hash, seeds: [trial.seed], expectedSeconds, limit });
    }
  }
  return cells;
}

import { setTimeout } from "node:timers/promises";
import { QueueFull, QueueUnavailable, unlessUnavailable } from "@sweeplab/queue";
import { BatchSender } from "./batch-sender.ts";
import type { DispatchContext } from "./context.ts";
import type { LaneBatcher } from "./lane-batcher.ts";
import { ReceiptHandler } from "./receipt-handler.ts";
import { takeOver } from "./take-over.ts";

const TICK_MS = 250;

/** The loop of a run: it sends batches, receives receipts, surveys the workers, and waits out a queue that is away. */
export class Dispatcher {
  readonly receipts: ReceiptHandler;
  /** Why the queue cannot be used just now. */
  trouble: string | undefined;
  private readonly sender: BatchSender;
  private hasTakenOver = false;

  constructor(private readonly context: DispatchContext) {
    this.receipts = new ReceiptHandler(context);
    this.sender = new BatchSender(context);
  }

  /** Resolves when the lanes have nothing more to send or to wait for, or soon after `signal` aborts. */
  async drive(lanes: LaneBatcher[], signal: AbortSignal, onTick: () => void): Promise<void> {
    let nextTick = 0;
    let isOver = false;
    while (!isOver && !signal.aborted) {
      const isTick = performance.now() >= nextTick;
      if (isTick) nextTick = performance.now() + TICK_MS;
      try {
        if (!this.hasTakenOver) await takeOver(this.context, this.receipts);
        this.hasTakenOver = true;
        if (isTick) await this.survey();
        isOver = await this.cycle(lanes, nextTick);
        this.trouble = undefined;
      } catch (error) {
        if (!(error instanceof QueueUnavailable)) throw error;
        this.trouble = error.message;
        this.context.sent.forgetAbsences();
        if (error instanceof QueueFull) await this.makeRoom().catch(unlessUnavailable);
        await setTimeout(TICK_MS);
      }
      if (!isTick) continue;
      onTick();
      if (this.context.sent.isAwaited) this.context.onWork?.();
    }
  }

  /** True when there is nothing left to send or to wait for. */
  private async cycle(lanes: LaneBatcher[], nextTick: number): Promise<boolean> {
    const hasNothingToSend = await this.sender.fill(lanes);
    const canSend = lanes.some((lane) => lane.hasBacklog && this.sender.hasRoomFor(lane));
    if (hasNothingToSend && !canSend && !this.context.sent.isAwaited) return true;
    await this.receipts.receive(canSend ? 0 : nextTick - performance.now());
    return false;
  }

  private async survey(): Promise<void> {
    const { queue, fleet, live, pending, sent } = this.context;
    const survey = await queue.survey();
    fleet.update(survey.workers);
    pending.follow();
    live.update(survey.live, sent);
    for (const lost of sent.removeLost(survey)) await queue.remove(lost);
  }

  /** A full Redis refuses every write, and may well be full of our own receipts and instances. */
  private async makeRoom(): Promise<void> {
    await this.receipts.drain();
    this.context.window.shrink();
    await this.context.queue.shedContent();
  }
}

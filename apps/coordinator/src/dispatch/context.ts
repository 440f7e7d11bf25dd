import type { RunQueue } from "@sweeplab/queue";
import type { FileKeeper } from "../files/file-keeper.ts";
import type { Fleet } from "../monitor/fleet.ts";
import type { LiveTrials } from "../monitor/live-trials.ts";
import type { SourceContext } from "../sources/source.ts";
import type { PendingTrials } from "./pending-trials.ts";
import type { SendWindow } from "./send-window.ts";
import type { SentBatches } from "./sent-batches.ts";

/** What the parts that send and receive one run's batches share. */
export interface DispatchContext extends SourceContext {
  /** The run's token. */
  run: string;
  queue: RunQueue;
  fleet: Fleet;
  live: LiveTrials;
  pending: PendingTrials;
  sent: SentBatches;
  window: SendWindow;
  keeper: FileKeeper;
  onWork?: (() => void) | undefined;
}

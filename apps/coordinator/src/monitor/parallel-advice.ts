import { isScenario, type Plan } from "@sweeplab/core";
import type { LaneBatcher } from "../dispatch/lane-batcher.ts";

/** There are four samples a second. Workers take a moment to join, and a first slow trial says little. */
const SAMPLES_TO_JUDGE = 8;

/** Below this share of busy slots, waiting for results in order costs more than repeatability is likely worth. */
const LEAST_BUSY = 0.75;

/** `parallel` is too high when it asks for this many times the slots, and is this share of the search or more. */
const TOO_PARALLEL = { perSlot: 2, ofTrials: 0.02 };

/** Notices when a numeric `parallel` does not suit the workers that there are. */
export class ParallelAdvice {
  /** Kept once given, so that it is said once, and `status` can repeat it. */
  text: string | undefined;
  private samples = 0;
  private slotSum = 0;
  private busySum = 0;
  /** The most slots seen, and how many the lanes' `parallel` asks for. */
  private slots = 0;
  private wanted = 0;

  constructor(private readonly plan: Plan) {}

  /** Call at every tick of the search stage. */
  sample(lanes: readonly LaneBatcher[], slots: number): void {
    const { search } = this.plan;
    // An irace scenario cannot set this: its own `parallel` is a number of cores.
    if (isScenario(this.plan)) return;
    if (search.strategy === "grid" || search.strategy === "random" || search.parallel === "auto") return;
    // Once every trial is out, idle slots are not caused by `parallel`.
    const open = lanes.filter(({ isOpen }) => isOpen);
    if (open.length === 0 || slots === 0) return;
    const { parallel } = search;
    this.slots = Math.max(this.slots, slots);
    this.wanted = Math.max(
      this.wanted,
      open.reduce((sum, { entry }) => sum + parallel * entry.cores, 0),
    );
    this.slotSum += slots;
    this.busySum += Math.min(
      slots,
      lanes.reduce((sum, { underWay, entry }) => sum + underWay * entry.cores, 0),
    );
    if (++this.samples >= SAMPLES_TO_JUDGE) this.judge();
  }

  /** Also called when the search ends, since a short one may end before it has been judged. */
  judge(): void {
    const { slots, wanted } = this;
    const { search } = this.plan;
    if (this.text || this.samples === 0 || search.strategy === "grid") return;
    const setting = `parallel: ${search.parallel}`;
    const remedy = "search.parallel: auto, which gives up the same choices on every fleet";
    const busy = this.busySum / this.slotSum;
    if (wanted < slots) {
      this.text = `${setting} is enough for ${wanted} of ${slots} slots; raise it to keep the rest busy, or set ${remedy}`;
    } else if (busy < LEAST_BUSY && this.samples >= SAMPLES_TO_JUDGE) {
      const share = `about ${Math.round(100 * busy)}% of ${slots} slots busy`;
      this.text = `${setting} keeps only ${share}, since the search waits for slow trials; set ${remedy}`;
    } else if (
      wanted >= TOO_PARALLEL.perSlot * slots &&
      Number(search.parallel) >= TOO_PARALLEL.ofTrials * search.trials
    ) {
      const cause = `is more than ${slots === 1 ? "1 slot needs" : `${slots} slots need`}`;
      this.text = `${setting} ${cause}, so the search learns from older results than it could; lower it, or set ${remedy}`;
    }
  }
}

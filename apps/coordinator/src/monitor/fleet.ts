import {
  describeGpus,
  type HeldTrial,
  type PlanEntry,
  type Progress,
  trialsOnDevices,
  type WorkerStatus,
} from "@sweeplab/core";
import type { Presence } from "@sweeplab/queue";
import { runningName } from "@sweeplab/store";
import { describeTrial, type SentBatches } from "../dispatch/sent-batches.ts";
import { idsOf } from "../sources/source.ts";
import { RateMeter } from "./rate.ts";

/** A worker that has gone stays in the list this long. */
const REMEMBER_MS = 10 * 60 * 1000;

/** Workers take a moment to notice a new run, which is no cause for complaint. There are four surveys a second. */
const SETTLING_SURVEYS = 8;

const OVERLONG_SECONDS = 30;
const OVERLONG_FACTOR = 10;
const MAX_OVERLONG_SHOWN = 10;

/** Quicker trials have ended before anyone could look. The limit keeps the progress of a large fleet small. */
const LISTED_AFTER_SECONDS = 0.2;
const MAX_LISTED_TRIALS = 1000;

interface Member {
  presence: Presence;
  lastSeen: number;
  connected: boolean;
  rate: RateMeter;
}

/** The workers as one run sees them. */
export class Fleet {
  /** Of the workers that serve this run. */
  slots = 0;
  private serving: Presence[] = [];
  private surveys = 0;
  private readonly members = new Map<string, Member>();

  constructor(
    private readonly queue: string,
    /** Whether the run starts its own workers, so that the user need not. */
    private readonly isBorrowing = false,
  ) {}

  update(workers: Presence[]): void {
    const now = Date.now();
    this.surveys++;
    for (const [name, member] of this.members) {
      member.connected = false;
      if (now - member.lastSeen > REMEMBER_MS) this.members.delete(name);
    }
    for (const presence of workers) {
      const known = this.members.get(presence.name);
      const lastSeen = known?.presence.beat === presence.beat ? known.lastSeen : now;
      this.members.set(presence.name, { presence, lastSeen, connected: true, rate: known?.rate ?? new RateMeter() });
    }
    this.serving = workers.filter(({ serves }) => serves.includes(this.queue));
    this.slots = this.serving.reduce((sum, { cores }) => sum + cores, 0);
  }

  /** The slots that an entry's trials can fill, given the GPUs that they take. */
  slotsFor({ cores, gpus }: Pick<PlanEntry, "cores" | "gpus">): number {
    if (!gpus) return this.slots;
    const slotsOn = (worker: Presence): number =>
      Math.min(worker.cores, cores * trialsOnDevices(worker.gpus?.ids.length ?? 0, gpus));
    return this.serving.reduce((sum, worker) => sum + slotsOn(worker), 0);
  }

  /** Whether some worker's time limit leaves it more than this. */
  outlasts(seconds: number): boolean {
    // Jobs with one time limit differ by the seconds that they took to start.
    return this.serving.some(({ secondsLeft = Infinity }) => secondsLeft > seconds + 60);
  }

  credit(worker: string, trials: number): void {
    this.members.get(worker)?.rate.add(trials);
  }

  /** With `sent`, it also says which trials each is running. */
  describe(sent?: SentBatches): WorkerStatus[] {
    let spare = MAX_LISTED_TRIALS;
    return [...this.members.values()].map(({ presence, rate, lastSeen, connected }) => {
      const { name, host, cores, version, label, gpus, refusals } = presence;
      const trials = sent && connected && spare > 0 ? heldTrialsOf(presence, sent, () => LISTED_AFTER_SECONDS) : [];
      spare -= trials.length;
      return {
        ...{ name, host, cores, version, label, lastSeen, connected },
        ...(gpus && gpus.ids.length > 0 && { gpus: gpus.ids }),
        ...(trials.length > 0 && { trials }),
        rate: rate.perSecond(),
        refusal: refusals[this.queue],
      };
    });
  }

  /** A line for each reason why workers refuse the run, and one if no worker serves it. */
  obstacles(): string[] {
    const refusals = new Map<string, string[]>();
    for (const { name, connected, refusal } of this.describe()) {
      if (connected && refusal) refusals.set(refusal, [...(refusals.get(refusal) ?? []), name]);
    }
    const lines = [...refusals].map(([reason, [first, ...others]]) => {
      return `${first}${others.length > 0 ? ` (and ${others.length} more)` : ""} does not serve this sweep: ${reason}`;
    });
    if (this.slots > 0 || this.surveys < SETTLING_SURVEYS || (this.isBorrowing && lines.length === 0)) return lines;
    const waiting =
      lines.length > 0 ? "a worker that can serve it" : "a worker; start one with: sweeplab worker --redis URL";
    return [`waiting for ${waiting}`, ...lines];
  }

  /** A line for each of the entries that can get no GPUs. */
  waitsForGpus(entries: readonly PlanEntry[]): string[] {
    if (this.surveys < SETTLING_SURVEYS || (this.isBorrowing && this.slots === 0)) return [];
    return [...new Set(entries.flatMap((entry) => this.describeWait(entry) ?? []))];
  }

  overlong(sent: SentBatches): Progress["overlong"] {
    const limitFor = (expected: number): number => Math.max(OVERLONG_SECONDS, OVERLONG_FACTOR * expected);
    const found = [...this.members.values()].flatMap(({ presence, connected }) =>
      (connected ? heldTrialsOf(presence, sent, limitFor) : []).map(({ description, seconds }) => ({
        trial: description,
        worker: presence.name,
        seconds,
      })),
    );
    return found.sort((a, b) => b.seconds - a.seconds).slice(0, MAX_OVERLONG_SHOWN);
  }

  private describeWait({ name, gpus }: PlanEntry): string | undefined {
    if (!gpus) return undefined;
    const able = this.serving.flatMap((worker) => (worker.gpus && worker.gpus.ids.length >= gpus ? worker.gpus : []));
    if (able.some(({ ids, lockedElsewhere }) => ids.length - lockedElsewhere.length >= gpus)) return undefined;
    return able.length === 0
      ? `${name} is waiting for a worker with ${describeGpus(gpus)}; start one with: sweeplab worker --redis URL --allow-code --gpus IDS`
      : `${name} is waiting for ${describeGpus(gpus)}, since another sweeplab process on the same host is using ${able[0]!.lockedElsewhere.join(", ")}`;
  }
}

/** The trials that a worker has been running for at least `minSeconds`, which is given their batch's expected time. */
function heldTrialsOf({ holds }: Presence, sent: SentBatches, minSeconds: (expected: number) => number): HeldTrial[] {
  return holds.flatMap(({ batch, trial: index = -1, seconds = 0, gpus }) => {
    const sentBatch = sent.get(batch);
    const trial = sentBatch?.trials[index]?.trial;
    if (!sentBatch || !trial || seconds < minSeconds(sentBatch.expectedSeconds)) return [];
    const name = runningName(idsOf(trial));
    return { trial: name, description: describeTrial(sentBatch.solver, trial), seconds, gpus };
  });
}

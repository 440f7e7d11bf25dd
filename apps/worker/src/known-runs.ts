import type { Batch } from "@sweeplab/core";
import { type Manifest, PROTOCOL, type Presence } from "@sweeplab/queue";
import type { HostGpus } from "./gpus/host-gpus.ts";
import { RunUsage } from "./run-usage.ts";

export interface Abilities {
  /** Every problem and built-in solver here, as "name@version". */
  versions: readonly string[];
  fingerprint: string;
  allowCode: boolean;
  gpus: HostGpus;
  /** Serve this queue alone. */
  onlyQueue?: string;
  /** Serve only the runs whose manifests have this token. */
  owner?: string | undefined;
}

export interface KnownRun {
  manifest: Manifest;
  usage: RunUsage;
  refusal: string | undefined;
  isWithdrawn?: boolean;
}

const CODE_REFUSAL = "the sweep runs its own code, and this worker was started without --allow-code";

/** A single fault may only be Redis restarting, so `status` shows a fault when it repeats. */
const FAULTS_TO_REPORT = 2;

/** The runs that a worker has heard of: which of them it serves, and in what order. */
export class KnownRuns {
  /** By run. */
  private runs = new Map<string, KnownRun>();

  constructor(
    private readonly abilities: Abilities,
    private readonly log: (line: string) => void,
  ) {}

  /** How many runs it knows of, served or not. */
  get size(): number {
    return this.runs.size;
  }

  get wantsGpus(): boolean {
    return [...this.runs.values()].some(({ manifest }) => manifest.gpus);
  }

  update(manifests: Manifest[]): void {
    const { onlyQueue, owner } = this.abilities;
    // A new run starts with the least time that any run has used. From zero, it would have the worker to itself for
    // long.
    const startingMs = this.leastServedFirst()[0]?.usage.usedMs ?? 0;
    const offered = manifests.filter(
      (one) => (onlyQueue ?? one.queue) === one.queue && (owner ?? one.owner) === one.owner,
    );
    this.runs = new Map(offered.map((one) => [one.run, this.runs.get(one.run) ?? this.describeNew(one, startingMs)]));
  }

  /** Stops serving the run that has this queue now. A later run on it is served again. */
  withdraw(queue: string): void {
    for (const run of this.runs.values()) if (run.manifest.queue === queue) run.isWithdrawn = true;
  }

  /**
   * The runs to take from, starting with the one that has had the least time here.
   * So a small sweep waits neither behind a huge one nor behind one with slow trials.
   */
  leastServedFirst(): KnownRun[] {
    return [...this.runs.values()]
      .filter(({ refusal, isWithdrawn, usage }) => !refusal && !isWithdrawn && !usage.isBackingOff)
      .sort((a, b) => a.usage.usedMs - b.usage.usedMs);
  }

  describe(): Pick<Presence, "serves" | "refusals"> {
    const description: Pick<Presence, "serves" | "refusals"> = { serves: [], refusals: {} };
    for (const { manifest, usage, refusal, isWithdrawn } of this.runs.values()) {
      const reason = refusal ?? (usage.faultsInARow >= FAULTS_TO_REPORT ? usage.lastFault : undefined);
      if (reason) description.refusals[manifest.queue] = reason;
      else if (!isWithdrawn) description.serves.push(manifest.queue);
    }
    return description;
  }

  /** A manifest could wrongly claim that its run has no code, so each batch is checked as well. */
  refuseBatch(batch: Batch): string | undefined {
    return batch.solver.code && !this.abilities.allowCode ? CODE_REFUSAL : undefined;
  }

  private describeNew(manifest: Manifest, usedMs: number): KnownRun {
    const refusal = this.refusalOf(manifest);
    const sweep = JSON.stringify(manifest.sweep);
    const shortage = !refusal && manifest.gpus && this.abilities.gpus.shortageFor(Math.max(...manifest.gpus));
    if (refusal) this.log(`not serving ${sweep}: ${refusal}`);
    else this.log(shortage ? `serving part of ${sweep}: an entry ${shortage}` : `serving ${sweep}`);
    return { manifest, refusal, usage: new RunUsage(usedMs) };
  }

  private refusalOf(manifest: Manifest): string | undefined {
    const { versions, fingerprint, allowCode } = this.abilities;
    const remedy = `install sweeplab ${manifest.version} there`;
    if (manifest.protocol !== PROTOCOL) return `it speaks protocol ${PROTOCOL}, not ${manifest.protocol}; ${remedy}`;
    const lacking = manifest.needs.filter((need) => !versions.includes(need));
    if (lacking.length > 0) return `it lacks ${lacking.join(", ")}; ${remedy}`;
    if (manifest.fingerprint !== fingerprint) {
      return "its floating-point results differ from the coordinator's; use the same Node version and kind of CPU";
    }
    if (manifest.userCode && !allowCode) return CODE_REFUSAL;
    const shortage = manifest.gpus && this.abilities.gpus.shortageFor(Math.min(...manifest.gpus));
    return shortage && `each trial ${shortage}`;
  }
}

import type { Batch } from "@sweeplab/core";
import { type Manifest, PROTOCOL, type Presence } from "@sweeplab/queue";
import { Account } from "./account.ts";

export interface Abilities {
  /** Every problem and built-in solver here, as "name@version". */
  versions: readonly string[];
  fingerprint: string;
  allowCode: boolean;
  /** Serve this queue alone. */
  onlyQueue?: string;
}

export interface Listed {
  manifest: Manifest;
  account: Account;
  refusal: string | undefined;
  isWithdrawn?: boolean;
}

const CODE_REFUSAL = "the sweep runs its own code, and this worker was started without --allow-code";

/** One fault may be Redis restarting; more are worth telling. */
const FAULTS_TO_TELL = 2;

/** Which runs a worker serves, and whose turn is next. */
export class Roster {
  /** By run. */
  private listed = new Map<string, Listed>();

  constructor(
    private readonly abilities: Abilities,
    private readonly log: (line: string) => void,
  ) {}

  /** How many runs it knows of, served or not. */
  get size(): number {
    return this.listed.size;
  }

  update(manifests: Manifest[]): void {
    const { onlyQueue } = this.abilities;
    // A newcomer is level with whoever is next, so that it neither waits for the others nor starves them.
    const level = this.inTurn()[0]?.account.usedMs ?? 0;
    const offered = manifests.filter(({ queue }) => onlyQueue === undefined || queue === onlyQueue);
    this.listed = new Map(offered.map((one) => [one.run, this.listed.get(one.run) ?? this.admit(one, level)]));
  }

  /** Stops serving the run that has this queue now. A later run on it is served again. */
  withdraw(queue: string): void {
    for (const run of this.listed.values()) if (run.manifest.queue === queue) run.isWithdrawn = true;
  }

  /**
   * The runs to take from, starting with the one that has had the least time here.
   * So a small sweep waits neither behind a huge one nor behind one with slow trials.
   */
  inTurn(): Listed[] {
    return [...this.listed.values()]
      .filter(({ refusal, isWithdrawn, account }) => !refusal && !isWithdrawn && !account.isResting)
      .sort((a, b) => a.account.usedMs - b.account.usedMs);
  }

  describe(): Pick<Presence, "serves" | "refusals"> {
    const stance: Pick<Presence, "serves" | "refusals"> = { serves: [], refusals: {} };
    for (const { manifest, account, refusal, isWithdrawn } of this.listed.values()) {
      const reason = refusal ?? (account.faults >= FAULTS_TO_TELL ? account.lastFault : undefined);
      if (reason) stance.refusals[manifest.queue] = reason;
      else if (!isWithdrawn) stance.serves.push(manifest.queue);
    }
    return stance;
  }

  /** A manifest only describes its batches, so each batch is checked as well. */
  refuseBatch(batch: Batch): string | undefined {
    return batch.solver.code && !this.abilities.allowCode ? CODE_REFUSAL : undefined;
  }

  private admit(manifest: Manifest, usedMs: number): Listed {
    const refusal = this.refusalOf(manifest);
    const sweep = JSON.stringify(manifest.sweep);
    this.log(refusal ? `not serving ${sweep}: ${refusal}` : `serving ${sweep}`);
    return { manifest, refusal, account: new Account(usedMs) };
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
    return manifest.userCode && !allowCode ? CODE_REFUSAL : undefined;
  }
}

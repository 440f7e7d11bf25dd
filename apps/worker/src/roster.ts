import type { Batch } from "@sweeplab/core";
import { type Manifest, PROTOCOL } from "@sweeplab/queue";

export interface Abilities {
  /** Every problem and built-in solver here, as "name@version". */
  versions: readonly string[];
  fingerprint: string;
  allowCode: boolean;
  /** Serve this queue alone. */
  onlyQueue?: string;
}

const CODE_REFUSAL = "the sweep runs its own code, and this worker was started without --allow-code";

/** Which runs a worker serves, and whose turn is next. */
export class Roster {
  served: Manifest[] = [];
  refusals: Record<string, string> = {};
  private turn = 0;
  private known = new Set<string>();
  private readonly withdrawn = new Set<string>();

  constructor(
    private readonly abilities: Abilities,
    private readonly log: (line: string) => void,
  ) {}

  update(manifests: Manifest[]): void {
    const { onlyQueue } = this.abilities;
    const offered = manifests.filter(
      ({ queue, run }) => (onlyQueue === undefined || queue === onlyQueue) && !this.withdrawn.has(run),
    );
    this.served = [];
    this.refusals = {};
    for (const manifest of offered) {
      const refusal = this.refusalOf(manifest);
      if (refusal) this.refusals[manifest.queue] = refusal;
      else this.served.push(manifest);
      const sweep = JSON.stringify(manifest.sweep);
      if (!this.known.has(manifest.run)) this.log(refusal ? `not serving ${sweep}: ${refusal}` : `serving ${sweep}`);
    }
    this.known = new Set(offered.map(({ run }) => run));
  }

  /** Stops serving the run that has this queue now. A later run on it is served again. */
  withdraw(queue: string): void {
    for (const manifest of this.served) if (manifest.queue === queue) this.withdrawn.add(manifest.run);
    this.served = this.served.filter((manifest) => manifest.queue !== queue);
  }

  /** Every served run once. Each comes first equally often, so a small sweep never waits behind a huge one. */
  inTurn(): Manifest[] {
    const first = this.turn++ % Math.max(1, this.served.length);
    return [...this.served.slice(first), ...this.served.slice(0, first)];
  }

  /** A manifest only describes its batches, so each batch is checked as well. */
  refuseBatch(batch: Batch): string | undefined {
    return batch.solver.code && !this.abilities.allowCode ? CODE_REFUSAL : undefined;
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

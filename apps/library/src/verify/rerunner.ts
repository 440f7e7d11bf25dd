import { randomBytes } from "node:crypto";
import { type Attempt, type Batch, type Cell, inSpaceOrder, type Plan } from "@sweeplab/core";
import type { StoredOutcome } from "@sweeplab/store";
import { type HostGpus, SolverProcess } from "@sweeplab/worker";
import { SOLVER_SCRIPT } from "../running/local-worker.ts";
import type { Materials } from "./materials.ts";

/** A user's solver that takes this much longer than it did is given up. The sweep's own timeout was for another host. */
const PATIENCE = { factor: 20, seconds: 60 };

/** One solver process, which runs stored trials again. Nothing is stored. */
export class Rerunner {
  private readonly process: SolverProcess;
  private readonly token = randomBytes(16).toString("hex");

  constructor(
    private readonly plan: Plan,
    private readonly materials: Materials,
    private readonly memoryBytes: number,
    private readonly signal: AbortSignal,
    gpus: HostGpus,
  ) {
    this.process = new SolverProcess(SOLVER_SCRIPT, gpus);
  }

  /** Takes trials of one entry and budget. After a `fault` of this host or an interruption, the last have no attempt. */
  async run(trials: readonly StoredOutcome[]): Promise<{ attempts: Attempt[]; fault?: string }> {
    const { materials, memoryBytes, signal } = this;
    let attempts: Attempt[] = [];
    // A solver process hands back the rest of a batch that takes long.
    while (attempts.length < trials.length && !signal.aborted) {
      const batch = this.batchOf(trials.slice(attempts.length));
      const ending = await this.process.run(batch, { blobs: materials.read, memoryBytes, signal });
      attempts = attempts.concat(ending.attempts);
      if (ending.fault) return { attempts, fault: ending.fault };
    }
    return { attempts };
  }

  close(): void {
    this.process.close();
  }

  private batchOf(trials: readonly StoredOutcome[]): Batch {
    const { entry, budget } = trials[0]!;
    const cells: Cell[] = [];
    for (const { configuration, instance, params, seed, status, steps, cap } of trials) {
      const limit = status === "pruned" ? { lastStep: steps ?? undefined, cutoff: cap ?? undefined } : undefined;
      const last = cells.at(-1);
      if (last?.configuration === configuration && last.instance === instance && last.limit === limit)
        last.seeds.push(seed);
      else
        cells.push({
          configuration,
          instance,
          params: inSpaceOrder(this.plan.entries[entry]!.space, this.materials.paramsOf(params)),
          seeds: [seed],
          expectedSeconds: 0,
          limit,
        });
    }
    const { problem, objective, entries } = this.plan;
    const solver = this.materials.solvers[entry]!;
    const longest = Math.max(...trials.map(({ seconds }) => seconds));
    const timeout = solver.code ? PATIENCE.factor * longest + PATIENCE.seconds : null;
    const { gpus, cores } = entries[entry]!;
    return {
      id: "verify",
      run: this.token,
      problem,
      objective,
      solver,
      budget: JSON.parse(budget),
      timeout,
      cores,
      gpus,
      cells,
    };
  }
}

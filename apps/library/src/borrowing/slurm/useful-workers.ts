import type { Plan, Progress } from "@sweeplab/core";

/** Tells which workers bring the run forward. */
export class UsefulWorkers {
  /** With checkpoints a trial may take several jobs, each of which is useful if it reaches a new step. */
  private readonly countsSteps: boolean;
  /** By trial. */
  private readonly furthestSteps = new Map<string, number>();

  constructor({ entries }: Plan) {
    this.countsSteps = entries.some(({ solver }) => solver.checkpoints);
  }

  labelsIn({ workers, running }: Progress): string[] {
    const advancing = new Set<string>();
    for (const { trial, step, worker } of this.countsSteps ? running : []) {
      if (step === null || step <= (this.furthestSteps.get(trial) ?? 0)) continue;
      this.furthestSteps.set(trial, step);
      advancing.add(worker);
    }
    return workers.flatMap(({ name, label, rate }) => (label && (rate > 0 || advancing.has(name)) ? label : []));
  }
}

import type { RunningTrial } from "@sweeplab/core";
import { commandOutput } from "./output.ts";
import type { StartedProgram } from "./run-program.ts";

/** How long a command that is told to stop has for cleaning up. */
const GRACE_MS = 10_000;

export interface PrintedStep {
  step: number;
  metrics: Record<string, unknown>;
  /** Whether the command now reads a line that says whether to stop. */
  waits: boolean;
}

/** The step that a printed object is, if it is one. The trial checks its number. */
export function stepIn(object: Record<string, unknown>): PrintedStep | undefined {
  if (!Object.hasOwn(object, "step")) return undefined;
  const { step, ...metrics } = object;
  const waits = metrics.wait === true;
  if (typeof metrics.wait === "boolean") delete metrics.wait;
  return { step: step as number, metrics, waits };
}

/** Passes the steps that a command prints to its trial, and stops the command when the trial says so. */
export class StepRelay {
  /** Whether the command was sent SIGTERM, after which it cannot be trusted with another trial. */
  wasSignalled = false;
  private readonly queue: PrintedStep[] = [];
  private draining: Promise<void> | undefined;
  private deadline: NodeJS.Timeout | undefined;
  private failure: { error: unknown } | undefined;
  private isOver = false;

  constructor(
    private readonly running: RunningTrial,
    private readonly program: StartedProgram,
  ) {
    program.child.on("exit", this.markOver);
  }

  /** What `read` throws fails the trial, as a malformed step does. */
  add(read: () => PrintedStep[]): void {
    this.attempt(() => {
      for (const step of read()) this.queue.push(step);
      if (this.draining || this.isOver) return;
      const mustHold = ({ step, waits }: PrintedStep): boolean => !waits && this.running.waitsAt(step);
      if (this.running.isStopped || !this.queue.some(mustHold)) return this.reportQueue();
      // It is suspended, so that its folder does not change while that is copied, and all that it printed is known.
      this.program.tree.stop();
      this.draining = commandOutput()
        .catchUp()
        .then(() => {
          this.draining = undefined;
          this.attempt(() => this.reportQueue());
          this.program.tree.resume();
        });
    });
  }

  /** Call it as soon as the command has answered. From then on, as after its exit, there is nothing left to stop. */
  readonly markOver = (): void => {
    this.isOver = true;
    clearTimeout(this.deadline);
    this.program.child.off("exit", this.markOver);
  };

  /** Reports the steps that are left. Throws if any was malformed. */
  async finish(): Promise<void> {
    this.markOver();
    await this.draining;
    this.attempt(() => this.reportQueue());
    if (this.failure) throw this.failure.error;
  }

  private reportQueue(): void {
    const steps = this.queue.splice(0);
    const latest = steps.at(-1);
    if (!latest) return;
    for (const { step, metrics, waits } of steps) {
      const goesOn = this.running.report(metrics, step, { hasMovedOn: step !== latest.step });
      if (waits) this.program.child.stdin?.write(`{"stop": ${!goesOn}}\n`);
    }
    if (!this.running.isStopped || this.isOver || this.wasSignalled) return;
    if (latest.waits) {
      this.deadline ??= setTimeout(() => this.program.tree.kill(), GRACE_MS);
    } else {
      this.wasSignalled = true;
      this.program.tree.terminate(GRACE_MS);
    }
  }

  private attempt(work: () => void): void {
    if (this.failure) return;
    try {
      work();
    } catch (error) {
      this.failure = { error };
      if (!this.isOver) this.program.tree.kill();
    }
  }
}

import { Worker as Thread } from "node:worker_threads";
import { type Attempt, type RunTime, ServiceError, setTrialClock, type TrialScore } from "@sweeplab/core";
import { OutputMeter, STANDARD_ERROR, STANDARD_OUTPUT, stackOf } from "@sweeplab/processes";
import { CutoffClocks } from "./cutoff.ts";
import { diskFaultBehind, reportedDiskFault } from "./disk-fault.ts";
import { describeFailure } from "./failure.ts";
import type { ProcessSettings, WatchdogData } from "./messages.ts";
import { OutputReader } from "./output-reader.ts";
import { RunningClock } from "./running-clock.ts";
import { SelfTermination, TOO_MUCH_OUTPUT } from "./self-termination.ts";
import { TimeLimit } from "./time-limit.ts";
import { TRIAL_NOTES } from "./trial-notes.ts";
import { logOf } from "./watched-trial.ts";

const OUTPUTS = [STANDARD_OUTPUT, STANDARD_ERROR];

const COMPLAINT_BYTES = 16_000;

/** Holds a solver process's trials to their limits. This is the main thread's part; watchdog.ts has the rest. */
export class Guard {
  readonly scratch: string;
  private readonly clock = new RunningClock();
  private readonly timeLimit = new TimeLimit(this.clock);
  private readonly termination: SelfTermination;
  private readonly cutoffs: CutoffClocks;
  private readonly userTrials = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
  /** Whether `checkOutput` found any output. If not, `withLog` need not read the files. */
  private hasPrinted = false;
  private watching: Promise<void> | undefined;

  constructor(private readonly settings: ProcessSettings) {
    this.scratch = settings.scratch;
    this.termination = new SelfTermination(settings);
    this.cutoffs = new CutoffClocks(this.clock, this.termination.tree);
  }

  start(): void {
    const { settings, userTrials, clock, timeLimit, termination } = this;
    setTrialClock(() => clock.now());
    const shared = {
      clock: clock.memory,
      timeLimit: timeLimit.memory,
      termination: termination.memory,
      cutoffs: this.cutoffs.memory,
    };
    const workerData: WatchdogData = { settings, userTrials, shared };
    const watchdog = new Thread(new URL("./watchdog.js", import.meta.url), { workerData });
    this.watching = new Promise<void>((resolve) => watchdog.once("message", resolve)).then(() => watchdog.unref());
    process.on("disconnect", () => termination.endAndCleanUp());
    process.on("uncaughtException", (thrown) => termination.end(stackOf(thrown)));
    process.on("beforeExit", () =>
      termination.end("the solver's promise can never settle: nothing is left to wait for"),
    );
  }

  /** Until the watchdog ticks the clock, a solver that waits for something would seem to be paused. */
  async waitForWatchdog(): Promise<void> {
    await this.watching;
  }

  /** Ends this process if `solve` takes longer than `seconds`. */
  async withTimeLimit<T>(seconds: number, solve: () => T | Promise<T>, limit: TimeLimit = this.timeLimit): Promise<T> {
    limit.set(seconds);
    try {
      return await solve();
    } finally {
      if (!limit.clear()) this.termination.waitForEnd();
    }
  }

  /** The same on the objective's clock. The score's value is the time that `solve` took on it. */
  async withCutoff(
    { clock, cutoff }: Required<Pick<RunTime, "clock" | "cutoff">>,
    isInProcess: boolean,
    solve: () => TrialScore | Promise<TrialScore>,
  ): Promise<TrialScore> {
    const limit = this.cutoffs.limitFor(clock, isInProcess);
    const before = limit.clock.now();
    const score = await this.withTimeLimit(cutoff, solve, limit);
    const value = Math.max(0, limit.clock.now() - before) / 1000;
    return { ...score, value, reported: { ...score.reported, [clock]: value } };
  }

  /** What is printed from now on belongs to the user's code that runs next. */
  clearOutput(): void {
    for (const file of OUTPUTS) file.truncate(0);
    Atomics.add(this.userTrials, 0, 1);
  }

  /** Runs a trial of a user's solver, and adds what it printed to its attempt. `index` is its place in the batch. */
  async withLog(index: number, run: () => Promise<Attempt>): Promise<Attempt> {
    this.clearOutput();
    const execution = TRIAL_NOTES.begin(index);
    this.hasPrinted = false;
    const attempt = await run();
    if (this.hasPrinted)
      attempt.log = logOf(execution, new OutputReader(STANDARD_OUTPUT), new OutputReader(STANDARD_ERROR));
    return attempt;
  }

  /** Call it after each trial of a user's solver. Throws if what it printed shows a fault of the host. */
  checkOutput(): void {
    // The watchdog ends a command before it ends this process. That death must not be reported as the command's own.
    if (this.termination.hasBegun) this.termination.waitForEnd();
    for (const file of OUTPUTS) {
      if (!file.isLongerThan(0)) continue;
      this.hasPrinted = true;
      // A trial that passes the limit fails even when it ends before the watchdog looks.
      if (new OutputMeter(file).overflow() !== undefined) this.termination.end(TOO_MUCH_OUTPUT);
      // A script may carry on after a failed write, and take its answer from a file that was cut short.
      const fault = reportedDiskFault(file.tail(COMPLAINT_BYTES));
      if (fault) throw new ServiceError(fault);
    }
  }

  /**
   * Ends the processes that a failed module left running, and this process too, since the module may depend on them.
   */
  checkDescendants(cause: string): void {
    if (this.termination.tree.descendants().length > 0) this.termination.end(cause);
  }

  /** The text to store for a trial that failed without ending this process. Throws if the host is to blame. */
  describeFailure(cause: string, call: string | undefined, isUsers: boolean): string {
    const failure = describeFailure(cause, { call, outputs: isUsers ? OUTPUTS : [], scratch: this.scratch });
    const fault = isUsers && diskFaultBehind(failure, OUTPUTS);
    if (fault) throw new ServiceError(fault);
    return failure;
  }
}

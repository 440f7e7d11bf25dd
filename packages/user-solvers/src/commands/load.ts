import {
  type LoadedSolver,
  metricsNeeded,
  NULL_CHOICE,
  type Params,
  Random,
  spellNumerals,
  type TrialSetting,
} from "@sweeplab/core";
import { type OutputFile, STANDARD_ERROR, STANDARD_OUTPUT } from "@sweeplab/processes";
import { handOver } from "../instance-files.ts";
import { type Loading, loadedSolver } from "../loading.ts";
import { type EnvironmentPrograms, locateInEnvironment } from "./environments.ts";
import { compilePattern, onlyMetricOf } from "./pattern.ts";
import { PersistentCommand, type Request } from "./persistent.ts";
import { describeCommand } from "./quoting.ts";
import { JsonReader, PatternReader, type Reader } from "./readers.ts";
import { runProgram, type StartedProgram } from "./run-program.ts";
import { StepRelay } from "./step-relay.ts";
import { compileTemplate, placeholdersIn, type RunningName } from "./template.ts";

export interface CommandStart {
  command: string[];
  persistent?: boolean;
  deterministic?: boolean;
  /** The parameters that are an option or else null. */
  optionalFlags?: string[];
  patterns?: string[];
  exitCodes?: number[];
  /** Which of {folder}, {cutoff} and {firstStep} it gets. A parameter of the same name takes precedence. */
  given?: RunningName[];
}

type Trial = TrialSetting<unknown>;

/** One way of asking a command for a trial's answer. */
interface Caller {
  call(trial: Trial): string;
  run(trial: Trial): Promise<unknown>;
  close?(): void;
}

/** SAT solvers exit with 10 for satisfiable, and 20 for unsatisfiable. */
const SOLVER_VERDICT = /exited with status [12]0$/;

const MISSING_FILE = /no such file|ENOENT|not found|No module named|cannot (find|open)|can't open/i;

/** Puts in this host's paths of virtual environments. Failures show the words without them, to read alike on all hosts. */
type Locate = (words: readonly string[]) => string[];

export function loadCommand(
  start: CommandStart,
  loading: Loading,
  { paths, sweepFolder }: EnvironmentPrograms,
): LoadedSolver {
  const locate: Locate = (words) =>
    words.map((word) => (paths.includes(word) ? locateInEnvironment(word, sweepFolder) : word));
  const { problem, workingFolder } = loading;
  const caller: Caller = start.persistent
    ? new LineCaller(start, loading, locate)
    : new ArgumentCaller(start, loading, locate);
  return loadedSolver({
    deterministic: start.deterministic ?? false,
    call: (trial) => caller.call(trial),
    async solve(trial: Trial) {
      const answer = await caller.run(trial).catch((error: Error) => {
        if (!workingFolder.isInPlace && MISSING_FILE.test(STANDARD_ERROR.tail(1000))) {
          error.message += "\nit runs in a folder that holds only the files in its command and under files:";
        }
        if (!start.exitCodes && SOLVER_VERDICT.test(error.message)) {
          error.message +=
            "\nif that means success, as it does for SAT solvers, add exitCodes: [0, 10, 20] to its entry";
        }
        throw error;
      });
      return problem.receive ? problem.receive(answer) : answer;
    },
    close() {
      caller.close?.();
      workingFolder.close();
    },
  });
}

/** Starts the command for each trial, which its arguments describe. */
class ArgumentCaller implements Caller {
  private readonly needs: ReadonlySet<string>;
  private readonly fill: (values: Params) => string[];

  constructor(
    private readonly start: CommandStart,
    private readonly loading: Loading,
    private readonly locate: Locate,
  ) {
    this.needs = new Set(start.command.flatMap(placeholdersIn));
    this.fill = compileTemplate(start.command, start.optionalFlags);
  }

  call(trial: Trial): string {
    return describeCommand(this.wordsFor(trial));
  }

  async run(trial: Trial): Promise<unknown> {
    const { evaluations, seconds } = trial.budget;
    if (this.needs.has("budget") && (evaluations ?? seconds) === undefined) {
      throw new Error("the command takes {budget}, but the sweep has none; add budget: { evaluations: 1000 }");
    }
    const { workingFolder } = this.loading;
    workingFolder.restore();
    // A restart must not be credited with the line that the run before it printed.
    STANDARD_OUTPUT.beginRun();
    const { running } = trial;
    const reader = this.readerFor(trial);
    let relay: StepRelay | undefined;
    const follow = (program: StartedProgram) => {
      relay = new StepRelay(running!, program);
      return (file: OutputFile, chunk: Buffer) => relay?.add(() => reader.read(file, chunk));
    };
    const hasPatterns = this.start.patterns !== undefined;
    try {
      await runProgram(this.locate(this.wordsFor(trial)), workingFolder.path, {
        exitCodes: this.start.exitCodes,
        takesInput: running?.steps !== undefined && !hasPatterns,
        follow: running?.steps || hasPatterns ? follow : undefined,
      });
    } finally {
      relay?.add(() => reader.end());
      await relay?.finish();
    }
    return reader.answer(running?.lastMetrics !== undefined || trial.objective.runtime?.clock !== undefined);
  }

  private readerFor({ objective, running }: Trial): Reader {
    const { patterns: written } = this.start;
    if (!written) return new JsonReader(this.loading.problem.receive ? undefined : onlyMetricOf(objective));
    const patterns = written.map((pattern) => compilePattern(pattern, onlyMetricOf(objective)));
    const steps = running?.steps === undefined ? undefined : { first: running.firstStep, last: running.steps };
    return new PatternReader({ patterns, written, wanted: metricsNeeded(objective), steps });
  }

  private wordsFor(trial: Trial): string[] {
    const { params, seed, budget, instance } = trial;
    const { problem, scratch } = this.loading;
    const values: Params = { ...params, seed, params: spellNumerals(JSON.stringify(params)) };
    values.budget = budget.evaluations ?? budget.seconds ?? "";
    if (this.needs.has("instance")) values.instance = handOver(problem, instance, scratch);
    return this.fill(Object.assign(values, runningValues(trial, this.start.given)));
  }
}

/** `running` is gone when a failed call is described. The defaults then let the user try that call by hand. */
function runningValues({ running, cutoff }: Trial, names: readonly RunningName[] = []): Params {
  const given = running ?? { folder: ".", firstStep: 1 };
  return Object.fromEntries(names.map((name) => [name, name === "cutoff" ? (cutoff ?? NULL_CHOICE) : given[name]]));
}

/** Starts the command once, and again after it has ended; a line of its input describes each trial. */
class LineCaller implements Caller {
  private readonly words: string[];
  private command: PersistentCommand | undefined;

  constructor(
    private readonly start: CommandStart,
    private readonly loading: Loading,
    private readonly locate: Locate,
  ) {
    this.words = compileTemplate(start.command)({});
  }

  call(trial: Trial): string {
    return `${describeCommand(["echo", spellNumerals(JSON.stringify(this.requestFor(trial)))])} | ${describeCommand(this.words)}`;
  }

  async run(trial: Trial): Promise<unknown> {
    if (!this.command || this.command.hasEnded) {
      this.loading.workingFolder.restore();
      this.command = new PersistentCommand(this.locate(this.words), this.loading.workingFolder.path);
    }
    const { error, ...answer } = await this.command.ask(this.requestFor(trial), trial.running);
    // A number under that key is a metric, such as an error rate.
    if (typeof error === "string") throw new Error(error);
    if (error !== undefined) return { ...answer, error };
    return trial.running?.lastMetrics && Object.keys(answer).length === 0 ? undefined : answer;
  }

  close(): void {
    this.command?.close();
  }

  private requestFor(trial: Trial): Request {
    const { params, instance, seed, budget, objective } = trial;
    const { problem, scratch } = this.loading;
    const given = handOver(problem, instance, scratch);
    // The id is stored with a failure, so it follows from the trial rather than from a counter.
    const id = Random.of(params, seed, budget, typeof instance === "object" ? "file" : given).below(1e9);
    const request = { id, params, instance: given, seed, budget, objective };
    // A folder takes longer to make than a quick trial does, so only an entry that has a use for one is given it.
    const names = trial.cutoff === undefined ? this.start.given : [...(this.start.given ?? []), "cutoff" as const];
    return names ? { ...request, ...runningValues(trial, names) } : request;
  }
}

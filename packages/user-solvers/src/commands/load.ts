import { type LoadedSolver, type Params, Random, spellNumerals, type TrialSetting } from "@sweeplab/core";
import { STANDARD_ERROR, STANDARD_OUTPUT } from "@sweeplab/processes";
import { handOver } from "../instance-files.ts";
import { type Loading, loadedSolver } from "../loading.ts";
import { readAnswer } from "./answer.ts";
import { type EnvironmentPrograms, locateInEnvironment } from "./environments.ts";
import { runProgram } from "./launcher.ts";
import { PersistentCommand } from "./persistent.ts";
import { describeCommand } from "./quoting.ts";
import { compileTemplate, placeholdersIn } from "./template.ts";

export interface CommandStart {
  command: string[];
  persistent?: boolean;
  deterministic?: boolean;
  /** The parameters that are an option or else null. */
  optionalFlags?: string[];
}

type Trial = TrialSetting<unknown>;

/** One way of asking a command for a trial's answer. */
interface Caller {
  call(trial: Trial): string;
  run(trial: Trial): Promise<unknown>;
  close?(): void;
}

const MISSING_FILE = /no such file|ENOENT|not found|No module named|cannot (find|open)|can't open/i;

/** The words to run for those that are shown. A failure's call has no host's paths, so that it reads alike everywhere. */
type Locate = (words: readonly string[]) => string[];

export function loadCommand(
  start: CommandStart,
  loading: Loading,
  { paths, sweepFolder }: EnvironmentPrograms,
): LoadedSolver {
  const locate: Locate = (words) =>
    words.map((word) => (paths.includes(word) ? locateInEnvironment(word, sweepFolder) : word));
  const { problem, workplace } = loading;
  const caller: Caller = start.persistent
    ? new LineCaller(start, loading, locate)
    : new ArgumentCaller(start, loading, locate);
  return loadedSolver({
    deterministic: start.deterministic ?? false,
    call: (trial) => caller.call(trial),
    async solve(trial: Trial) {
      const answer = await caller.run(trial).catch((error: Error) => {
        if (!workplace.isInPlace && MISSING_FILE.test(STANDARD_ERROR.tail(1000))) {
          error.message += "\nit runs in a folder that holds only the files in its command and under files:";
        }
        throw error;
      });
      return problem.receive ? problem.receive(answer) : answer;
    },
    close() {
      caller.close?.();
      workplace.close();
    },
  });
}

/** Starts the command for each trial, which its arguments describe. */
class ArgumentCaller implements Caller {
  private readonly needs: ReadonlySet<string>;
  private readonly fill: (values: Params) => string[];

  constructor(
    start: CommandStart,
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
    const { workplace } = this.loading;
    workplace.restore();
    // A restart must not be credited with the line that the run before it printed.
    STANDARD_OUTPUT.truncate(0);
    await runProgram(this.locate(this.wordsFor(trial)), workplace.folder);
    return readAnswer(STANDARD_OUTPUT.lastLine());
  }

  private wordsFor({ params, seed, budget, instance }: Trial): string[] {
    const { problem, scratch } = this.loading;
    const values: Params = { ...params, seed, params: spellNumerals(JSON.stringify(params)) };
    values.budget = budget.evaluations ?? budget.seconds ?? "";
    if (this.needs.has("instance")) values.instance = handOver(problem, instance, scratch);
    return this.fill(values);
  }
}

/** Starts the command once, and again after it has ended; a line of its input describes each trial. */
class LineCaller implements Caller {
  private readonly words: string[];
  private running: PersistentCommand | undefined;

  constructor(
    start: CommandStart,
    private readonly loading: Loading,
    private readonly locate: Locate,
  ) {
    this.words = compileTemplate(start.command)({});
  }

  call(trial: Trial): string {
    return `${describeCommand(["echo", spellNumerals(JSON.stringify(this.requestFor(trial)))])} | ${describeCommand(this.words)}`;
  }

  async run(trial: Trial): Promise<unknown> {
    if (!this.running || this.running.hasEnded) {
      this.loading.workplace.restore();
      this.running = new PersistentCommand(this.locate(this.words), this.loading.workplace.folder);
    }
    const { error, ...answer } = await this.running.ask(this.requestFor(trial));
    // A number under that key is a metric, such as an error rate.
    if (typeof error === "string") throw new Error(error);
    return error === undefined ? answer : { ...answer, error };
  }

  close(): void {
    this.running?.close();
  }

  private requestFor({ params, instance, seed, budget, objective }: Trial): { id: number } {
    const { problem, scratch } = this.loading;
    const given = handOver(problem, instance, scratch);
    // The id shows in failures, so it cannot be a count of this process's trials.
    const id = Random.of(params, seed, budget, typeof instance === "object" ? "file" : given).below(1e9);
    const request = { id, params, instance: given, seed, budget, objective };
    return request;
  }
}

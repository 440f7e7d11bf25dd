import { readFileSync } from "node:fs";
import { type LoadedSolver, quote, Random, ServiceError, type TrialSetting, textOf } from "@sweeplab/core";
import { STANDARD_OUTPUT } from "@sweeplab/processes";
import { join, split } from "shlex";
import { parseNumber } from "../commands/answer.ts";
import { describeCommand } from "../commands/quoting.ts";
import { runProgram } from "../commands/run-program.ts";
import { type Loading, loadedSolver } from "../loading.ts";
import type { IraceInstance } from "./instances.ts";
import type { IraceSpace } from "./parameters.ts";
import { hasWildcard } from "./shell.ts";
import { switchesOf } from "./switches.ts";

export const RUNNER_FILE = "runner.json";

/** R's largest integer. */
const MAX_ID = 2_147_483_647;

/** More than two numbers could take. */
const ANSWER_BYTES = 1000;

/** How to call a target runner. */
export interface Runner {
  folder: string;
  path: string;
  /** The runner itself, or its launcher. */
  program: string;
  cmdline: string;
  bound: number | undefined;
  /** With capping: a trial's own bound is rounded up to so many decimals. */
  boundDigits?: number;
  retries: number;
  /** A cost that reaches `bound` counts as this many times `bound`. */
  penalty?: number;
  /** The command line, a switch or an instance holds more than words and quotes. */
  needsShell?: boolean;
  switches: IraceSpace["switches"];
  instances: IraceInstance[];
}

export function loadRunner({ workingFolder }: Loading): LoadedSolver {
  const runner: Runner = JSON.parse(readFileSync(workingFolder.pathOf(RUNNER_FILE), "utf8"));
  const instances = new Map(runner.instances.map((instance) => [instance.name, instance]));
  const wordsOf = (trial: TrialSetting<unknown>): string[] => {
    const name = textOf(trial.instance as string);
    return commandOf(runner, instances.get(name) ?? { name, id: "0", words: [name] }, trial);
  };
  return loadedSolver({
    deterministic: false,
    call: (trial) => describeCommand(wordsOf(trial)),
    async solve(trial: TrialSetting<unknown>) {
      for (let retries = runner.retries; ; retries--) {
        try {
          const answer = await run(wordsOf(trial), workingFolder.path);
          return trial.objective.runtime ? asRunTime(answer, boundOf(runner, trial)!) : penalised(answer, runner);
        } catch (error) {
          if (retries <= 0 || error instanceof ServiceError) throw error;
        }
      }
    },
    close: () => workingFolder.close(),
  });
}

/** irace joins everything into one line, for a shell to read. */
export function commandOf(
  runner: Runner,
  instance: IraceInstance,
  trial: Pick<TrialSetting<unknown>, "params" | "seed" | "cutoff">,
): string[] {
  const { params, seed } = trial;
  const parts: Record<string, string | number> = {
    // Runners name their files by it, so it has to differ between configurations, and it cannot be a count.
    configurationID: 1 + Random.of(params).below(MAX_ID),
    instanceID: instance.id,
    // Instances share their seeds, so a repeat would only run the same trial again.
    seed: instance.isRepeat ? 1 + Random.of([instance.id, seed]).below(MAX_ID) : seed,
    instance: instance.line ?? join(instance.words),
    bound: boundOf(runner, trial) ?? "",
    targetRunner: join([runner.path]),
    targetRunnerArgs: switchesOf(runner.switches, params),
  };
  const line = runner.cmdline.replace(/\{(\w+)\}/g, (whole, name) =>
    Object.hasOwn(parts, name) ? String(parts[name]) : whole,
  );
  const needsShell = runner.needsShell || hasWildcard(line);
  return needsShell ? ["/bin/sh", "-c", `${join([runner.program])} ${line}`] : [runner.program, ...split(line)];
}

function boundOf(
  { bound, boundDigits = 0 }: Runner,
  { cutoff }: Pick<TrialSetting<unknown>, "cutoff">,
): number | undefined {
  if (cutoff === undefined || cutoff === bound) return bound;
  const unit = Number(`1e${boundDigits}`);
  const rounded = Math.ceil(cutoff * unit) / unit;
  return bound !== undefined && cutoff < bound ? Math.min(rounded, bound) : rounded;
}

interface Answer {
  cost: number;
  time?: number;
}

async function run(words: string[], folder: string): Promise<Answer> {
  STANDARD_OUTPUT.beginRun();
  await runProgram(words, folder, { joinsStreams: true });
  const output = STANDARD_OUTPUT.tail(ANSWER_BYTES + 1);
  const answer = Buffer.byteLength(output) > ANSWER_BYTES ? undefined : readAnswer(output);
  if (answer) return answer;
  const expected = "expected a cost, perhaps a time, and as in irace nothing else, on standard error either";
  throw new Error(`the target runner printed ${output.trim() === "" ? "nothing" : quote(output.trim())}; ${expected}`);
}

/** Undefined for any other output: a number that follows an error message is seldom the true cost. */
export function readAnswer(output: string): Answer | undefined {
  const words = output.trim().split(/\s+/);
  const numbers = words.map((word) => (/^0x[\da-f]+$/i.test(word) ? Number(word) : parseNumber(word)));
  const [cost, time] = numbers;
  if (cost === undefined || numbers.length > 2 || numbers.includes(undefined)) return undefined;
  return time === undefined || (time >= 0 && time < Infinity) ? { cost, time } : undefined;
}

function penalised(answer: Answer, { bound = Infinity, penalty }: Runner): Answer {
  return penalty && answer.cost >= bound && answer.cost < Infinity ? { ...answer, cost: penalty * bound } : answer;
}

/** As in irace, a run whose time reached its bound did not finish, whatever cost it gives. */
const asRunTime = ({ cost, time = cost }: Answer, bound: number): Answer => ({
  cost: time >= bound ? Math.max(cost, bound) : cost,
  time,
});

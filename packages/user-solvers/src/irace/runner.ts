import { readFileSync } from "node:fs";
import {
  type LoadedSolver,
  type ParameterValue,
  quote,
  Random,
  ServiceError,
  type TrialSetting,
  textOf,
} from "@sweeplab/core";
import { STANDARD_ERROR, STANDARD_OUTPUT } from "@sweeplab/processes";
import { join, split } from "shlex";
import { parseNumber } from "../commands/answer.ts";
import { runProgram } from "../commands/launcher.ts";
import { describeCommand } from "../commands/quoting.ts";
import { type Loading, loadedSolver } from "../loading.ts";
import type { IraceInstance } from "./instances.ts";
import type { IraceSpace } from "./parameters.ts";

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
  retries: number;
  switches: IraceSpace["switches"];
  instances: IraceInstance[];
}

export function loadRunner({ workplace }: Loading): LoadedSolver {
  const runner: Runner = JSON.parse(readFileSync(workplace.pathOf(RUNNER_FILE), "utf8"));
  const instances = new Map(runner.instances.map((instance) => [instance.name, instance]));
  const wordsOf = (trial: TrialSetting<unknown>): string[] => {
    const name = textOf(trial.instance as string);
    return callOf(runner, instances.get(name) ?? { name, id: "0", words: [name] }, trial);
  };
  return loadedSolver({
    deterministic: false,
    call: (trial) => describeCommand(wordsOf(trial)),
    async solve(trial: TrialSetting<unknown>) {
      for (let retries = runner.retries; ; retries--) {
        try {
          return await run(wordsOf(trial), workplace.folder);
        } catch (error) {
          if (retries <= 0 || error instanceof ServiceError) throw error;
        }
      }
    },
    close: () => workplace.close(),
  });
}

/** irace joins everything into one line, which a shell splits at spaces and quotes. The splitting is all that we do. */
export function callOf(
  runner: Runner,
  instance: IraceInstance,
  { params, seed }: Pick<TrialSetting<unknown>, "params" | "seed">,
): string[] {
  const active = runner.switches.filter(([name]) => Object.hasOwn(params, name));
  const parts: Record<string, string | number> = {
    // Runners name their files by it, so it has to differ between configurations, and it cannot be a count.
    configurationID: 1 + Random.of(params).below(MAX_ID),
    instanceID: instance.id,
    seed,
    instance: join(instance.words),
    bound: runner.bound ?? "",
    targetRunner: join([runner.path]),
    targetRunnerArgs: active.map(([name, label]) => label + withoutExponent(params[name]!)).join(" "),
  };
  return [
    runner.program,
    ...split(runner.cmdline.replace(/\{(\w+)\}/g, (whole, name) => String(parts[name] ?? whole))),
  ];
}

const DECIMALS = new Intl.NumberFormat("en-US", { useGrouping: false, maximumSignificantDigits: 15 });

const withoutExponent = (value: ParameterValue): string =>
  typeof value === "number" && String(value).includes("e") ? DECIMALS.format(value) : String(value);

async function run(words: string[], folder: string): Promise<{ cost: number; time?: number }> {
  for (const file of [STANDARD_OUTPUT, STANDARD_ERROR]) file.truncate(0);
  await runProgram(words, folder);
  // irace reads both streams as one.
  const output = STANDARD_OUTPUT.isLongerThan(0) ? STANDARD_OUTPUT : STANDARD_ERROR;
  const answer = costAndTime(output.tail(ANSWER_BYTES)) ?? costAndTime(output.lastLine());
  if (answer) return answer;
  throw new Error(`the target runner printed ${quote(output.lastLine())} last; expected a cost, and perhaps a time`);
}

function costAndTime(text: string): { cost: number; time?: number } | undefined {
  const numbers = text.trim().split(/\s+/).map(parseNumber);
  const [cost, time] = numbers;
  return cost === undefined || numbers.length > 2 || numbers.includes(undefined) ? undefined : { cost, time };
}

import { constants } from "node:fs";
import { access, stat } from "node:fs/promises";
import { resolve } from "node:path";
import { findProgram } from "../commands/programs.ts";
import { withConfigurations } from "./configurations.ts";
import { type IraceInstance, readInstances } from "./instances.ts";
import type { Option } from "./options.ts";
import { type IraceSpace, readParameters } from "./parameters.ts";
import { MAX_DIGITS } from "./ranges.ts";
import type { Runner } from "./runner.ts";
import { Scenario } from "./scenario.ts";
import { hasShellSyntax } from "./shell.ts";

const DEFAULT_PARAMETER_FILE = "parameters.txt";
const DEFAULT_CMDLINE = "{configurationID} {instanceID} {seed} {instance} {bound} {targetRunnerArgs}";
const REQUIRED_IN_CMDLINE = ["{seed}", "{instance}", "{targetRunnerArgs}"];

/** A scenario file with all that it names. */
export interface Project {
  scenario: Scenario;
  space: IraceSpace;
  train: string[];
  test: string[];
  runner: Runner;
  notes: string[];
}

export async function readProject(file: string): Promise<Project> {
  const scenario = await Scenario.read(file);
  const notes = scenario.notHonoured().map((note) => `${file}: ${note}`);
  const space = await readSpace(scenario, notes);

  const train = await readInstances(scenario, "train");
  const trained = new Set(train.map(({ name }) => name));
  // Finalists run on the training instances anyway, and those cannot count as held out.
  const test = (await readInstances(scenario, "test")).filter(({ name }) => !trained.has(name));

  const instances = [...train, ...test];
  const call = await readCall(scenario);
  const parts = space.switches.flatMap(([name, label]) => {
    const parameter = space.params[name]!;
    return ("choices" in parameter ? parameter.choices : [0]).map((value) => `${label}${value}`);
  });
  const needsShell = [call.cmdline, ...parts].some(hasShellSyntax) || instances.some(({ line }) => line) || undefined;
  const runner = { ...call, switches: space.switches, instances, needsShell };
  return { scenario, space, train: namesOf(train), test: namesOf(test), runner, notes };
}

const namesOf = (instances: readonly IraceInstance[]): string[] => instances.map(({ name }) => name);

async function readSpace(scenario: Scenario, notes: string[]): Promise<IraceSpace> {
  const file = scenario.locate(scenario.text("parameterFile") ?? DEFAULT_PARAMETER_FILE);
  const lines = await scenario.linesOf("parameterFile", DEFAULT_PARAMETER_FILE);
  const extras = { digits: scenario.count("digits", MAX_DIGITS), forbidden: await scenario.linesOf("forbiddenFile") };
  const space = readParameters(file, lines!, notes, extras);
  const [header, ...rows] = (await scenario.linesOf("configurationsFile")) ?? [];
  if (!header && scenario.text("configurationsFile")) {
    throw scenario.error("configurationsFile", "it is empty; give a line of names, then lines of values");
  }
  return header ? withConfigurations(space, header, rows, notes) : space;
}

async function readCall(scenario: Scenario): Promise<Omit<Runner, "switches" | "instances">> {
  const folder = resolve(scenario.locate(scenario.text("execDir") ?? "."));
  if (!(await stat(folder).catch(() => undefined))?.isDirectory()) {
    throw scenario.error("execDir", `there is no folder ${folder}; create it`);
  }
  const launcher = scenario.text("targetRunnerLauncher");
  const path = await findFile(scenario, "targetRunner", scenario.text("targetRunner") ?? "./target-runner", !launcher);
  const cmdline = scenario.text("targetCmdline") ?? DEFAULT_CMDLINE;
  const missing = REQUIRED_IN_CMDLINE.find((part) => !cmdline.includes(part));
  if (missing) throw scenario.error("targetCmdline", `it lacks ${missing}; the default is "${DEFAULT_CMDLINE}"`);
  return {
    folder,
    path,
    program: launcher ? await findFile(scenario, "targetRunnerLauncher", launcher, true) : path,
    cmdline: launcher && !cmdline.includes("{targetRunner}") ? `{targetRunner} ${cmdline}` : cmdline,
    bound: scenario.number("boundMax"),
    retries: scenario.count("targetRunnerRetries") ?? 0,
    boundDigits: isCapping(scenario) ? (scenario.count("boundDigits", MAX_DIGITS) ?? 0) : undefined,
    penalty: isCapping(scenario) ? scenario.number("boundPar") : undefined,
  };
}

/** As in irace, a budget of time turns it on. Without it, boundPar is not applied. */
export function isCapping(scenario: Scenario): boolean {
  const hasBound = Boolean(scenario.number("boundMax"));
  const written = scenario.flag("capping");
  if (written && !hasBound)
    throw scenario.error("capping", "it needs the longest that a run may take, like boundMax = 60");
  return written ?? (hasBound && scenario.flag("elitist") !== false && Boolean(scenario.number("maxTime")));
}

/** An absolute path; a launcher that is no file here is left for PATH. */
async function findFile(scenario: Scenario, option: Option, written: string, isProgram: boolean): Promise<string> {
  const path = resolve(scenario.locate(written));
  if (!(await stat(path).catch(() => undefined))?.isFile()) {
    if (option === "targetRunnerLauncher" && !written.includes("/")) return written;
    const onPath = written.includes("/") ? undefined : findProgram(written);
    if (onPath) return onPath;
    throw scenario.error(option, `there is no file ${written}; paths are relative to the scenario`);
  }
  await access(path, isProgram ? constants.X_OK : constants.R_OK).catch(() => {
    throw scenario.error(option, `${written} may not be run; allow it with chmod +x`);
  });
  return path;
}

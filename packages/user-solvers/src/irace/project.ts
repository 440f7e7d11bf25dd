import { constants } from "node:fs";
import { access, stat } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { withDefaults } from "./configurations.ts";
import { type IraceInstance, readInstances } from "./instances.ts";
import type { Option } from "./options.ts";
import { type IraceSpace, readParameters } from "./parameters.ts";
import type { Runner } from "./runner.ts";
import { Scenario } from "./scenario.ts";

const DEFAULT_PARAMETER_FILE = "parameters.txt";
const DEFAULT_CMDLINE = "{configurationID} {instanceID} {seed} {instance} {bound} {targetRunnerArgs}";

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
  const notes = scenario.notHonoured();
  const space = await readSpace(scenario, notes);

  const instances = new Map<string, IraceInstance>();
  const addNew = (all: IraceInstance[]): string[] => {
    const added = all.filter((instance) => !instances.has(instance.name) && instances.set(instance.name, instance));
    if (added.length < all.length) notes.push(`${all.length - added.length} repeated instances count once`);
    return added.map(({ name }) => name);
  };
  const train = addNew(await readInstances(scenario, "train"));
  const test = addNew(await readInstances(scenario, "test"));

  const runner = { ...(await readCall(scenario)), switches: space.switches, instances: [...instances.values()] };
  return { scenario, space, train, test, runner, notes };
}

async function readSpace(scenario: Scenario, notes: string[]): Promise<IraceSpace> {
  const file = scenario.locate(scenario.text("parameterFile") ?? DEFAULT_PARAMETER_FILE);
  const lines = await scenario.linesOf("parameterFile", DEFAULT_PARAMETER_FILE);
  const extras = { digits: scenario.count("digits"), forbidden: await scenario.linesOf("forbiddenFile") };
  const space = readParameters(file, lines!, extras);
  const [header, first, ...others] = (await scenario.linesOf("configurationsFile")) ?? [];
  if (!first && scenario.text("configurationsFile")) {
    throw scenario.error("configurationsFile", "it holds no configuration; give a line of names, then one of values");
  }
  if (others.length > 0) notes.push(`not honoured: the ${others.length} rows of configurationsFile after the first`);
  return header && first ? withDefaults(space, header, first) : space;
}

async function readCall(scenario: Scenario): Promise<Omit<Runner, "switches" | "instances">> {
  const folder = resolve(scenario.locate(scenario.text("execDir") ?? "."));
  if (!(await stat(folder).catch(() => undefined))?.isDirectory()) {
    throw scenario.error("execDir", `there is no folder ${folder}; create it`);
  }
  const launcher = scenario.text("targetRunnerLauncher");
  const path = await findFile(scenario, "targetRunner", scenario.text("targetRunner") ?? "./target-runner", !launcher);
  const cmdline = scenario.text("targetCmdline") ?? DEFAULT_CMDLINE;
  return {
    folder,
    path,
    program: launcher ? await findFile(scenario, "targetRunnerLauncher", launcher, true) : path,
    cmdline: launcher && !cmdline.includes("{targetRunner}") ? `{targetRunner} ${cmdline}` : cmdline,
    bound: scenario.count("boundMax"),
    retries: scenario.count("targetRunnerRetries") ?? 0,
  };
}

/** An absolute path; a launcher that is no file here is left for PATH. */
async function findFile(scenario: Scenario, option: Option, written: string, isProgram: boolean): Promise<string> {
  const path = resolve(dirname(scenario.file), written);
  if (!(await stat(path).catch(() => undefined))?.isFile()) {
    if (option === "targetRunnerLauncher" && !written.includes("/")) return written;
    throw scenario.error(option, `there is no file ${written}; paths are relative to the scenario`);
  }
  await access(path, isProgram ? constants.X_OK : constants.R_OK).catch(() => {
    throw scenario.error(option, `${written} may not be run; allow it with chmod +x`);
  });
  return path;
}

import { basename, extname } from "node:path";
import { DEFAULT_CONFIRMATION, SCENARIO_ENTRY } from "@sweeplab/core";
import { instancesNeeded, seedsNeeded } from "@sweeplab/stats";
import { stringify } from "yaml";
import { isCapping, type Project, readProject } from "./project.ts";
import type { Scenario } from "./scenario.ts";

/** Confirming comes on top of the budget, and aims to add this much to it. */
const CONFIRMING_SHARE = 0.1;

/** A number, so that a scenario's seed fixes its choices as it does in irace. */
const PARALLEL = 16;

/** An irace scenario as a sweep. */
export interface ScenarioSweep {
  text: string;
  notes: string[];
}

export async function translateScenario(file: string): Promise<ScenarioSweep> {
  const project = await readProject(file);
  const { scenario, space, train, test } = project;
  const { size, trials } = sizeOf(scenario);
  const caps = isCapping(scenario);
  const name = basename(file, extname(file));
  const sweep = {
    name,
    problem: "custom",
    objective: caps
      ? { runtime: "cost", cutoff: scenario.number("boundMax"), penalty: scenario.number("boundPar") ?? 1 }
      : "cost",
    timeout: scenario.number("targetRunnerTimeout"),
    search: {
      ...(caps ? { strategy: "auto", parallel: PARALLEL } : { strategy: "race" }),
      ...size,
      seed: scenario.text("seed") === undefined ? 1 : (scenario.count("seed") ?? 0),
    },
    confirm: confirmationOf(project, trials),
    instances: train,
    test,
  };
  const entry = {
    name: SCENARIO_ENTRY,
    irace: basename(file),
    inPlace: true,
    deterministic: scenario.flag("deterministic") ?? false,
    params: space.params,
    forbid: space.forbid,
    start: space.start,
  };
  const notes = [...project.notes];
  if ((scenario.count("parallel") ?? 1) === 1) {
    notes.push(`${file}: without parallel, one runner works at a time, unless you give --cores or start workers`);
  }
  return { text: stringify({ ...sweep, solvers: [entry] }), notes };
}

/** The keys of `search:` for the scenario's budget, and the fewest trials that it pays for, if that can be told. */
function sizeOf(scenario: Scenario): { size: object; trials: number } {
  const [spend, bound] = [scenario.number("maxTime"), scenario.number("boundMax")];
  const [most, least] = [scenario.count("maxExperiments") ?? 0, scenario.count("minExperiments") ?? 0];
  const trials = Math.max(most, least);
  if (trials) return { size: { trials }, trials };
  if (!spend) throw scenario.error("maxExperiments", "give the number of trials, like maxExperiments = 1000");
  return { size: isCapping(scenario) ? { spend } : { spend, spendOn: "time" }, trials: bound ? spend / bound : 0 };
}

function confirmationOf({ scenario, train, test }: Project, trials: number): { finalists: number; seeds: number } {
  const finalists = scenario.count("testNbElites") ?? DEFAULT_CONFIRMATION.finalists;
  const affordable = Math.floor((CONFIRMING_SHARE * trials) / (finalists * (train.length + test.length)));
  const fewest = scenario.flag("deterministic") ? 1 : fewestSeeds(finalists, test.length || train.length);
  return { finalists, seeds: Math.max(fewest, Math.min(affordable, DEFAULT_CONFIRMATION.seeds)) };
}

/** With few instances, only seeds can tell the finalists apart, and a scenario has no option to ask for more. */
function fewestSeeds(finalists: number, instances: number): number {
  const pairs = (finalists * (finalists - 1)) / 2;
  return pairs === 0 || instances >= instancesNeeded(pairs) ? 1 : seedsNeeded(pairs, instances);
}

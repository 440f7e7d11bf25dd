import { basename, extname } from "node:path";
import { clamp, DEFAULT_CONFIRMATION, SCENARIO_ENTRY } from "@sweeplab/core";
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
  /** How many runners the scenario lets run at once. */
  cores: number;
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
  const cores = scenario.count("parallel") ?? 1;
  const notes = [
    ...(cores === 1 ? ["without parallel, one runner works at a time unless --cores says otherwise"] : []),
  ];
  return {
    text: stringify({ ...sweep, solvers: [entry] }),
    notes: [...project.notes, ...notes.map((note) => `${file}: ${note}`)],
    cores,
  };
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
  return { finalists, seeds: clamp(affordable, 1, DEFAULT_CONFIRMATION.seeds) };
}

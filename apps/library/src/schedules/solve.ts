import {
  type Budget,
  budgetOn,
  checkParameter,
  defaultParams,
  diskFiles,
  hashBytes,
  InputError,
  type Params,
  Random,
  resolveObjective,
} from "@sweeplab/core";
import { type FileEntry, readInstance, type Schedule, ScheduleError, scheduling } from "@sweeplab/scheduling";
import { solverNamed } from "../built-in.ts";
import { type DescribedSchedule, describeSchedule } from "./describe.ts";

export interface SolveOptions {
  /** A built-in solver. */
  solver: string;
  /** Replace some of its defaults. */
  params?: Params;
  /** As a sweep file writes it. Default: makespan. */
  objective?: Parameters<typeof resolveObjective>[0];
  budget?: Budget;
  /** Default 1. */
  seed?: number;
  /** Is told what the file's reader ignored or repaired. */
  onNote?(note: string): void;
}

/** Runs one trial in this process and stores nothing. A sweep's trial with the same settings gives the same schedule. */
export async function solveInstance(file: string | FileEntry, options: SolveOptions): Promise<DescribedSchedule> {
  const { budget = {}, seed = 1 } = options;
  const solver = solverNamed(options.solver);
  const params = { ...defaultParams(solver.parameters), ...options.params };
  for (const [name, value] of Object.entries(params)) checkParameter(solver.parameters, name, value);
  const objective = resolveObjective(options.objective ?? scheduling.defaultObjective, scheduling.metrics);

  const entry = typeof file === "string" ? { file } : file;
  const { name, instance, notes = [] } = await readInstance(entry.file, await diskFiles(".").read(entry.file), entry);
  for (const note of notes) options.onNote?.(`${name}: ${note}`);
  const refusal = scheduling.refuses?.(instance, objective) ?? solver.refuses?.(instance, objective);
  if (refusal) throw new InputError(`${solver.name} cannot solve ${name}: ${refusal}`);

  const random = new Random(hashBytes(scheduling.encode(instance)), seed);
  try {
    const { value, solution } = await scheduling.runTrial(solver, {
      instance,
      params,
      objective,
      budget: budgetOn(budget, scheduling.features?.(instance)),
      seed,
      random,
    });
    const origin = { instance: name, solver: solver.name, params, budget, seed, objective, value };
    return await describeSchedule(origin, instance, solution!() as Schedule);
  } catch (error) {
    if (!(error instanceof ScheduleError)) throw error;
    throw new InputError(`${solver.name} failed on ${name}: ${error.message}; try another solver or objective`);
  }
}

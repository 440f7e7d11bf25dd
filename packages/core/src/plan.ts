import type { Budget } from "./budget.ts";
import type { Keep } from "./keep.ts";
import type { Objective } from "./objective.ts";
import type { Aggregate } from "./ranking.ts";
import type { Space } from "./space/index.ts";
import type { ProblemRef, SolverRef } from "./trial.ts";

export type Stage = "search" | "confirm";

/** A search holds its trials in memory. */
export const MAX_SEARCH_TRIALS = 1_000_000;

export const MAX_SEEDS = 1_000_000_000;

/** Confirmation seeds start past every seed that a search can use, so they are always fresh. */
export const FIRST_CONFIRM_SEED = MAX_SEEDS + 1;

export interface SampledSearch {
  strategy: "auto" | "random" | "race" | "tpe";
  /** Per solver entry and budget, over all revisions that continue the search. */
  trials: number;
  /** The run time to spend, which makes `trials` a first guess. */
  spend?: number;
  /** The metric that counts towards `spend`, when the objective is no run time. */
  spendOn?: string;
  seed: number;
  /** How many slots an adaptive strategy is to keep busy, per solver entry and budget; or those that there are. */
  parallel: number | "auto";
  /** Sweeps whose results are hints. */
  from?: string[];
}

export interface Confirmation {
  finalists: number;
  seeds: number;
  /** Columns of the instances, as for `groupInstances`. Each group has its own finalists. */
  by?: string[];
}

export const DEFAULT_CONFIRMATION: Confirmation = { finalists: 3, seeds: 10 };

/** A front needs more finalists to span it, and each gets fewer seeds to pay for that. */
export const FRONT_CONFIRMATION: Confirmation = { finalists: 20, seeds: 5 };

export const defaultConfirmation = ({ others }: Objective): Confirmation =>
  others ? FRONT_CONFIRMATION : DEFAULT_CONFIRMATION;

export interface PlanInstance {
  name: string;
  group: string | null;
  heldOut: boolean;
  hash: string;
  /** Which of the groups of `confirm.by` it is in, from 0. */
  confirmGroup?: number;
}

/** One item of a sweep file's `solvers:`. */
export interface PlanEntry {
  name: string;
  solver: SolverRef;
  deterministic: boolean;
  cores: number;
  /** Per trial. Absent when no entry of the sweep asks for any. */
  gpus?: number;
  space: Space;
  keep?: Keep;
}

/**
 * A sweep file with everything resolved: plain data that needs no file to run, and whose hash tells revisions apart.
 */
export interface Plan {
  problem: ProblemRef;
  objective: Objective;
  aggregate?: Aggregate;
  /** As written; null when the file leaves it out. */
  seeds: number | null;
  /** Only in an ablation, which is a grid: its seeds start here rather than at 1. */
  firstSeed?: number;
  budgets: Budget[];
  timeout: number | null;
  search: { strategy: "grid" } | SampledSearch;
  /** Null when the sweep is confirmed only on request. */
  confirm: Confirmation | null;
  /** Those to search on, then the held-out ones. */
  instances: PlanInstance[];
  entries: PlanEntry[];
}

export const DEFAULT_SEEDS = 10;

/** How many seeds a grid gives each configuration of `entry` on each instance. */
export function gridSeeds(plan: Plan, entry: PlanEntry): number {
  return entry.deterministic ? 1 : (plan.seeds ?? DEFAULT_SEEDS);
}

export function searchInstanceCount(plan: Plan): number {
  return plan.instances.filter((instance) => !instance.heldOut).length;
}

/** The positions of the instances that share their finalists: one list, or one for each group of `confirm.by`. */
export function confirmGroups(plan: Plan): number[][] {
  const groups: number[][] = [];
  for (const [position, { confirmGroup = 0 }] of plan.instances.entries()) {
    groups[confirmGroup] ??= [];
    groups[confirmGroup].push(position);
  }
  return groups;
}

export function hasUserCode(plan: Plan): boolean {
  return plan.entries.some(({ solver }) => solver.code !== undefined);
}

/** The only entry of the sweep that an irace scenario is run as. */
export const SCENARIO_ENTRY = "target-runner";

/** Whether it was made from an irace scenario. Its user has no sweep file, so advice must not name the keys of one. */
export const isScenario = ({ entries }: Plan): boolean =>
  entries.every(({ name, solver }) => name === SCENARIO_ENTRY && solver.name === "irace");

export const MAX_INSTANCES = 100_000;

/** Of a sweep's instances, which all stay in memory until the whole sweep has been checked. */
export const MAX_TOTAL_BYTES = 4e9;

/**
 * Whether its solvers score themselves on a single instance, as a training job does. Nothing is then said about
 * instances.
 */
export const isOneTask = ({ problem, instances }: Plan): boolean => problem.name === "custom" && instances.length === 1;

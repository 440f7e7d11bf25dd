import {
  type Budget,
  type Costs,
  dominates,
  extentsOf,
  type GroupValues,
  groupBy,
  type NamedObjective,
  type Params,
} from "@sweeplab/core";
import { type Configuration, type Results, signOf } from "../results/results.ts";
import { frontAmong, type Placed, type Placing, placeAll, volumeOf } from "./points.ts";
import type { FrontProgress } from "./progress.ts";

/** A number for each objective, by its name. */
export type ObjectiveValues = Record<string, number>;

/** What became of a configuration when it was rerun. */
export interface Rerun {
  /** Whether none of its trials failed, and no other rerun dominates it, over all the instances that they ran on. */
  held: boolean;
  /** The name of one that does. */
  dominatedBy: string | null;
  /** On the instances of the search, and on the held-out ones; null after a failure there, or without any. */
  freshSeeds: ObjectiveValues | null;
  heldOut: ObjectiveValues | null;
}

export interface FrontPoint {
  name: string;
  solver: string;
  params: Params;
  /** In the search. */
  objectives: ObjectiveValues;
  /** Null unless it was rerun. */
  rerun: Rerun | null;
}

/** The front under one budget, on all instances or on one group of them. */
export interface Front {
  budget: Budget;
  group: GroupValues | null;
  instances: number;
  /** How many ran; how many of those had a failure; and how many had none and ran in full, and so were compared. */
  configurations: Record<"ran" | "failed" | "compared", number>;
  /** From the best to the worst by the first objective. */
  points: FrontPoint[];
  /** Null when there are no points. */
  reference: ObjectiveValues | null;
  hypervolume: number;
  /** False where it was sampled, as for hundreds of points with five objectives. */
  isHypervolumeExact: boolean;
  /** Of the points that were rerun, in the search and on fresh seeds; null without any. */
  rerunHypervolume: { search: number; freshSeeds: number } | null;
  /** Each solver's points on the front, and the hypervolume of its own configurations, the largest first. */
  solvers: { solver: string; points: number; hypervolume: number }[];
}

export interface FrontFindings extends Front {
  objectives: NamedObjective[];
  average: "mean" | "geometric mean";
  /** Whether the reference was asked for, rather than taken from the front. */
  isReferenceGiven: boolean;
  smallerBudgets: Front[];
  /** For each group of instances, its front under each budget. */
  groups: Front[];
  /** Of each solver that was searched by sampling, under the largest budget. */
  progress: FrontProgress[];
}

/** A front with the results behind it. */
export interface FrontAnalysis {
  front: Front;
  placed: Placed[];
  members: Placed[];
}

export interface FrontScope {
  group: GroupValues | null;
  /** Of its instances, held-out ones included. */
  positions: readonly number[];
  /** As costs. */
  reference: Costs | undefined;
  /** False where the finalists were picked for parts of it, and so say nothing of the whole. */
  usesReruns: boolean;
}

/** The default reference lies this share of the front's extent beyond its worst, so that its ends count too. */
const REFERENCE_MARGIN = 0.1;

/** For each budget, given its results by objective. They share one reference, so that their hypervolumes compare. */
export function frontsOn(budgets: readonly (readonly Results[])[], scope: FrontScope): FrontAnalysis[] {
  const searches = budgets.map((all) => placeAll(all, "search", searchedAmong(all, scope.positions)));
  const members = searches.map(({ placed }) => frontAmong(placed));
  const reference =
    scope.reference ??
    extentsOf(members.flat().map(({ costs }) => costs)).map(
      ({ low, high }) => high + REFERENCE_MARGIN * (high - low || Math.abs(high) || 1),
    );
  return budgets.map((all, at) => ({
    front: describe(all, searches[at]!, members[at]!, { ...scope, reference }),
    placed: searches[at]!.placed,
    members: members[at]!,
  }));
}

const searchedAmong = ([first]: readonly Results[], positions: readonly number[]): number[] =>
  positions.filter((position) => !first!.instances[position]!.heldOut);

const named = (all: readonly Results[], values: readonly number[]): ObjectiveValues =>
  Object.fromEntries(all.map(({ metric }, objective) => [metric.name, values[objective]!]));

function describe(
  all: readonly Results[],
  { placed, failed, ran }: Placing,
  members: readonly Placed[],
  { group, positions, reference, usesReruns }: FrontScope & { reference: Costs },
): Front {
  const { reruns, fresh } = rerunsOf(all, usesReruns ? positions : []);
  const rerun = members.filter(({ configuration }) => reruns.has(configuration));
  const { volume, isExact } = volumeOf(members, reference);
  const solvers = [...groupBy(placed, ({ configuration }) => configuration.solver)].map(([solver, own]) => ({
    solver,
    points: members.filter(({ configuration }) => configuration.solver === solver).length,
    hypervolume: own.length === placed.length ? volume : volumeOf(frontAmong(own), reference).volume,
  }));
  const referenceValues = reference.map((cost, objective) => signOf(all[objective]!.metric) * cost + 0);
  return {
    budget: all[0]!.search[0]?.configuration.budget ?? {},
    group,
    instances: searchedAmong(all, positions).length,
    configurations: { ran, failed: failed.size, compared: placed.length },
    points: members.map(({ configuration, values }) => {
      const { name, solver, params } = configuration;
      return { name, solver, params, objectives: named(all, values), rerun: reruns.get(configuration) ?? null };
    }),
    reference: members.length === 0 ? null : named(all, referenceValues),
    hypervolume: volume,
    isHypervolumeExact: isExact,
    rerunHypervolume:
      rerun.length === 0
        ? null
        : {
            search: volumeOf(rerun, reference).volume,
            freshSeeds: volumeOf(
              rerun.flatMap(({ configuration }) => fresh.get(configuration) ?? []),
              reference,
            ).volume,
          },
    solvers: solvers.sort((a, b) => b.hypervolume - a.hypervolume),
  };
}

/** The finalists that have failed, or have run on all the instances at `positions`. */
function rerunsOf(all: readonly Results[], positions: readonly number[]) {
  const placedOn = (some: readonly number[]): Map<Configuration, Placed> =>
    new Map(placeAll(all, "confirm", some).placed.map((one) => [one.configuration, one]));
  const fresh = placedOn(searchedAmong(all, positions));
  const heldOut = placedOn(positions.filter((position) => all[0]!.instances[position]!.heldOut));
  const valuesOf = (one: Placed | undefined): ObjectiveValues | null => (one ? named(all, one.values) : null);
  const reruns = new Map<Configuration, Rerun>();
  const add = (configuration: Configuration, held: boolean, dominatedBy: string | null): void => {
    const figures = { freshSeeds: valuesOf(fresh.get(configuration)), heldOut: valuesOf(heldOut.get(configuration)) };
    reruns.set(configuration, { held, dominatedBy, ...figures });
  };
  const { placed, failed } = placeAll(all, "confirm", positions);
  const front = frontAmong(placed);
  for (const configuration of failed) add(configuration, false, null);
  for (const { configuration, costs } of placed) {
    const better = front.find((other) => dominates(other.costs, costs));
    add(configuration, !better, better?.configuration.name ?? null);
  }
  return { reruns, fresh };
}

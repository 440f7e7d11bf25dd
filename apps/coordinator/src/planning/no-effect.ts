// Searching a parameter that has no effect wastes trials, and its "best" value is noise.
import {
  buildSpace,
  levelCount,
  type Objective,
  type Params,
  type Problem,
  parseCondition,
  type Space,
  type SpaceMode,
  type WrittenEntry,
  whyNoEffect,
} from "@sweeplab/core";
import type { DraftEntry } from "./entries.ts";
import type { DraftInstance } from "./instances.ts";

interface Context {
  problem: Problem;
  objective: Objective;
  instances: readonly DraftInstance[];
  mode: SpaceMode;
}

/** Takes the parameters that have no effect out of `params: tune`. The notes also name those that are varied by hand. */
export function withoutIneffective(
  draft: DraftEntry,
  written: WrittenEntry,
  context: Context,
): DraftEntry & { notes: string[] } {
  const { entry, solver } = draft;
  const ineffective = [...ineffectiveParameters(draft, context)];
  const dropped = new Set(
    ineffective.flatMap(([name]) => (written.params === "tune" && !isNamedIn(written, name) ? name : [])),
  );
  const notes = ineffective.map(([name, reasons]) => {
    const when = `when ${[...reasons].join(", or when ")}`;
    return dropped.has(name)
      ? `${entry.name}: ${name} is not tuned, since it has no effect ${when}`
      : `${entry.name}: ${name} is varied, but has no effect ${when}; give it one value`;
  });
  if (dropped.size === 0) return { entry, solver, notes };
  const declared = Object.entries(solver.parameters!).map(([name, parameter]) => [
    name,
    dropped.has(name) ? { ...parameter, tune: undefined } : parameter,
  ]);
  return { entry: { ...entry, space: buildSpace(written, Object.fromEntries(declared), context.mode) }, solver, notes };
}

/** The varied parameters that have no effect on any instance to search on, each with the cases that apply. */
function ineffectiveParameters(
  { entry: { space }, solver }: DraftEntry,
  { problem, objective, instances }: Context,
): Map<string, Set<string>> {
  const fixed = fixedIn(space);
  const varied = space.dimensions.filter((dimension) => levelCount(dimension) > 1);
  const found = new Map(solver.noEffect ? varied.map(({ name }) => [name, new Set<string>()]) : []);
  for (const { content } of instances.filter(({ heldOut }) => !heldOut)) {
    if (found.size === 0) break;
    const instance = problem.decode(content);
    for (const [name, reasons] of found) {
      const reason = whyNoEffect(solver, name, { instance, objective, fixed });
      if (reason) reasons.add(reason);
      else found.delete(name);
    }
  }
  return found;
}

/** The parameters that have the same value in every configuration. */
function fixedIn({ dimensions, starts = [] }: Space): Partial<Params> {
  const fixed = dimensions.filter(
    (dimension) =>
      levelCount(dimension) === 1 &&
      dimension.when === undefined &&
      starts.every((start) => start[dimension.name] === dimension.default),
  );
  return Object.fromEntries(fixed.map((dimension) => [dimension.name, dimension.default]));
}

/** `start` and `forbid` were checked against the parameter's range, and might not allow its default alone. */
const isNamedIn = ({ start = [], forbid = [] }: WrittenEntry, name: string): boolean =>
  start.some((params) => Object.hasOwn(params, name)) ||
  forbid.some((rule) => parseCondition(rule).names.includes(name));

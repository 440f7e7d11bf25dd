import { clamp, groupBy, isNumeral, type ParameterValue, type Params, plainValue, textOf } from "@sweeplab/core";
import { mean, median, sum } from "@sweeplab/stats";
import { extentOf } from "../figures/extent.ts";
import { oneOf, type ParameterCondition } from "../figures/trial-set.ts";
import { significant } from "../wording/numbers.ts";

/** A swept parameter, with its values sorted into ordered levels. */
export interface Factor {
  name: string;
  labels: string[];
  /** The level of each configuration. */
  levels: number[];
  /** Whether the levels lie on a line, as numbers do. The inactive one stands apart. */
  ordered: boolean;
  /** The level of configurations that lack the parameter, which is the last; -1 when none does. */
  inactive: number;
  /** Also for a value that the configurations did not have: the nearest number's level, or the last choice's. */
  levelOf(params: Params): number;
}

type Setting = ParameterValue | undefined;

/**
 * Numbers keep their order, and share a level with their neighbours when there are far more than `maxLevels`.
 * Choices are ordered by their mean cost, if `costs` are given, and the worst ones share a level.
 */
export function factorOf(
  name: string,
  settings: readonly Params[],
  costs: readonly number[],
  maxLevels: number,
): Factor {
  const uses = groupBy(settings.keys(), (index): Setting => settings[index]![name]);
  const values = [...uses.keys()].filter((value) => value !== undefined);
  const numbers = new Map(values.map((value) => [plainValue(value), value]));
  // 1 beside 1.0, or 3.1 beside 3.10, are names rather than places on a line.
  const ordered = numbers.size === values.length && [...numbers.keys()].every((value) => typeof value === "number");
  const meanCost = new Map(
    ordered ? [] : values.map((value) => [value, mean(uses.get(value)!.map((index) => costs[index] ?? 0))]),
  );
  const bins = ordered
    ? binNumbers(numbers as Map<number, ParameterValue>, (value) => uses.get(value)!.length, maxLevels)
    : binChoices(
        values.toSorted((a, b) => meanCost.get(a)! - meanCost.get(b)! || 0),
        maxLevels,
      );
  const inactive = uses.has(undefined) ? bins.length : -1;
  const levelOf = (ordered ? numberLevels : choiceLevels)(name, bins, inactive);
  return {
    name,
    labels: [...bins.map(({ label }) => label), ...(inactive < 0 ? [] : ["inactive"])],
    levels: settings.map(levelOf),
    ordered,
    inactive,
    levelOf,
  };
}

/** It holds only each bin's start, since a model has thousands of values for each of its parameters. */
function numberLevels(name: string, bins: readonly Bin[], inactive: number): Factor["levelOf"] {
  const starts = bins.map(({ values }) => plainValue(values[0]) as number);
  return (params) => {
    if (params[name] === undefined && inactive >= 0) return inactive;
    const value = plainValue(params[name]);
    if (typeof value !== "number") return starts.length - 1;
    let level = starts.length - 1;
    while (level > 0 && starts[level]! > value) level--;
    return Math.max(0, level);
  };
}

function choiceLevels(name: string, bins: readonly Bin[], inactive: number): Factor["levelOf"] {
  const known = new Map(bins.flatMap((bin, level) => bin.values.map((value) => [value, level])));
  if (inactive >= 0) known.set(undefined, inactive);
  return (params) => known.get(params[name]) ?? bins.length - 1;
}

/** For each level, the narrowest condition that all of its `settings` meet. They follow the factor's `levels`. */
export function conditionsOf(
  { name, ordered, labels, levels }: Factor,
  settings: readonly Params[],
): ParameterCondition[] {
  const seen = labels.map((): (ParameterValue | null)[] => []);
  for (let index = 0; index < levels.length; index++) seen[levels[index]!]!.push(settings[index]![name] ?? null);
  return seen.map((values) => {
    if (!ordered || values.every((value) => value === values[0])) return oneOf([...new Set(values)]);
    const [min, max] = extentOf(values.map((value) => plainValue(value) as number));
    return { min, max };
  });
}

interface Bin {
  label: string;
  values: Setting[];
}

/** `values` gives each number as the configurations have it. Shared levels get about equally many configurations. */
function binNumbers(
  values: ReadonlyMap<number, ParameterValue>,
  usesOf: (value: ParameterValue) => number,
  maxLevels: number,
): Bin[] {
  const ascending = [...values.keys()].sort((a, b) => a - b);
  // Joining only some neighbours would give uneven levels for little gain.
  const isJoined = ascending.length > 1.5 * maxLevels;
  const total = sum([...values.values()].map(usesOf));
  let before = 0;
  const bins = groupBy(ascending, (number) => {
    const uses = usesOf(values.get(number)!);
    before += uses;
    return isJoined ? Math.floor((maxLevels * (before - uses / 2)) / total) : number;
  });
  return Array.from(bins.values(), (members) => {
    const [first, last] = [members[0]!, members.at(-1)!];
    const middle = median(members);
    // Enough digits to tell neighbouring levels apart.
    const digits = clamp(Math.ceil(Math.log10(Math.abs(middle) / (last - first))) + 1 || 2, 2, 8);
    const range = members.every(Number.isInteger) ? `${first}–${last}` : `≈${significant(middle, digits)}`;
    const only = isNumeral(values.get(first)) ? textOf(values.get(first)!) : significant(first, 6);
    return { label: members.length === 1 ? only : range, values: members.map((member) => values.get(member)!) };
  });
}

function binChoices(values: readonly ParameterValue[], maxLevels: number): Bin[] {
  const named = values.length > maxLevels ? values.slice(0, maxLevels - 1) : values;
  const bins = named.map((value) => ({ label: textOf(value), values: [value] }));
  return named === values ? bins : [...bins, { label: "others", values: values.slice(named.length) }];
}

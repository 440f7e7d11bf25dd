import { isNumeral, type ParameterValue, type Params, plainValue, textOf } from "@sweeplab/core";
import { mean, median } from "@sweeplab/stats";
import { groupBy } from "../results/results.ts";
import { significant } from "../wording/numbers.ts";

/** A swept parameter, with its values sorted into ordered levels. */
export interface Factor {
  name: string;
  labels: string[];
  /** The level of each configuration. */
  levels: number[];
  /** Whether the levels lie on a line, as numbers do. */
  ordered: boolean;
}

type Setting = ParameterValue | undefined;

/**
 * Numbers keep their order, and share a level with their neighbours when there are far more than `maxLevels`.
 * Choices are ordered by their mean cost, which lets a tree split them, and the worst ones share a level.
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
  const meanCost = new Map(values.map((value) => [value, mean(uses.get(value)!.map((index) => costs[index]!))]));
  const bins = ordered
    ? binNumbers(numbers as Map<number, ParameterValue>, maxLevels)
    : binChoices(
        values.toSorted((a, b) => meanCost.get(a)! - meanCost.get(b)! || 0),
        maxLevels,
      );
  if (uses.has(undefined)) bins.push({ label: "inactive", values: [undefined] });
  const levelOf = new Map(bins.flatMap((bin, level) => bin.values.map((value) => [value, level])));
  return {
    name,
    labels: bins.map(({ label }) => label),
    levels: settings.map((params) => levelOf.get(params[name])!),
    ordered: ordered && !uses.has(undefined),
  };
}

interface Bin {
  label: string;
  values: Setting[];
}

/** `values` gives each number as the configurations have it. */
function binNumbers(values: ReadonlyMap<number, ParameterValue>, maxLevels: number): Bin[] {
  const ascending = [...values.keys()].sort((a, b) => a - b);
  // Joining only some neighbours would give uneven levels for little gain.
  const count = ascending.length <= 1.5 * maxLevels ? ascending.length : maxLevels;
  const edge = (bin: number): number => Math.floor((bin * ascending.length) / count);
  return Array.from({ length: count }, (_, bin) => {
    const members = ascending.slice(edge(bin), edge(bin + 1));
    const [first, last] = [members[0]!, members.at(-1)!];
    const range = members.every(Number.isInteger)
      ? `${first}–${last}`
      : `≈${significant(median(members), last - first < 0.1 * Math.abs(last) ? 3 : 2)}`;
    const only = isNumeral(values.get(first)) ? textOf(values.get(first)!) : significant(first, 6);
    return { label: members.length === 1 ? only : range, values: members.map((member) => values.get(member)!) };
  });
}

function binChoices(values: readonly ParameterValue[], maxLevels: number): Bin[] {
  const named = values.length > maxLevels ? values.slice(0, maxLevels - 1) : values;
  const bins = named.map((value) => ({ label: textOf(value), values: [value] }));
  return named === values ? bins : [...bins, { label: "others", values: values.slice(named.length) }];
}

import type { Plan, PlanEntry } from "./plan.ts";
import { levelCount } from "./space/dimension.ts";

/** More sizes than this would crowd out the overall result in a report. */
const MAX_SIZES = 12;

const isMapped = ({ space }: PlanEntry): boolean => space.dimensions.filter((one) => levelCount(one) > 1).length >= 2;

/**
 * The counts, such as tasks, by which a grid's instances differ: all of them, or else the first that has few values.
 * None unless a solver has two swept parameters, which is when each size gets a heat map, and none if the sweep file
 * names groups of its own.
 */
export function sizeColumns(
  { search, objective, confirm, entries }: Plan,
  instances: readonly { features: Record<string, number> | null }[],
): string[] {
  if (search.strategy !== "grid" || objective.others || confirm?.by || !entries.some(isMapped)) return [];
  const sizesBy = (columns: string[]): number =>
    new Set(instances.map(({ features }) => columns.map((column) => features?.[column]).join())).size;
  const varying = Object.keys(instances[0]?.features ?? {}).filter((column) => sizesBy([column]) > 1);
  return [varying, ...varying.map((column) => [column])].find((columns) => sizesBy(columns) <= MAX_SIZES) ?? [];
}

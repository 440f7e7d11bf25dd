import { bySolver, type Results, sweptParameters } from "../results/results.ts";

/** More sizes than this would bury the answer over all of them. */
const MAX_SIZES = 12;

/**
 * The counts, such as tasks, by which a grid's instances differ: all of them, or else the first that has few values.
 * None unless a solver has two swept parameters, which is when each size gets a heat map.
 */
export function sizeColumns({ instances, search, sampled }: Results): string[] {
  const isMapped = (own: Results["search"]): boolean =>
    sweptParameters(own.map(({ configuration }) => configuration.params)).length >= 2;
  const sizesBy = (columns: string[]): number =>
    new Set(instances.map(({ size }) => columns.map((column) => size[column]).join())).size;
  const varying = Object.keys(instances[0]?.size ?? {}).filter((column) => sizesBy([column]) > 1);
  if (sampled || varying.length === 0 || ![...bySolver(search).values()].some(isMapped)) return [];
  return [varying, ...varying.map((column) => [column])].find((columns) => sizesBy(columns) <= MAX_SIZES) ?? [];
}

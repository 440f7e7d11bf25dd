import type { Instance, Results, Series } from "../results.ts";
import type { Layout } from "./layout.ts";

/** What a reader makes of a sheet: the results, and the columns that it used, by what it took them as. */
export interface SheetResults extends Omit<Results, "name" | "unfinished"> {
  columns: Record<string, number[]>;
  across: Layout["across"];
}

export function addCost({ costs }: Pick<Series, "costs">, instance: Instance, cost: number): void {
  const cell = costs.get(instance);
  if (cell) cell.push(cost);
  else costs.set(instance, [cost]);
}

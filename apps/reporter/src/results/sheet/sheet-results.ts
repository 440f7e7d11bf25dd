import type { Results } from "../results.ts";
import type { Layout } from "./layout.ts";

/** What a reader makes of a sheet: the results, and the columns that it used, by what it took them as. */
export interface SheetResults extends Omit<Results, "name" | "unfinished"> {
  columns: Record<string, number[]>;
  across: Layout["across"];
}

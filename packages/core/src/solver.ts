import type { Objective } from "./objective.ts";
import type { Parameters, Params } from "./parameters.ts";

/**
 * An algorithm: one function and its declared parameters.
 * Each problem says what else `solve` is handed and what it returns.
 */
export interface Solver<Instance = unknown, Context extends { params: Params } = { params: Params }, Output = unknown> {
  readonly name: string;
  readonly aliases?: readonly string[];
  /** Raised whenever any output changes, so that stored trials of the old version are not reused. */
  readonly version: number;
  /** One line for the list of solvers. */
  readonly description: string;
  /** Further paragraphs for the solver's own page: its source, our choices, what it handles. */
  readonly details?: readonly string[];
  readonly parameters: Parameters;
  /** A deterministic solver runs once per instance, whatever `seeds` says. */
  readonly deterministic: boolean;
  /** Why it cannot handle this instance or objective, as the end of "NAME cannot solve INSTANCE: ...". */
  refuses?(instance: Instance, objective: Objective): string | undefined;
  solve(context: Context): Output | Promise<Output>;
}

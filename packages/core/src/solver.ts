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
  /** Whether it gives the same answer for every objective. Default for a built-in solver: if it is deterministic. */
  readonly ignoresObjective?: boolean;
  /** Why it cannot handle this instance or objective, as the end of "NAME cannot solve INSTANCE: ...". */
  refuses?(instance: Instance, objective: Objective): string | undefined;
  /** For built-in solvers: where `params: tune` is to leave parameters out, and varying them is pointed out. */
  readonly noEffect?: readonly NoEffect<Instance>[];
  solve(context: Context): Output | Promise<Output>;
}

/** What decides whether a parameter can matter. */
export interface Circumstances<Instance> {
  instance: Instance;
  objective: Objective;
  /** The parameters that are not varied. */
  fixed: Partial<Params>;
}

/** A case in which some of a solver's parameters cannot change the answer. */
export interface NoEffect<Instance> {
  /** Default: all of them. */
  readonly parameters?: readonly string[];
  /** The end of "NAME has no effect when ...". */
  readonly when: string;
  holds(circumstances: Circumstances<Instance>): boolean;
}

/** The `when` of the first declared case in which `parameter` has no effect; undefined if it can matter. */
export function whyNoEffect<Instance>(
  { noEffect = [] }: Pick<Solver<Instance>, "noEffect">,
  parameter: string,
  circumstances: Circumstances<Instance>,
): string | undefined {
  return noEffect.find((one) => (one.parameters?.includes(parameter) ?? true) && one.holds(circumstances))?.when;
}

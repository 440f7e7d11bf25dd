import { canonicalJson } from "@sweeplab/core";
import { describeParams } from "../wording/numbers.ts";
import { type Configuration, groupBy, sweptParameters } from "./results.ts";

const MAX_NAME_LETTERS = 72;

const HASH_DIGITS = 8;

/** "mqhoa(lambda=1.02)": the solver with its swept parameters, or with its hash where they are too long or too alike. */
export function withNames(
  configurations: readonly (Omit<Configuration, "name"> & { hash: string })[],
): Configuration[] {
  const swept = new Map(
    Array.from(
      groupBy(configurations, ({ solver }) => solver),
      ([solver, own]) => [solver, sweptParameters(own.map(({ params }) => params))],
    ),
  );
  const named = configurations.map((configuration) => {
    const params = describeParams(configuration.params, swept.get(configuration.solver));
    return { ...configuration, name: params === "" ? configuration.solver : `${configuration.solver}(${params})` };
  });
  for (const namesakes of groupBy(named, ({ name, budget }) => canonicalJson(budget) + name).values()) {
    for (const one of namesakes) {
      const isLong = one.name.length > MAX_NAME_LETTERS && one.name !== one.solver;
      if (namesakes.length > 1 || isLong) one.name = `${one.solver} #${one.hash.slice(0, HASH_DIGITS)}`;
    }
  }
  return named;
}

/** Whether a configuration's name leaves its parameters unsaid. */
export const isNamedByHash = ({ name, solver }: Pick<Configuration, "name" | "solver">): boolean =>
  name.startsWith(`${solver} #`);

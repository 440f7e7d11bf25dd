import { canonicalJson, groupBy } from "@sweeplab/core";
import { describeParams, digitsToTellApart } from "../wording/numbers.ts";
import { type Configuration, sweptParameters } from "./results.ts";

const MAX_NAME_LETTERS = 72;

const HASH_DIGITS = 8;

/** "mqhoa(lambda=1.02)": the solver with its swept parameters, or with its hash where they are too long or the same. */
export function withNames(
  configurations: readonly (Omit<Configuration, "name"> & { hash: string })[],
): Configuration[] {
  const swept = new Map(
    Array.from(
      groupBy(configurations, ({ solver }) => solver),
      ([solver, own]) => [solver, sweptParameters(own.map(({ params }) => params))],
    ),
  );
  const nameOf = ({ solver, params }: Pick<Configuration, "solver" | "params">, digits?: number): string => {
    const described = describeParams(params, swept.get(solver), digits);
    return described === "" ? solver : `${solver}(${described})`;
  };
  // The spread comes last. With a key added after it, V8 in Node 20 gives each object a hidden class of its own, which
  // slows the whole analysis of a large search.
  const named = configurations.map((configuration) => ({ name: nameOf(configuration), ...configuration }));
  const byName = (some: typeof named) => [
    ...groupBy(some, ({ name, budget }) => canonicalJson(budget) + name).values(),
  ];
  const withMoreDigits = (alike: typeof named): (typeof named)[] => {
    if (alike.length === 1) return [alike];
    const digits = digitsToTellApart(alike.map(({ params }) => params));
    for (const one of alike) one.name = nameOf(one, digits);
    return byName(alike);
  };
  for (const namesakes of byName(named).flatMap(withMoreDigits)) {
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

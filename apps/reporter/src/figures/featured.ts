import { describeBudget } from "@sweeplab/core";
import type { Analysis } from "../findings/analysis.ts";
import { bySolver, type Instance, type Series, sharedInstances } from "../results/results.ts";
import type { Coloured, Figure } from "./figure.ts";

/** More lines than this cannot be told apart by colour. */
export const MAX_FEATURED = 8;

/** The configurations that figures compare, with their search results. */
export interface Featured {
  members: (Coloured & { series: Series })[];
  instances: Instance[];
  /** A sentence for captions on who they are. */
  note: string;
}

/** Solvers take their colours in the order of their rank, so that the leading ones never share one. */
export function solverColours({ budgets }: Analysis): Map<string, number> {
  const solvers = new Set(budgets.toReversed().flatMap(({ standing }) => standing.search.map(({ row }) => row.solver)));
  return new Map([...solvers].map((solver, colour) => [solver, colour]));
}

/** For a caption: which of several budgets a figure shows. */
export function budgetNote({ budgets }: Analysis): string {
  const { budget } = budgets.at(-1)!.results.search[0]?.configuration ?? {};
  return budget && budgets.length > 1 ? ` With ${describeBudget(budget)}.` : "";
}

/** Each solver's best configuration, or a lone solver's best few. */
export function featuredOf(analysis: Analysis): Featured {
  const ranked = analysis.budgets.at(-1)!.standing.search.map(({ series }) => series);
  const pools = [...bySolver(ranked).values()];
  const isLone = pools.length === 1;
  const chosen = isLone ? ranked.slice(0, 4) : pools.slice(0, MAX_FEATURED).map(([best]) => best!);
  const series = analysis.results.sampled ? withEvenSeeds(chosen) : chosen;
  const members = series.map((one, colour) => ({
    series: one,
    colour,
    name: one.configuration[isLone ? "name" : "solver"],
    behind: { stage: "search" as const, configurations: [one.configuration.id] },
  }));
  const notes = [
    budgetNote(analysis),
    !isLone && pools.some(({ length }) => length > 1) && " Each solver has its best configuration in the search.",
    series.length < (isLone ? ranked : pools).length && ` Only the best ${series.length} are shown.`,
  ];
  return { members, instances: sharedInstances(series), note: notes.filter(Boolean).join("") };
}

/** A race repeats some instances more than others, which would weigh them differently for each configuration. */
function withEvenSeeds(series: readonly Series[]): Series[] {
  const instances = sharedInstances(series);
  return series.map((one) => {
    const seeds = instances.reduce((fewest, instance) => Math.min(fewest, one.costs.get(instance)!.length), Infinity);
    return {
      ...one,
      costs: new Map(instances.map((instance) => [instance, one.costs.get(instance)!.slice(0, seeds)])),
    };
  });
}

/** Ids hold users' names, and become file names, also on systems that ignore case. */
export function withSafeIds(figures: readonly Figure[]): Figure[] {
  const slugs = figures.map(({ id }) =>
    id
      .toLowerCase()
      .replace(/[^a-z0-9]+/g, "-")
      .slice(-80)
      .replace(/^-|-$/g, ""),
  );
  return figures.map((figure, index) => {
    const slug = slugs[index]!;
    return { ...figure, id: slugs.indexOf(slug) === index ? slug : `${slug}--${index}` };
  });
}

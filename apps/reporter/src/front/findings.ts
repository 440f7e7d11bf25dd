import { groupBy, InputError, type NamedObjective, objectivesOf, quote } from "@sweeplab/core";
import { withSafeIds } from "../figures/featured.ts";
import { type AnalysisOptions, analyse, findingsOf, splitByBudget } from "../findings/analysis.ts";
import type { Findings, Provenance, Verdict } from "../findings/findings.ts";
import { checkAggregate } from "../findings/score.ts";
import { readResults, type StoredSweep } from "../results/from-store.ts";
import { groupsOf, type Results, signOf } from "../results/results.ts";
import { setupOf } from "../wording/methods.ts";
import { frontFigures } from "./figures.ts";
import { type Front, type FrontAnalysis, type FrontFindings, frontsOn } from "./front.ts";
import { frontTrajectory } from "./progress.ts";
import { searchFigures } from "./search-figures.ts";
import { frontAnswer, frontCaveats, frontMethods } from "./wording.ts";

export interface FrontOptions
  extends Pick<AnalysisOptions, "by" | "aggregate" | "figures" | "importance" | "depth" | "everyLine"> {
  /** With several objectives: the point that bounds the hypervolume, as a value of each in their order. */
  reference?: readonly number[] | undefined;
}

/** Up to this many of a problem's own instances each get a front unasked, since their scales differ. */
const MAX_UNASKED_INSTANCES = 30;

/** The same trials' results for each objective. Call inside a read. */
export function readObjectives(
  sweep: StoredSweep,
  { aggregate = sweep.revision.plan.aggregate }: FrontOptions,
): Results[] {
  if (aggregate === "rank") throw new InputError("a front is made of values, and ranks have none; use mean or geomean");
  return objectivesOf(sweep.revision.plan.objective).map(({ name }) => {
    const read = readResults(sweep, { name, isForFront: true });
    const results = { ...read, metric: { ...read.metric, aggregate: aggregate ?? "mean" } };
    checkAggregate(results);
    return results;
  });
}

/** The findings of a sweep with several objectives. Their ranking is by the first, and they name no best. */
export function frontFindings(
  all: readonly Results[],
  provenance: Provenance,
  options: FrontOptions & { isScoredByProblem: boolean },
): Findings {
  const first = all[0]!;
  const objectives = all.map(({ metric: { name, direction } }): NamedObjective => ({ name, direction }));
  const reference = options.reference && referenceCosts(options.reference, all);
  const parts = all.map(splitByBudget);
  const budgets = parts[0]!.map((_, at) => parts.map((own) => own[at]!));
  const overall = frontsOn(budgets, {
    group: null,
    positions: [...first.instances.keys()],
    reference,
    usesReruns: first.confirmBy === undefined || groupsOf(first, first.confirmBy).length === 1,
  });
  const searched = first.instances.filter(({ heldOut }) => !heldOut).length;
  const isByInstance = options.isScoredByProblem && searched > 1 && searched <= MAX_UNASKED_INSTANCES;
  const by = options.by?.length ? options.by : (first.confirmBy ?? (isByInstance ? ["instance"] : []));
  const groups = groupsOf(first, by)
    .map(({ values, positions }) => frontsOn(budgets, { group: values, positions, reference, usesReruns: true }))
    .filter(([one]) => one!.front.instances > 0);

  const largest = overall.at(-1)!;
  const isDetailed = options.importance !== false;
  const bound = objectives.map(({ name }, at) => signOf(all[at]!.metric) * (largest.front.reference?.[name] ?? 0));
  const trajectories = [
    ...groupBy(first.sampled && isDetailed ? largest.placed : [], ({ configuration }) => configuration.solver).values(),
  ]
    .filter(({ length }) => length > 1)
    .map((own) => frontTrajectory(own, bound, parts[0]!.at(-1)!));

  const frontsIn = (some: readonly FrontAnalysis[]): Front[] => some.map(({ front }) => front);
  const front: FrontFindings = {
    objectives,
    average: first.metric.aggregate === "geomean" ? "geometric mean" : "mean",
    isReferenceGiven: reference !== undefined,
    ...largest.front,
    smallerBudgets: frontsIn(overall.slice(0, -1)),
    groups: frontsIn(groups.flat()),
    progress: trajectories.map(({ progress }) => progress),
  };
  const brief = { figures: false, importance: false };
  const hasSearchFigures = isDetailed && options.figures !== false;
  const analyses = (hasSearchFigures ? all : [first]).map((results) => analyse({ ...results, confirmBy: undefined }));
  const ranked = findingsOf(analyses[0]!, provenance, brief);
  const withoutBest = <One extends Verdict>(verdict: One, at: number): One => ({
    ...verdict,
    answer: frontAnswer(front, overall[at]!.front),
    best: null,
    winner: null,
    tuned: [],
    disagreement: null,
    comparison: { ...verdict.comparison, pairs: [] },
  });
  const drawn = [overall, ...groups].map((byBudget) => byBudget.at(-1)!);
  return {
    ...withoutBest(ranked, overall.length - 1),
    smallerBudgets: ranked.smallerBudgets.map(withoutBest),
    front,
    caveats: frontCaveats(first, front),
    figures:
      options.figures === false
        ? []
        : withSafeIds([
            ...frontFigures(front, drawn),
            ...(hasSearchFigures ? searchFigures(analyses, largest, trajectories, options) : []),
          ]),
    methods: [...setupOf(first), frontMethods(front)].join(" "),
  };
}

function referenceCosts(values: readonly number[], all: readonly Results[]): number[] {
  if (values.length !== all.length || !values.every(Number.isFinite)) {
    const names = all.map(({ metric }) => metric.name).join(", ");
    throw new InputError(`reference: received ${quote(values)}; give one number for each of ${names}, in that order`);
  }
  return values.map((value, objective) => signOf(all[objective]!.metric) * value);
}

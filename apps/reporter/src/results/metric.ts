// What a metric's name stands for in a stored sweep.
import { type Direction, InputError, type MetricDirections, splitColumn, suggest } from "@sweeplab/core";
import * as stored from "@sweeplab/store";
import { type DirectionChoice, directionOf, type Spellings, statedDirection } from "./direction.ts";
import type { Metric } from "./results.ts";

export interface MetricChoice extends DirectionChoice {
  /** Default: the objective. */
  name?: string | undefined;
  spellings?: Spellings;
  /** Whether it is read as one of several objectives, which picked the finalists together. */
  isForFront?: boolean;
  /** The problem's own metrics. */
  known?: MetricDirections | undefined;
}

interface ResolvedMetric extends Omit<Metric, "bounded"> {
  source: stored.MetricSource;
  /** How to ask for a solver's own metric that has the name of this built-in one. */
  namesake?: string | undefined;
}

/** A solver of `problem: custom` fills these columns with its own metrics of the same names. */
const SELF_COUNTED = ["evaluations", "iterations"];

/** As in an export, a name that a built-in metric has too means that one, and `metrics.NAME` is the solver's own. */
export function resolveMetric(
  { store, revision }: { store: stored.Store; revision: stored.Revision },
  { name: written = revision.objective, known, spellings, ...stated }: MetricChoice,
): ResolvedMetric {
  const { weights, others = [], runtime } = revision.plan.objective;
  const directed = (declared?: Direction): Direction =>
    directionOf(written, declared, statedDirection(stated), spellings);
  const theObjective = (): ResolvedMetric => ({
    name: revision.objective,
    direction: directed(revision.direction),
    column: "value",
    source: { column: "value" },
  });
  const objectiveNamed = (name: string): ResolvedMetric | undefined => {
    if (name === revision.objective) return theObjective();
    const other = others.findIndex((objective) => objective.name === name);
    if (other < 0) return undefined;
    // A problem's own metrics lie in numbered slots, and a solver's in JSON.
    const column = stored.metricSlotsOf(store, revision.plan.problem.name).has(name) ? undefined : `metrics.${name}`;
    return { name, direction: directed(others[other]!.direction), column, source: { otherObjective: other } };
  };
  const objective = objectiveNamed(written);
  if (objective) return objective;

  const scored = Object.keys(known ?? {});
  const builtIn = [...scored, ...(revision.boundedMetric === null ? [] : ["gap"]), ...stored.EFFORT_COLUMNS];
  const namesReported = (): string[] => stored.jsonKeysOf(store, revision.id, "metrics");
  // Without metrics of its own, a problem's objectives are made of those that its solvers report.
  const areObjectivesReported = !known && !runtime?.clock;
  const weightOf = (name: string): number | undefined =>
    areObjectivesReported && Object.hasOwn(weights, name) ? weights[name] : undefined;
  if (builtIn.includes(written) && weightOf(written) === undefined) {
    const hasNamesake = !known && !SELF_COUNTED.includes(written) && namesReported().includes(written);
    return {
      name: written,
      direction: directed(known?.[written] ?? "minimize"),
      source: scored.includes(written) ? { metric: written } : { column: written },
      namesake: hasNamesake ? `metrics.${written}` : undefined,
    };
  }

  const reported = namesReported();
  const { within, name: unprefixed } = splitColumn(written);
  const own = within === "metrics" && !reported.includes(written) ? unprefixed : written;
  if (!reported.includes(own)) {
    if (written === "value") return theObjective();
    const names = [...new Set([revision.objective, ...builtIn, ...reported])];
    throw new InputError(`${revision.sweep} has no metric "${written}"; ${suggest(written, names)}`);
  }
  // A weighted objective is minimised, so the sign of a metric's weight gives its direction.
  const weight = weightOf(own);
  const implied = weight === undefined ? undefined : weight > 0 ? "minimize" : "maximize";
  return (
    (areObjectivesReported ? objectiveNamed(own) : undefined) ?? {
      name: written,
      direction: directed(implied),
      source: { metric: own },
    }
  );
}

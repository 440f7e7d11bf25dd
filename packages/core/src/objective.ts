import { z } from "zod";
import { InputError, type Path, suggest } from "./errors.ts";

const directionSchema = z.enum(["minimize", "maximize"]);
export type Direction = z.infer<typeof directionSchema>;

/** A trial's value is the sum of weight × metric. A single metric has weight 1. */
export const objectiveSchema = z.strictObject({
  direction: directionSchema,
  weights: z.record(z.string(), z.number()),
});
export type Objective = z.infer<typeof objectiveSchema>;

/** The metrics that a problem scores itself, each with the direction that is better. */
export type MetricDirections = Readonly<Record<string, Direction>>;

export const writtenObjectiveSchema = z.union([
  z.string().min(1),
  z.strictObject({ weights: z.record(z.string(), z.number()) }),
  z.strictObject({ minimize: z.string().min(1) }),
  z.strictObject({ maximize: z.string().min(1) }),
]);

/** Reads a sweep file's `objective:`. Without `known` metrics, any name is accepted and lower is better. */
export function resolveObjective(written: z.infer<typeof writtenObjectiveSchema>, known?: MetricDirections): Objective {
  const directionOf = (metric: string, path: Path): Direction | undefined => {
    if (!known || Object.hasOwn(known, metric)) return known?.[metric];
    throw new InputError(`"${metric}" cannot be an objective; ${suggest(metric, Object.keys(known))}`, path);
  };
  if (typeof written === "string")
    return { direction: directionOf(written, []) ?? "minimize", weights: { [written]: 1 } };

  if ("weights" in written) {
    const terms = Object.entries(written.weights).map(([metric, weight]): [string, number] => {
      const direction = directionOf(metric, ["weights", metric]);
      if (direction && weight < 0) {
        const advice = "weights are positive, and a metric where higher is better is subtracted";
        throw new InputError(`received ${weight}; ${advice}`, ["weights", metric]);
      }
      return [metric, direction === "maximize" ? -weight : weight];
    });
    const weighted = terms.filter(([, weight]) => weight !== 0).sort(([a], [b]) => (a < b ? -1 : 1));
    if (weighted.length === 0) throw new InputError("give at least one metric a weight above 0", ["weights"]);
    return { direction: "minimize", weights: Object.fromEntries(weighted) };
  }

  const [direction, metric] =
    "minimize" in written ? (["minimize", written.minimize] as const) : (["maximize", written.maximize] as const);
  const better = directionOf(metric, [direction]) ?? direction;
  if (better !== direction)
    throw new InputError(`${metric} is a metric to ${better}; write objective: ${metric}`, [direction]);
  return { direction, weights: { [metric]: 1 } };
}

/** "makespan", or "0.2 × cost + makespan". */
export function describeObjective({ weights }: Objective): string {
  const terms = Object.entries(weights).map(([metric, weight]) => (weight === 1 ? metric : `${weight} × ${metric}`));
  return terms.join(" + ").replaceAll("+ -", "- ");
}

/** A value as a cost, where lower is always better and a failed trial is worst. */
export function costOf(value: number | null, direction: Direction): number {
  if (value === null) return Infinity;
  return direction === "maximize" ? -value : value;
}

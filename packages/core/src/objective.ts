import * as z from "zod";
import { InputError, type Path, suggest, within } from "./errors.ts";

const directionSchema = z.enum(["minimize", "maximize"]);
export type Direction = z.infer<typeof directionSchema>;

/** The `front` view has columns for this many. With more, nearly every configuration would be on the front. */
export const MAX_OBJECTIVES = 6;

const namedObjectiveSchema = z.strictObject({ name: z.string(), direction: directionSchema });
export type NamedObjective = z.infer<typeof namedObjectiveSchema>;

/** A trial that reaches `cutoff` is a timeout, and counts as `penalty` times that. */
const runTimeSchema = z.strictObject({
  cutoff: z.number().positive(),
  penalty: z.number().min(1),
  /** What the worker measures. Absent when the solver reports its own run time. */
  clock: z.enum(["cpu", "wall"]).optional(),
});
export type RunTime = z.infer<typeof runTimeSchema>;

/** A trial's value is the sum of weight × metric. A single metric has weight 1. */
export const objectiveSchema = z.strictObject({
  direction: directionSchema,
  weights: z.record(z.string(), z.number()),
  /** Only with several objectives, which are each one metric: those after the first. */
  others: z.array(namedObjectiveSchema).optional(),
  /** Only when the one metric is a run time. */
  runtime: runTimeSchema.optional(),
});
export type Objective = z.infer<typeof objectiveSchema>;

/** The metrics that a problem scores itself, each with the direction that is better. */
export type MetricDirections = Readonly<Record<string, Direction>>;

const singleObjectiveSchema = z.union([
  z.string().min(1),
  z.strictObject({ weights: z.record(z.string(), z.number()) }),
  z.strictObject({ minimize: z.string().min(1) }),
  z.strictObject({ maximize: z.string().min(1) }),
]);

type WrittenSingle = z.infer<typeof singleObjectiveSchema>;

export const writtenObjectiveSchema = z.union([
  ...singleObjectiveSchema.options,
  z.array(singleObjectiveSchema).min(1).max(MAX_OBJECTIVES),
  z.strictObject({
    runtime: z.string().min(1).describe("cpu or wall, in seconds, or a metric that the solver reports"),
    cutoff: runTimeSchema.shape.cutoff.describe("A trial that runs this long is a timeout"),
    penalty: runTimeSchema.shape.penalty.default(10).describe("A timeout counts as this many times the cutoff"),
  }),
]);

/** Reads a sweep file's `objective:`. Without `known` metrics, any name is accepted and lower is better. */
export function resolveObjective(written: z.infer<typeof writtenObjectiveSchema>, known?: MetricDirections): Objective {
  if (typeof written === "object" && "runtime" in written) {
    if (known) throw new InputError("a run time is an objective only for problem: custom", ["runtime"]);
    const { runtime: name, cutoff, penalty } = written;
    const clock = runTimeSchema.shape.clock.safeParse(name.toLowerCase()).data;
    return {
      direction: "minimize",
      weights: { [clock ?? name]: 1 },
      runtime: { cutoff, penalty, ...(clock && { clock }) },
    };
  }
  if (!Array.isArray(written)) return resolveSingle(written, known);
  const resolved = written.map((one, index) => within([index], () => resolveSingle(one, known)));
  if (resolved.length === 1) return resolved[0]!;
  const named = resolved.flatMap(objectivesOf);
  for (const [index, one] of written.entries()) {
    const { name } = named[index]!;
    if (typeof one !== "string" && !("minimize" in one || "maximize" in one))
      throw new InputError("each of several objectives is one metric; write minimize: NAME or maximize: NAME", [index]);
    if (named.findIndex((other) => other.name === name) < index)
      throw new InputError(`${name} is listed twice; give each metric once`, [index]);
  }
  return { ...resolved[0]!, others: named.slice(1) };
}

function resolveSingle(written: WrittenSingle, known?: MetricDirections): Objective {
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

/** All of a sweep's objectives. The first is the one that a trial's value is. */
export const objectivesOf = (objective: Objective): NamedObjective[] => [
  { name: describeObjective(objective), direction: objective.direction },
  ...(objective.others ?? []),
];

/** Every metric that a trial must give. */
export const metricsNeeded = ({ weights, others = [], runtime }: Objective): string[] => [
  ...(runtime?.clock ? [] : Object.keys(weights)),
  ...others.map(({ name }) => name),
];

/** A value as a cost, where lower is always better and a failed trial is worst. */
export function costOf(value: number | null, direction: Direction): number {
  if (value === null) return Infinity;
  return direction === "maximize" ? -value : value;
}

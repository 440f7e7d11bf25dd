import * as z from "zod";
import { InputError } from "./errors.ts";

/** A cap on one trial's work; `{}` is no cap. With both limits, the first one reached stops the solver. */
export const budgetSchema = z.strictObject({
  evaluations: z.int().positive().optional(),
  seconds: z.number().positive().optional(),
  /** Reruns a stochastic solver that finishes early, until the budget is spent. */
  restart: z.literal(true).optional(),
  /** The limits are for each of these in an instance, such as a task. Solvers get them multiplied, by `budgetOn`. */
  per: z.string().optional(),
});
export type Budget = z.infer<typeof budgetSchema>;

export const oneOrMore = <Item extends z.ZodType>(item: Item) => z.union([item, z.array(item).min(1)]);

const writtenOnce = z
  .strictObject({
    evaluations: oneOrMore(z.int().positive()).optional().describe("Candidates that a solver may score"),
    seconds: oneOrMore(z.number().positive()).optional().describe("Solver time; results then depend on the host"),
    restart: z.boolean().optional().describe("Rerun a stochastic solver that finishes early until the budget is spent"),
    per: z.string().min(1).optional().describe("Multiplies the limits by each instance's size: task or machine"),
  })
  .refine(({ evaluations, seconds }) => evaluations !== undefined || seconds !== undefined, {
    message: "give evaluations or seconds",
  });

const MAX_BUDGETS = 10_000;

export const writtenBudgetSchema = oneOrMore(writtenOnce).refine(
  (written) =>
    [written].flat().reduce((sum, one) => sum + [one.evaluations].flat().length * [one.seconds].flat().length, 0) <=
    MAX_BUDGETS,
  `the limit is ${MAX_BUDGETS} budgets; list fewer`,
);

/** Every distinct budget that a sweep file's `budget:` asks for. */
export function expandBudgets(written: z.infer<typeof writtenBudgetSchema> | undefined): Budget[] {
  if (written === undefined) return [{}];
  const texts = [written]
    .flat()
    .flatMap(({ evaluations, seconds, restart, per }) =>
      [evaluations]
        .flat()
        .flatMap((count) =>
          [seconds]
            .flat()
            .map((time) => JSON.stringify({ evaluations: count, seconds: time, restart: restart || undefined, per })),
        ),
    );
  return [...new Set(texts)].map((text) => JSON.parse(text) as Budget);
}

/** The instance feature that counts a budget's unit: `per: task` multiplies by `tasks`. */
export const featureOfUnit = (unit: string): string => `${unit}s`;

/** The limits of one trial, on an instance with these features. */
export function budgetOn(budget: Budget, features: Record<string, number> | null | undefined): Budget {
  if (budget.per === undefined) return budget;
  const { per, ...limits } = budget;
  const size = features?.[featureOfUnit(per)];
  if (size === undefined) throw new InputError(`the budget is per ${per}, which this instance does not count`);
  if (limits.evaluations !== undefined) limits.evaluations *= size;
  if (limits.seconds !== undefined) limits.seconds *= size;
  return limits;
}

/** "20000 evaluations", "200 evaluations per task", or "no budget". */
export function describeBudget({ evaluations, seconds, restart, per }: Budget): string {
  const limits = [evaluations && `${evaluations} evaluations`, seconds && `${seconds} s`].filter(Boolean);
  if (limits.length === 0) return "no budget";
  return `${limits.join(" or ")}${per ? ` per ${per}` : ""}${restart ? ", with restarts" : ""}`;
}

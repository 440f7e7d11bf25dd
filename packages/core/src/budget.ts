import { z } from "zod";

/** A cap on one trial's work; `{}` is no cap. With both limits, the first one reached stops the solver. */
export const budgetSchema = z.strictObject({
  evaluations: z.int().positive().optional(),
  seconds: z.number().positive().optional(),
  /** Reruns a stochastic solver that finishes early, until the budget is spent. */
  restart: z.literal(true).optional(),
});
export type Budget = z.infer<typeof budgetSchema>;

export const oneOrMore = <Item extends z.ZodType>(item: Item) => z.union([item, z.array(item).min(1)]);

const writtenOnce = z
  .strictObject({
    evaluations: oneOrMore(z.int().positive()).optional().describe("Candidates that a solver may score"),
    seconds: oneOrMore(z.number().positive()).optional().describe("Solver time; results then depend on the host"),
    restart: z.boolean().optional().describe("Rerun a stochastic solver that finishes early until the budget is spent"),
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
    .flatMap(({ evaluations, seconds, restart }) =>
      [evaluations]
        .flat()
        .flatMap((count) =>
          [seconds]
            .flat()
            .map((time) => JSON.stringify({ evaluations: count, seconds: time, restart: restart || undefined })),
        ),
    );
  return [...new Set(texts)].map((text) => JSON.parse(text) as Budget);
}

/** "20000 evaluations", or "no budget". */
export function describeBudget({ evaluations, seconds, restart }: Budget): string {
  const limits = [evaluations && `${evaluations} evaluations`, seconds && `${seconds} s`].filter(Boolean);
  return limits.length === 0 ? "no budget" : `${limits.join(" or ")}${restart ? ", with restarts" : ""}`;
}
